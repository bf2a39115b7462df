"""Every hook, as Claude Code runs it. Skipping garbage collection and clean-up saves a fifth."""

import gc
import os
from collections.abc import Callable

if __name__ == "__main__":
    gc.disable()
    from claude_task.commands.hook import main

    run: Callable[[], int | None] = main
    os._exit(run() or 0)
