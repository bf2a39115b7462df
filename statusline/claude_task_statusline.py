"""The status line, as Claude Code runs it."""

from claude_task.commands.entry import statusline

if __name__ == "__main__":
    statusline()
