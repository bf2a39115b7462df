"""Pure functions on frozen values. Nothing here reads a file or the clock."""
