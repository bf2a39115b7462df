"""Which transcripts there are, and when each was last written.

Looking at every file is slow in a large history, so there the result of a walk is kept for a while. Between
walks we look only where news can be expected: in project folders that have gained or lost a file, and at the
sessions that were latest, that hooks have heard from, or that a command asks about. What is left is an old
session that goes on with no hook and no status line, and the next walk finds that.
"""

from bisect import bisect_left
from math import inf
from operator import attrgetter

from msgspec import Struct

from claude_task.client.transcripts import projects
from claude_task.client.transcripts.projects import Transcript
from claude_task.model.limits.limit import DAY, LONGEST_STREAM_SECONDS
from claude_task.store import index
from claude_task.store.heard import heard_sessions
from claude_task.store.home import Home
from claude_task.store.sessions import load_snapshot, load_watch

KEPT_FROM_FILES = 1_000  # a walk of fewer takes under 10 ms, so it is made every time
WALK_SECONDS = LONGEST_STREAM_SECONDS  # the meter and the bills wait that long for late rows anyway
REACH_SECONDS = 8 * DAY  # an estimate looks back a week, and a task may be parked for a day more
LATEST_SESSIONS = 100  # about a millisecond's worth

_modified = attrgetter("modified")


class Walk(Struct):
    at: float
    since: float
    projects: dict[str, int]  # each folder's stamp, from just before it was last listed
    transcripts: list[Transcript]  # oldest first


class Listing:
    def __init__(self, home: Home, now: float) -> None:
        self._home = home
        self._now = now
        self._walk = Walk(at=now, since=inf, projects={}, transcripts=[])
        self._is_fresh = False  # the walk is this process's own
        self._followed: set[str] = set()
        self._mains: dict[str, Transcript] = {}

    @property
    def complete_until(self) -> float:
        """No write from before this time has been missed."""
        return self._walk.at

    def since(self, start: float) -> list[Transcript]:
        """Those written since then, oldest first."""
        self._reach(start)
        transcripts = self._walk.transcripts
        return transcripts[bisect_left(transcripts, start, key=_modified) :]

    def main_of(self, session: str, since: float) -> Transcript | None:
        self._reach(since)
        if not self._mains:
            for transcript in self._walk.transcripts:
                if transcript.is_main:
                    self._mains[transcript.session] = transcript
        return self._mains.get(session)

    def follow(self, session: str, since: float) -> None:
        """Make sure that this session's files are listed as they are now."""
        self._reach(since)
        if self._is_fresh or not session or session in self._followed:
            return
        main = self.main_of(session, since)
        if main:
            self._look_again({main.path: session})
        else:
            self.walk(since)

    def walk(self, start: float) -> None:
        """Look at every file, unless that has just been done."""
        if self._is_fresh and start >= self._walk.since:
            return
        since = min(start - DAY, self._now - REACH_SECONDS)  # a day more saves most second walks
        stamps = projects.project_stamps(self._home.claude)
        transcripts = []
        files_seen = 0
        for folder in stamps:
            in_project = projects.project_transcripts(folder, since)
            files_seen += len(in_project)
            transcripts += [transcript for transcript in in_project if transcript.modified >= since]
        self._walk = Walk(at=self._now, since=since, projects=stamps, transcripts=[])
        self._is_fresh = True
        self._set_transcripts(transcripts)
        if files_seen >= KEPT_FROM_FILES:
            self._save()

    def _reach(self, start: float) -> None:
        if start >= self._walk.since:
            return
        if self._walk.since == inf:
            kept = index.load_listing(self._home, Walk)
            if kept and kept.since <= start and 0 <= self._now - kept.at < WALK_SECONDS:
                self._walk = kept
                self._catch_up()
                return
        self.walk(start)

    def _catch_up(self) -> None:
        stamps = projects.project_stamps(self._home.claude)
        has_moved = stamps != self._walk.projects
        if has_moved:
            self._list_moved_projects(stamps)
        self._look_again(self._latest_sessions() | self._heard_sessions())
        if has_moved:
            self._save()

    def _list_moved_projects(self, stamps: dict[str, int]) -> None:
        moved = {folder for folder, _ in stamps.items() ^ self._walk.projects.items()}
        transcripts = projects.outside_of(moved, self._walk.transcripts)
        for folder in sorted(moved):
            for transcript in projects.project_transcripts(folder, self._walk.since):
                if transcript.modified >= self._walk.since:
                    transcripts.append(transcript)
        self._walk.projects = stamps
        self._set_transcripts(transcripts)

    def _latest_sessions(self) -> dict[str, str]:
        """By the path of the main transcript."""
        sessions = {}
        for transcript in reversed(self._walk.transcripts):
            if transcript.session:
                sessions[projects.main_path_of(transcript)] = transcript.session
            if len(sessions) == LATEST_SESSIONS:
                break
        return sessions

    def _heard_sessions(self) -> dict[str, str]:
        sessions = {}
        for session in heard_sessions(self._home):
            path = load_watch(self._home, session).transcript
            snapshot = load_snapshot(self._home, session)
            if snapshot and not path:
                path = snapshot.transcript
            listed_path = projects.as_listed(self._home.claude, path)
            if listed_path:
                sessions[listed_path] = session
        return sessions

    def _look_again(self, sessions: dict[str, str]) -> None:
        current = {}
        for path, session in sessions.items():
            self._followed.add(session)
            for transcript in projects.session_transcripts(path, session):
                current[transcript.path] = transcript
        others = [transcript for transcript in self._walk.transcripts if transcript.path not in current]
        self._set_transcripts([*others, *current.values()])

    def _set_transcripts(self, transcripts: list[Transcript]) -> None:
        self._walk.transcripts = sorted(transcripts, key=_modified)
        self._mains = {}

    def _save(self) -> None:
        since = max(self._walk.since, self._now - REACH_SECONDS)
        kept = Walk(self._walk.at, since, projects=self._walk.projects, transcripts=self.since(since))
        index.save_listing(self._home, kept)
