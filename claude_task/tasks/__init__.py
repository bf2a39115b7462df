"""A task's life: estimate, track, settle."""
