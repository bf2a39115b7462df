"""The only code that knows our own files."""
