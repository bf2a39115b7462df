"""The only code that knows Claude Code's payloads, transcripts and settings."""
