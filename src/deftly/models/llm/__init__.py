"""Language models. Each provider's library is imported only when that provider is named."""
