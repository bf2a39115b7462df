"""Every transcript of one config folder, read through the index."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from claude_task.client.projects import Transcript, find_transcripts, session_transcripts
from claude_task.client.transcript import Scan, scan
from claude_task.model.cost.responses import Response, count_once
from claude_task.store import index, live
from claude_task.store.home import Home

PARALLEL_FROM_BYTES = 50_000_000
MOST_WORKERS = 4

Progress = Callable[[int, int], None]  # bytes read, and bytes in all


class Library:
    """Reads each file at most once, so make a new one to see new rows."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._scans: dict[str, Scan] = {}
        self._found: list[Transcript] = []
        self._found_since = float("inf")

    def transcripts(self, since: float) -> list[Transcript]:
        if since < self._found_since:
            self._found_since = since - 86400  # a day more saves most second walks
            self._found = find_transcripts(self._home.claude, self._found_since)
        return [transcript for transcript in self._found if transcript.modified >= since]

    def read(self, transcript: Transcript) -> Scan:
        if transcript.path not in self._scans:
            self._scans[transcript.path] = _read(self._home, transcript)
        return self._scans[transcript.path]

    def since(self, start: float) -> list[Response]:
        """The responses of all sessions, each once, in time order."""
        return count_once([r for r in self._responses(self.transcripts(start), start) if r.at >= start])

    def session(self, session: str, since: float) -> list[Response]:
        """One session's responses: those after `since`, and some hundreds before."""
        transcripts = [t for t in self.transcripts(since) if t.session in (session, "")]
        if not transcripts and (snapshot := live.load_snapshot(self._home, session)):
            transcripts = session_transcripts(snapshot.transcript, session)
        return count_once([r for r in self._responses(transcripts, since) if r.session == session])

    def latest_sessions(self, most: int, since: float) -> list[str]:
        """Oldest first."""
        mains = [t for t in self.transcripts(since) if t.session and not t.agent]
        return list(dict.fromkeys(t.session for t in sorted(mains, key=lambda t: t.modified)))[-most:]

    def index_new_files(self, since: float, progress: Progress) -> None:
        """Spread a first, long scan over several cores."""
        known = index.entries(self._home)
        new = [t for t in self.transcripts(since) if index.entry_name(t.path) not in known]
        total = sum(transcript.size for transcript in new)
        if total < PARALLEL_FROM_BYTES:
            return
        from multiprocessing import Pool

        with Pool(min(MOST_WORKERS, os.cpu_count() or 1)) as pool:
            done = 0
            for size in pool.imap_unordered(partial(_index, self._home), new, chunksize=8):
                progress(done := done + size, total)

    def _responses(self, transcripts: list[Transcript], since: float) -> Iterator[Response]:
        # Oldest file first, so that a response stays with its own session and not with a later fork.
        ordered = sorted(transcripts, key=lambda transcript: (not transcript.agent, transcript.modified))
        return chain.from_iterable(self.read(transcript).since(since) for transcript in ordered)


def _read(home: Home, transcript: Transcript) -> Scan:
    known = index.load_entry(home, transcript.path, Scan)
    if known and known.is_current(transcript):
        return known
    with suppress(OSError):  # deleted since it was listed, or not ours to read
        known = scan(transcript, known)
        index.save_entry(home, transcript.path, known)
    return known or Scan()


def _index(home: Home, transcript: Transcript) -> int:
    _read(home, transcript)
    return transcript.size
