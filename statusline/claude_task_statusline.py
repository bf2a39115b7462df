"""The status line, as Claude Code runs it. A script this thin starts sooner than a console script does."""

from claude_task.commands.statusline import main

main()
