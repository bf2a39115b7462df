"""Every hook, as Claude Code runs it. A script this thin starts sooner than a console script does."""

from claude_task.commands.hook import main

main()
