"""Entry points, one file each. They parse, call and print."""
