"""What we read of Claude Code's transcripts."""
