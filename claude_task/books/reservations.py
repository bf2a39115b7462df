"""What work in progress still expects to spend. Every launch changes here alone."""

from msgspec.structs import replace

from claude_task.books.ledger import Ledger
from claude_task.client.protocol.events import WORKFLOW
from claude_task.model.cost.cost import Cost, added
from claude_task.model.cost.responses import Response
from claude_task.model.cost.tariff import Tariff
from claude_task.model.job import job_behind
from claude_task.model.task.board import Board, Launch, Remainder
from claude_task.model.task.lifecycle import last_activity
from claude_task.model.task.task import Task
from claude_task.store.home import Home
from claude_task.store.sessions import ended_at

QUIET_SECONDS = 600  # the client itself gives up on an agent that is silent for this long


class Reservations:
    def __init__(self, home: Home, board: Board, ledger: Ledger, now: float) -> None:
        self._home = home
        self._board = board
        self._ledger = ledger
        self._now = now

    # What is still to come

    def sessions(self) -> list[str]:
        """Those with work in progress."""
        sessions = set(self._board.tasks) | set(self._board.remainders)
        for launch in self._board.launches:
            sessions.add(launch.session)
        return sorted(sessions)

    def of_agents(self, session: str, tariff: Tariff) -> list[Cost]:
        """For each of a session's running agents."""
        costs = []
        for launch in self._launches_of(session):
            costs += self._of_launch(launch, tariff)
        return costs

    def count_subagents(self, session: str) -> int:
        return sum(launch.type != WORKFLOW and not launch.workflow for launch in self._launches_of(session))

    def of_session(self, session: str, tariff: Tariff) -> Cost:
        declared = []
        undeclared = []
        for launch in self._launches_of(session):
            if launch.declared:
                declared += self._of_launch(launch, tariff)
            else:
                undeclared += self._of_launch(launch, tariff)
        quoted = added(declared)
        if session in self._board.tasks:  # its quote includes the agents that it declared
            quoted = quoted.at_least(self._of_task(self._board.tasks[session], tariff))
        if session in self._board.remainders:
            quoted = quoted.at_least(self._board.remainders[session].cost)
        return quoted.plus(added(undeclared))

    def _of_task(self, task: Task, tariff: Tariff) -> Cost:
        work = self._ledger.task(task)
        if task.is_paused or not task.is_under_way:
            return Cost()
        # A job may run its tests or be held for long, and its runner shows that it is alive.
        if self._is_quiet(last_activity(task, work), work) and not job_behind(task.session):
            return Cost()
        return task.quote.cost.minus(tariff.total(work)).at_least(Cost())

    def _of_launch(self, launch: Launch, tariff: Tariff) -> list[Cost]:
        spent = tariff.total(self._ledger.launch(launch))
        share_left = max(0, 1 - spent.share_of(added(launch.costs)))
        return [cost.times(share_left) for cost in launch.costs]

    def _is_quiet(self, since: float, responses: list[Response]) -> bool:
        if responses:
            since = max(since, responses[-1].at)
        return abs(self._now - since) >= QUIET_SECONDS

    def _launches_of(self, session: str) -> list[Launch]:
        return [launch for launch in self._board.launches if launch.session == session]

    # Work that has outrun its estimate

    def expect_more(self, session: str, cost: Cost) -> None:
        self._board.remainders[session] = Remainder(self._now, cost)

    def expect_no_more(self, session: str) -> None:
        self._board.remainders.pop(session, None)

    # A launch's life

    def launch_of(self, session: str, call: str) -> Launch | None:
        for launch in self._launches_of(session):
            if launch.id == call:
                return launch
        return None

    def change(self, launch: Launch, changed: Launch) -> None:
        self._board.launches[self._board.launches.index(launch)] = changed

    def reserve(self, launch: Launch) -> None:
        self._board.launches.append(launch)

    def bind_by_call(self, session: str, call: str, agent: str) -> None:
        """The call's result names its agent, and so puts right a wrong guess by `bind_by_type`."""
        own = None
        holder = None
        for launch in self._launches_of(session):
            if launch.id == call:
                own = launch
            elif launch.agent == agent:
                holder = launch
        if own and holder:
            self._set_agent(holder, own.agent)
        if own:
            self._set_agent(own, agent)

    def bind_by_type(self, session: str, agent_type: str, agent: str) -> None:
        """An agent's start names no call, so it gives only a guess."""
        launches = self._launches_of(session)
        if any(launch.agent == agent for launch in launches):
            return
        for launch in launches:
            if not launch.agent and launch.type == agent_type:
                self._set_agent(launch, agent)
                return

    def release_call(self, session: str, call: str) -> None:
        for launch in self._launches_of(session):
            if call and launch.id == call:
                self._board.launches.remove(launch)

    def release_agent(self, session: str, agent: str) -> None:
        for launch in self._launches_of(session):
            if agent and launch.agent == agent:
                self._board.launches.remove(launch)

    def release_all_but(self, session: str, running: list[str], has_workflow: bool) -> None:
        """`running` names a workflow, but not its agents."""
        for launch in self._launches_of(session):
            if launch.agent not in running and not (launch.workflow and has_workflow):
                self._board.launches.remove(launch)

    def drop_lapsed(self) -> None:
        """Not every agent announces its end, so a reservation also lapses when the agent falls quiet."""
        board = self._board
        for launch in list(board.launches):
            has_ended = launch.at <= ended_at(self._home, launch.session) <= self._now
            if has_ended or self._is_quiet(launch.at, self._ledger.launch(launch)):
                board.launches.remove(launch)
        for session, remainder in list(board.remainders.items()):
            has_ended = remainder.at <= ended_at(self._home, session)
            if has_ended or self._is_quiet(remainder.at, self._ledger.session(session, remainder.at)):
                self.expect_no_more(session)

    def _set_agent(self, launch: Launch, agent: str) -> None:
        self.change(launch, replace(launch, agent=agent))
