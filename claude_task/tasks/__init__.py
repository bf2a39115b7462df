"""A task's life: estimate, approve, pause, settle, and the gate for its subagents."""
