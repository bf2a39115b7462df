"""The start and end of every use case: lock, catch up with what happened meanwhile, save."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from claude_task.errors import UserError
from claude_task.model.config import Config
from claude_task.store import housekeeping, index, records
from claude_task.store.config import load_config
from claude_task.store.home import Home
from claude_task.tasks import reservations, settling
from claude_task.tasks.library import Library
from claude_task.tasks.workspace import Workspace


@contextmanager
def opened(
    home: Home, now: float, must_save: bool = True, library: Library | None = None
) -> Iterator[Workspace]:
    """Without `must_save`, a folder that cannot be written only sets `save_error`."""
    config = load_config(home)
    with ExitStack() as stack:
        error = None
        try:
            stack.enter_context(records.locked(home))
        except OSError as unwritable:
            error = unwritable
        workspace = _caught_up(home, config, now, library or Library(home))
        yield workspace
        workspace.save_error = error or _save(workspace)
    if workspace.save_error and must_save:
        raise UserError("error.not_saved", path=home.state, problem=workspace.save_error.strerror)


def viewed(home: Home, now: float, library: Library | None = None) -> Workspace:
    """For use cases that only read. They take the lock only if catching up left something to save."""
    workspace = _caught_up(home, load_config(home), now, library or Library(home))
    if workspace.writes():
        with opened(home, now, must_save=False, library=workspace.library) as workspace:
            pass
    return workspace


def _caught_up(home: Home, config: Config, now: float, library: Library) -> Workspace:
    workspace = Workspace(home, config, now, library)
    settling.catch_up(workspace)
    reservations.drop_lapsed(workspace)
    return workspace


def _save(workspace: Workspace) -> OSError | None:
    home, now = workspace.home, workspace.now
    try:
        housekeeping.sweep(home, now)
        is_due = abs(now - workspace.board.tidied_at) > 86400
        if is_due:
            workspace.board.tidied_at = now
        for write in workspace.writes():
            write()
        if is_due:
            housekeeping.prune(home, now)
            index.keep_only(home, (transcript.path for transcript in workspace.library.transcripts(0)))
    except OSError as error:
        return error
    return None
