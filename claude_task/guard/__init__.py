"""The use cases behind the status line and the hooks."""
