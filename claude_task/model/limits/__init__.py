"""The limits, their readings, and how load moves them."""
