"""The light path: what runs after every response, on the standard library alone."""
