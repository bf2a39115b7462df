"""What we read of Claude Code's settings, plugins and agent definitions."""
