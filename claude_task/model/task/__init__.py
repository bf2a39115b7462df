"""A task's records, from the request to its line in history."""
