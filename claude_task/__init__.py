"""Judges whether a task fits the usage limits of a Claude subscription. See docs/architecture.md."""
