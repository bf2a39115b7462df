"""Who spent what: the responses of a session, a task or a launch."""

from claude_task.books.library import Library
from claude_task.client.protocol.events import WORKFLOW
from claude_task.model.cost.responses import Response, between, count_once
from claude_task.model.job import job_behind
from claude_task.model.task.board import Launch
from claude_task.model.task.lifecycle import is_within
from claude_task.model.task.task import Task
from claude_task.store import jobs
from claude_task.store.home import Home

INLINE_AGENT = "inline"  # older clients give every subagent this one name


class Ledger:
    def __init__(self, home: Home, now: float) -> None:
        self.library = Library(home, now)
        self._home = home
        self._now = now
        self._responses: dict[str, list[Response]] = {}
        self._read_since: dict[str, float] = {}

    def session(self, session: str, since: float) -> list[Response]:
        """At least the session's responses after `since`, and usually some before."""
        if session not in self._responses or since < self._read_since[session]:
            self._responses[session] = self._read(session, since)
            self._read_since[session] = since
        return self._responses[session]

    def read_ahead(self, session: str, since: float) -> None:
        job_id = job_behind(session)
        members = jobs.members(self._home, job_id) if job_id else [session]
        for member in members:
            self.library.read_ahead(member, since)

    def _read(self, session: str, since: float) -> list[Response]:
        job_id = job_behind(session)
        if not job_id:
            return self.library.session(session, since)
        responses = []
        for member in jobs.members(self._home, job_id):
            responses += self.library.session(member, since)
        return count_once(responses)

    def task(self, task: Task, until: float | None = None) -> list[Response]:
        """A task's responses. An agent belongs to the work that it started in."""
        responses = self.session(task.session, task.started_at)
        earlier_agents = {response.agent for response in between(responses, 0, task.started_at)}
        first_at = dict.fromkeys(earlier_agents, task.started_at)
        own = []
        for response in between(responses, task.started_at, until or self._now):
            began_at = response.at
            if response.agent and response.agent != INLINE_AGENT:
                began_at = first_at.setdefault(response.agent, response.at)
            if is_within(task, began_at):
                own.append(response)
        return own

    def launch(self, launch: Launch) -> list[Response]:
        if not launch.agent:
            return []
        own = []
        for response in self.session(launch.session, launch.at):
            in_its_workflow = launch.type == WORKFLOW and response.workflow
            if response.at >= launch.at and (response.agent == launch.agent or in_its_workflow):
                own.append(response)
        return own
