"""What `install` edits."""
