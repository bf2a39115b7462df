"""Prompts that the light path leaves for the next command to take in."""

from typing import NamedTuple

from claude_task.store import files
from claude_task.store.home import Home
from claude_task.store.sessions import safe_name

FOLDER = "prompts"


class PromptMark(NamedTuple):
    """A prompt to a session with an open task, which the board has yet to take in."""

    at: float
    session: str
    by_human: bool


def mark_prompt(home: Home, mark: PromptMark) -> None:
    files.save(_prompt_path(home, mark), mark._asdict())


def load_prompts(home: Home) -> list[PromptMark]:
    """Oldest first."""
    prompts = []
    for path in files.paths_in(home.file(FOLDER), ".json"):
        mark = files.load(path, lambda fields: PromptMark(**fields))
        if mark:
            prompts.append(mark)
    return sorted(prompts)


def has_prompt(home: Home, session: str) -> bool:
    return any(mark.session == session for mark in load_prompts(home))


def remove_prompt(home: Home, mark: PromptMark) -> None:
    files.remove(_prompt_path(home, mark))


def _prompt_path(home: Home, mark: PromptMark) -> str:
    return home.file(FOLDER, f"{safe_name(mark.session)}.{mark.at}.json")
