"""Fills a home with many short sessions, spread evenly over the month that Claude Code keeps."""

import os
import random
import uuid
from pathlib import Path

from benchmarks.home import BenchHome, response_row
from claude_task.model.limits.limit import DAY
from claude_task.model.session import Snapshot, Watch
from claude_task.store import sessions
from claude_task.store.home import home_in
from claude_task.store.housekeeping import SESSION_DAYS

HISTORY_DAYS = 30
SESSIONS_PER_PROJECT = 10
RESPONSES = 6
SUBAGENT_SHARE = 0.3  # as in gen_history.py


def add_sessions(home: BenchHome, count: int) -> None:
    dice = random.Random(1)
    for number in range(count):
        session = str(uuid.UUID(int=dice.getrandbits(128), version=4))
        at = home.started - HISTORY_DAYS * DAY * (number + 1) / count
        project = home.claude / "projects" / f"-home-dev-project{number % (count // SESSIONS_PER_PROJECT)}"
        transcript = project / f"{session}.jsonl"
        _write_transcript(home, transcript, at)
        if dice.random() < SUBAGENT_SHARE:
            _write_transcript(home, project / session / "subagents" / f"agent-a{number}.jsonl", at)
        if home.started - at < SESSION_DAYS * DAY:
            _write_state(home, transcript, at)


def _write_transcript(home: BenchHome, path: Path, at: float) -> None:
    rows = []
    for number in range(RESPONSES):
        rows.append(response_row(path.stem, number, at - RESPONSES + number, home.usage))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(rows))
    os.utime(path, (at, at))


def _write_state(home: BenchHome, transcript: Path, at: float) -> None:
    """What the status line and the hooks leave of a session."""
    ours = home_in(str(home.state), str(home.claude))
    session = transcript.stem
    sessions.save_snapshot(ours, Snapshot(session, at, transcript=str(transcript)))
    sessions.save_watch(ours, session, "", Watch(at, transcript=str(transcript)))
    sessions.mark_ended(ours, session, at)
