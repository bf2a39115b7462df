"""Processes that share a long scan."""

import os
import signal
import sys
from multiprocessing import get_context
from multiprocessing.pool import Pool

MOST_WORKERS = 4
# Linux's default needs a socket, which a sandbox may refuse. Forking is safe here: no thread has started yet.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
IGNORE_CTRL_C = (signal.SIGINT, signal.SIG_IGN)


def start_workers() -> Pool:
    """Ctrl-C reaches them too. They leave it to us, since one that dies holding the queue hangs the rest."""
    count = min(MOST_WORKERS, os.process_cpu_count() or 1)
    our_handler = signal.signal(*IGNORE_CTRL_C)  # inherited at once, except on Windows
    try:
        return get_context(START_METHOD).Pool(count, signal.signal, IGNORE_CTRL_C)
    finally:
        signal.signal(signal.SIGINT, our_handler)
