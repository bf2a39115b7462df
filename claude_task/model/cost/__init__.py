"""From tokens to dollars and load."""
