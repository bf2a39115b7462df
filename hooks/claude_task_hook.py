"""Every hook, as Claude Code runs it."""

from claude_task.commands.entry import hook

if __name__ == "__main__":
    hook()
