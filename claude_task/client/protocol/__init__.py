"""What we hear from Claude Code, and how we answer."""
