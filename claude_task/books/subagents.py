"""What is known of a session's subagents: their definitions, and what each type last ran on."""

from collections.abc import Iterable
from operator import attrgetter

from claude_task.books.books import Books
from claude_task.books.conversations import start_folder
from claude_task.client.caller import Caller
from claude_task.client.settings.agents import BUILT_IN, Agents
from claude_task.client.transcripts.projects import Transcript, agent_type, was_given_a_model
from claude_task.model.cost.names import normalise
from claude_task.model.cost.responses import Response
from claude_task.model.limits.limit import DAY

LOOK_BACK_SECONDS = 7 * DAY
MOST_RUNS_SEARCHED = 200  # each costs the read of one small file


def read_agents(books: Books, caller: Caller, specs: Iterable[str] = ()) -> Agents:
    """Reads all that the agents in `specs` depend on. That can be slow, so call it before taking the lock."""
    past_runs = _PastRuns(books, caller.session)
    agents = Agents(books.home.claude, start_folder(books, caller), books.prices, past_runs.model_of)
    for spec in specs:
        wanted_type, _ = agents.parse(spec)
        agents.read_ahead(wanted_type)
    return agents


class _PastRuns:
    def __init__(self, books: Books, session: str) -> None:
        self._library = books.ledger.library
        self._session = session
        self._since = books.now - LOOK_BACK_SECONDS
        self._models: dict[str, str] = {}

    def model_of(self, wanted_type: str) -> str:
        """The model of the type's latest run whose call named none. Empty if it just followed its parent."""
        if wanted_type not in self._models:
            self._models[wanted_type] = ""
            start = self._latest_start(wanted_type)
            if start and not self._was_inherited(start):
                self._models[wanted_type] = start.model
        return self._models[wanted_type]

    def _latest_start(self, wanted_type: str) -> Response | None:
        for transcript in self._runs(wanted_type)[:MOST_RUNS_SEARCHED]:
            if agent_type(transcript) != wanted_type or was_given_a_model(transcript):
                continue
            for response in self._library.read(transcript).since(0):
                if response.kind == "turn":
                    return response
        return None

    def _runs(self, wanted_type: str) -> list[Transcript]:
        """Newest first, and this session's before others', which say nothing about a built-in type."""
        own = []
        others = []
        transcripts = self._library.transcripts(self._since)
        for transcript in sorted(transcripts, key=attrgetter("modified"), reverse=True):
            if not transcript.agent or transcript.workflow:
                continue
            if transcript.session == self._session:
                own.append(transcript)
            elif wanted_type not in BUILT_IN:
                others.append(transcript)
        return own + others

    def _was_inherited(self, start: Response) -> bool:
        for turn in reversed(self._library.main_scan(start.session, self._since).since(start.at)):
            if turn.is_main_turn and turn.at <= start.at:
                return normalise(turn.model) == normalise(start.model)
        return False
