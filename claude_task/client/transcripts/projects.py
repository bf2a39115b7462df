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


def find_transcripts(claude: str) -> list[Transcript]:
    transcripts = []
    for folder in project_stamps(claude):
        transcripts += project_transcripts(folder, since=0)
    return transcripts


def project_stamps(claude: str) -> dict[str, int]:
    """Each project's folder, with a number that changes when a session's file is added or removed."""
    stamps = {}
    for project in _entries(os.path.join(claude, "projects")):
        try:
            stamps[project.path] = project.stat().st_mtime_ns
        except OSError:  # the client has just cleaned it up
            continue
    return stamps


def project_transcripts(folder: str, since: float) -> list[Transcript]:
    """All but the agents of sessions that were long over by `since`."""
    entries = _entries(folder)
    transcripts = []
    main_by_session = {}
    for entry in entries:
        transcript = _describe(entry.path, entry.name, session="")
        if transcript is None:
            continue
        if transcript.session:
            main_by_session[transcript.session] = transcript
        elif entry.name.startswith("agent-"):  # older clients keep these beside the sessions
            transcripts.append(transcript)
    transcripts += main_by_session.values()

    for entry in entries:
        main = main_by_session.get(entry.name)
        is_long_over = main is not None and main.modified < since - AGENT_OVERHANG_SECONDS
        if entry.is_dir() and not is_long_over:
            transcripts += _below(os.path.join(entry.path, "subagents"), entry.name)
    return transcripts


def session_transcripts(main_path: str, session: str) -> list[Transcript]:
    """A session's files, from the path that the client reported."""
    transcripts = []
    main = _describe(main_path, os.path.basename(main_path), session)
    if main:
        transcripts.append(main)
    transcripts.extend(_below(os.path.join(main_path.removesuffix(".jsonl"), "subagents"), session))
    return transcripts


def main_path_of(transcript: Transcript) -> str:
    """Where the main transcript of its session is, or would be."""
    session_folder, is_below, _ = transcript.path.rpartition(f"{os.sep}subagents{os.sep}")
    if is_below and os.path.basename(session_folder) == transcript.session:
        return session_folder + ".jsonl"
    return transcript.path


def as_listed(claude: str, main_path: str) -> str:
    """A reported path, which may have come by way of a link, as a walk spells it. Empty if none would."""
    project, name = os.path.split(main_path)
    path = os.path.join(claude, "projects", os.path.basename(project), name)
    if os.path.isfile(path):
        return path
    return ""


def outside_of(folders: set[str], transcripts: list[Transcript]) -> list[Transcript]:
    prefixes = tuple(folder + os.sep for folder in folders)
    return [transcript for transcript in transcripts if not transcript.path.startswith(prefixes)]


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
    except OSError, ValueError:
        return Payload(None)


def _below(folder: str, session: str) -> Iterator[Transcript]:
    folder_name = os.path.basename(folder)
    for entry in _entries(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from _below(entry.path, session)
            continue
        transcript = _describe(entry.path, entry.name, session)
        if transcript is None or entry.name == "journal.jsonl":
            continue
        if folder_name.startswith("wf_"):
            transcript = transcript._replace(workflow=folder_name)
        yield transcript


def _describe(path: str, name: str, session: str) -> Transcript | None:
    if not name.endswith((".jsonl", ".jsonl.record")):
        return None
    try:
        status = os.stat(path)
    except OSError:  # the client has just cleaned it up
        return None
    stem = name.partition(".")[0]
    agent = ""
    if stem.startswith("agent-"):
        agent = stem.removeprefix("agent-")
    elif not session:
        session = stem
    return Transcript(path, size=status.st_size, modified=status.st_mtime, session=session, agent=agent)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []
