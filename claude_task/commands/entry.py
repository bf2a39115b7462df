"""Where each process starts. They are brief and make few cycles, so garbage collection is mostly waste.

It is turned down before the lazy imports, which make most of the objects. Python's shutdown is skipped
too, so whatever prints must flush, as `click.echo` does.
"""

import faulthandler
import gc
import os

lazy from claude_task.commands.cli import main as run_command
lazy from claude_task.commands.hook import main as answer_hook
lazy from claude_task.commands.statusline import main as draw_line

OBJECTS_BETWEEN_COLLECTIONS = 200_000  # more than any command but a report makes
LONGEST_HOOK_SECONDS = 60  # no hook waits, and the client would give one that hangs ten minutes or more


def cli() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    os._exit(run_command())


def hook() -> None:
    faulthandler.dump_traceback_later(LONGEST_HOOK_SECONDS, exit=True)
    gc.disable()
    os._exit(answer_hook())


def statusline() -> None:
    gc.disable()
    draw_line()
    os._exit(0)
