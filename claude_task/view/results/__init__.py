"""What each command prints with `--json`. docs/schemas/ is written from these types."""
