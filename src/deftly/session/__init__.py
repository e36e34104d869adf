"""The only way to a device: act, settle, verify, record."""
