"""Finds transcripts in Claude Code's `projects` folder."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from claude_task.client.payload import Payload

# A background agent can go on for this long after its session's own transcript was last written.
AGENT_OVERHANG_SECONDS = 86400


class Transcript(NamedTuple):
    path: str
    size: int
    modified: float
    session: str  # empty for an older client's agent file, whose rows say
    agent: str = ""
    workflow: str = ""


def find_transcripts(claude: str, since: float = 0) -> list[Transcript]:
    """Those that may hold responses from after `since`."""
    found = []
    for project in _entries(os.path.join(claude, "projects")):
        entries = _entries(project.path)
        written = {main.session: main for entry in entries if (main := _describe(entry, "")) and main.session}
        found += [t for entry in entries if entry.name.startswith("agent-") and (t := _describe(entry, ""))]
        found += written.values()
        for entry in entries:
            main = written.get(entry.name)
            if entry.is_dir() and (main is None or main.modified >= since - AGENT_OVERHANG_SECONDS):
                found += _below(os.path.join(entry.path, "subagents"), entry.name)
    return [transcript for transcript in found if transcript.modified >= since]


def session_transcripts(main_path: str, session: str) -> list[Transcript]:
    """A session's files, from the path that the client reported."""
    entries = [entry for entry in _entries(os.path.dirname(main_path)) if entry.path == main_path]
    main = [transcript for entry in entries if (transcript := _describe(entry, session))]
    return [*main, *_below(os.path.join(main_path.removesuffix(".jsonl"), "subagents"), session)]


def agent_type(transcript: Transcript) -> str:
    if transcript.agent:
        with (
            suppress(OSError, ValueError),
            open(transcript.path.removesuffix(".jsonl") + ".meta.json", "rb") as meta,
        ):
            return Payload.parse(meta.read())["agentType"].text()
    return ""


def _below(folder: str, session: str) -> Iterator[Transcript]:
    for entry in _entries(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from _below(entry.path, session)
        elif entry.name != "journal.jsonl" and (transcript := _describe(entry, session)):
            name = os.path.basename(folder)
            yield transcript._replace(workflow=name) if name.startswith("wf_") else transcript


def _describe(entry: os.DirEntry[str], session: str) -> Transcript | None:
    if not entry.name.endswith((".jsonl", ".jsonl.record")):
        return None
    try:
        status = entry.stat()
    except OSError:  # the client has just cleaned it up
        return None
    stem = entry.name.partition(".")[0]
    if stem.startswith("agent-"):
        return Transcript(entry.path, status.st_size, status.st_mtime, session, stem.removeprefix("agent-"))
    return Transcript(entry.path, status.st_size, status.st_mtime, session or stem)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []
