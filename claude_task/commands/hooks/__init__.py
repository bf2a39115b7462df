"""The handlers behind `claude-task-hook`, one file for each kind of event."""
