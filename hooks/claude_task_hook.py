"""Every hook, as Claude Code runs it."""

if __name__ == "__main__":
    from claude_task.commands.entry import hook

    hook()
