"""What may be done, and what may be told. They sit in the session, so every front end and device has them."""
