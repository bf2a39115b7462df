"""Every hook, as Claude Code runs it. Skipping garbage collection and clean-up saves a fifth."""

import gc
import os

if __name__ == "__main__":
    gc.disable()
    from claude_task.commands.hook import main

    os._exit(main())
