"""Putting claude-task into Claude Code, checking it, and taking it out."""
