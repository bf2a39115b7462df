"""Finds transcripts in Claude Code's `projects` folder."""

import os
from collections.abc import Iterator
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

    @property
    def is_main(self) -> bool:
        return not self.agent and self.path.endswith(f"{self.session}.jsonl")


def find_transcripts(claude: str, since: float = 0) -> list[Transcript]:
    """Those that may hold responses from after `since`."""
    transcripts = []
    for project in _entries(os.path.join(claude, "projects")):
        for transcript in _in_project(project.path, since):
            if transcript.modified >= since:
                transcripts.append(transcript)
    return transcripts


def session_transcripts(main_path: str, session: str) -> list[Transcript]:
    """A session's files, from the path that the client reported."""
    transcripts = []
    for entry in _entries(os.path.dirname(main_path)):
        if entry.path != main_path:
            continue
        main = _describe(entry, session)
        if main:
            transcripts.append(main)
    transcripts.extend(_below(os.path.join(main_path.removesuffix(".jsonl"), "subagents"), session))
    return transcripts


def agent_type(transcript: Transcript) -> str:
    return _agent_details(transcript)["agentType"].text()


def was_given_a_model(transcript: Transcript) -> bool:
    """By the call that launched this subagent."""
    details = _agent_details(transcript)
    return bool(details["model"].text()) and not details["modelNotNamed"].value


def _agent_details(transcript: Transcript) -> Payload:
    if not transcript.agent:
        return Payload(None)
    try:
        with open(transcript.path.removesuffix(".jsonl") + ".meta.json", "rb") as meta:
            return Payload.parse(meta.read())
    except (OSError, ValueError):
        return Payload(None)


def _in_project(folder: str, since: float) -> Iterator[Transcript]:
    entries = _entries(folder)
    main_by_session = {}
    for entry in entries:
        transcript = _describe(entry, session="")
        if transcript is None:
            continue
        if transcript.session:
            main_by_session[transcript.session] = transcript
        elif entry.name.startswith("agent-"):  # older clients keep these beside the sessions
            yield transcript
    yield from main_by_session.values()

    for entry in entries:
        main = main_by_session.get(entry.name)
        is_long_over = main is not None and main.modified < since - AGENT_OVERHANG_SECONDS
        if entry.is_dir() and not is_long_over:
            yield from _below(os.path.join(entry.path, "subagents"), entry.name)


def _below(folder: str, session: str) -> Iterator[Transcript]:
    folder_name = os.path.basename(folder)
    for entry in _entries(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from _below(entry.path, session)
            continue
        transcript = _describe(entry, session)
        if transcript is None or entry.name == "journal.jsonl":
            continue
        if folder_name.startswith("wf_"):
            transcript = transcript._replace(workflow=folder_name)
        yield transcript


def _describe(entry: os.DirEntry[str], session: str) -> Transcript | None:
    if not entry.name.endswith((".jsonl", ".jsonl.record")):
        return None
    try:
        status = entry.stat()
    except OSError:  # the client has just cleaned it up
        return None
    stem = entry.name.partition(".")[0]
    agent = ""
    if stem.startswith("agent-"):
        agent = stem.removeprefix("agent-")
    elif not session:
        session = stem
    return Transcript(entry.path, size=status.st_size, modified=status.st_mtime, session=session, agent=agent)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []
