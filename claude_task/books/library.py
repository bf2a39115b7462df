"""Every transcript of one config folder, read through the index."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from claude_task.books.listing import Listing
from claude_task.client.transcripts.projects import Transcript, session_transcripts
from claude_task.client.transcripts.scan import Scan, scan
from claude_task.model.cost.responses import Response, count_once, when
from claude_task.model.limits.cut_offs import Rejection
from claude_task.store import index
from claude_task.store.home import Home
from claude_task.store.sessions import load_snapshot
lazy from claude_task.books.workers import start_workers
lazy from claude_task.store.rejections import load_rejections

PARALLEL_FROM_BYTES = 50_000_000  # below this, starting the workers takes longer than they save
MOST_FILES_AT_ONCE = 1_500  # about a second's reading, when the index has none of them

# Runs through the size of each file read, given their sum.
type Progress = Callable[[Iterable[int], int], None]


class Library:
    """Reads each file once for each time that it is listed, so make a new one to see new rows."""

    def __init__(self, home: Home, now: float) -> None:
        self.listing = Listing(home, now)
        self._home = home
        self._scans: dict[Transcript, Scan] = {}

    def transcripts(self, since: float) -> list[Transcript]:
        """Oldest first."""
        return self.listing.since(since)

    def read(self, transcript: Transcript) -> Scan:
        if transcript not in self._scans:
            self._scans[transcript] = _read(self._home, transcript)
        return self._scans[transcript]

    def since(self, start: float) -> list[Response]:
        """The responses of all sessions, each once, in time order."""
        responses = self._responses(self.transcripts(start), start)
        responses = count_once(responses)
        return responses[bisect_left(responses, start, key=when) :]

    def session(self, session: str, since: float) -> list[Response]:
        """One session's responses: those after `since`, and some hundreds before."""
        responses = self._responses(self._transcripts_of(session, since), since)
        return count_once([response for response in responses if response.session == session])

    def read_ahead(self, session: str, since: float) -> None:
        """Bring the index up to date with its files. No response is unpacked until someone wants it."""
        for transcript in self._transcripts_of(session, since):
            self.read(transcript)

    def rejections(self, since: float) -> list[Rejection]:
        """With those that were sent again, which no transcript holds."""
        rejections = load_rejections(self._home)
        for transcript in self.transcripts(since):
            rejections += self.read(transcript).rejections
        return [rejection for rejection in rejections if rejection.at >= since]

    def main_scan(self, session: str, since: float) -> Scan:
        """Of the session's main conversation. Empty if that has not been written since then."""
        transcript = self.listing.main_of(session, since)
        if transcript is None:
            return Scan()
        return self.read(transcript)

    def within_reach(self, start: float) -> float:
        """`start`, or a later time if going back that far would mean reading too many files."""
        transcripts = self.transcripts(start)
        if len(transcripts) > MOST_FILES_AT_ONCE:
            return transcripts[-1 - MOST_FILES_AT_ONCE].modified
        return start

    def was_written(self, session: str, since: float) -> bool:
        self.listing.follow(session, since)
        return any(transcript.session == session for transcript in reversed(self.transcripts(since)))

    def latest_sessions(self, most: int, since: float) -> list[str]:
        """Oldest first."""
        sessions: list[str] = []
        for transcript in reversed(self.transcripts(since)):
            if transcript.session and not transcript.agent and transcript.session not in sessions:
                sessions.insert(0, transcript.session)
            if len(sessions) == most:
                break
        return sessions

    def index_new_files(self, since: float, progress: Progress) -> None:
        """Look at every file, and spread a first, long scan over several cores."""
        self.listing.walk(since)
        indexed = index.entries(self._home)
        new = []
        total = 0
        for transcript in self.transcripts(since):
            if index.entry_name(transcript.path) not in indexed:
                new.append(transcript)
                total += transcript.size
        if total < PARALLEL_FROM_BYTES:
            return
        with start_workers() as pool:
            progress(pool.imap_unordered(partial(_index, self._home), new, chunksize=8), total)

    def _transcripts_of(self, session: str, since: float) -> list[Transcript]:
        self.listing.follow(session, since)
        transcripts = []
        for transcript in self.transcripts(since):
            if transcript.session in (session, ""):
                transcripts.append(transcript)
        if not transcripts:
            snapshot = load_snapshot(self._home, session)
            if snapshot:
                transcripts = session_transcripts(snapshot.transcript, session)
        return transcripts

    def _responses(self, transcripts: list[Transcript], since: float) -> list[Response]:
        # Oldest file first, so that a response stays with its own session and not with a later fork.
        ordered = sorted(transcripts, key=lambda transcript: (not transcript.agent, transcript.modified))
        responses = []
        for transcript in ordered:
            responses += self.read(transcript).since(since)
        return responses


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
