"""The compactions that we asked for, and whether the setting has been suggested."""

from typing import NamedTuple

from claude_task.model.cost.compacting import Compaction
from claude_task.store import files
from claude_task.store.home import Home

LOG = "compactions.jsonl"
SUGGESTION = "suggestion.json"


class Suggestion(NamedTuple):
    weighed_at: float = 0
    was_made: bool = False


def log_compaction(home: Home, compaction: Compaction) -> None:
    files.append(home.file(LOG), files.encode(compaction._asdict()))


def load_compactions(home: Home, last: int | None = None) -> list[Compaction]:
    return files.load_lines(home.file(LOG), _compaction, last=last)


def load_suggestion(home: Home) -> Suggestion:
    return files.load(home.file(SUGGESTION), lambda fields: Suggestion(**fields)) or Suggestion()


def save_suggestion(home: Home, suggestion: Suggestion) -> None:
    files.save(home.file(SUGGESTION), suggestion._asdict())


def count_unreadable(home: Home) -> dict[str, int]:
    return files.count_unreadable_in(home.file(LOG), _compaction, "")


def _compaction(fields: files.Fields) -> Compaction:
    return Compaction(**fields)
