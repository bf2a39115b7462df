"""The status line, as Claude Code runs it. Skipping garbage collection and clean-up saves a fifth."""

import gc
import os

if __name__ == "__main__":
    gc.disable()
    from claude_task.commands.statusline import main

    main()
    os._exit(0)
