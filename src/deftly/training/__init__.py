"""The step model's training pipeline, and the only code that imports PyTorch."""
