"""Whether our calls really arrive. The wiring can look right while the client skips it."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from claude_task.books.books import Books
from claude_task.client.settings.files import PLUGIN, user_settings_path
from claude_task.model.cost.responses import Response
from claude_task.model.limits.limit import DAY
from claude_task.setup.wiring_checks import Check
from claude_task.store import sessions

LOOK_BACK_SECONDS = 7 * DAY  # a session's own files are kept a day longer
MOST_SESSIONS = 20


class Run(NamedTuple):
    session: str
    folder: str
    last: Response


def check_arrivals(books: Books, installed_at: float) -> Iterator[Check]:
    run = _latest_run(books, installed_at)
    if run is None:
        yield Check("ok", "doctor.no_session_yet")
        return
    details: dict[str, object] = {"folder": run.folder, "age": books.now - run.last.at}
    hooks_arrived = sessions.load_watch(books.home, run.session).at > 0
    line_arrived = sessions.load_snapshot(books.home, run.session) is not None
    if not sessions.load_plugin(books.home, run.session) and os.path.isdir(
        os.path.join(books.home.claude, PLUGIN)
    ):
        yield Check("warn", "doctor.plugin_silent", details)
    if hooks_arrived and line_arrived:
        yield Check("ok", "doctor.arrived", details)
    elif hooks_arrived:
        yield Check("warn", "doctor.line_silent", details)
    elif run.last.headless:  # scripts often leave the user's settings out on purpose
        yield Check("warn", "doctor.headless_silent", details)
    else:
        yield Check("fail", "doctor.hooks_silent", details | {"path": user_settings_path(books.home.claude)})


def _latest_run(books: Books, installed_at: float) -> Run | None:
    """The last session that began after `install`. An interactive one says more than a headless one."""
    since = max(installed_at, books.now - LOOK_BACK_SECONDS)
    library = books.ledger.library
    headless = None
    for session in reversed(library.latest_sessions(MOST_SESSIONS, since)):
        scan = library.main_scan(session, since)
        responses = scan.since(0)
        if not responses or responses[0].at < installed_at or books.purses.reported_elsewhere(session):
            continue
        run = Run(session, scan.folder, responses[-1])
        if not run.last.headless:
            return run
        headless = headless or run
    return headless
