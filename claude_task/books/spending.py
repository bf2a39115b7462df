"""The responses of a period, by who paid for them, and summed by the day."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.model.cost.prices import LONG_PROMPT
from claude_task.model.cost.responses import Response, total_tokens, when
from claude_task.model.days import Day, Row, Terms, day_around
from claude_task.model.limits.purse import BILLED, NOBODY, Purse


class Stretch(NamedTuple):
    """Responses from one purse, in time order."""

    purse: Purse
    responses: list[Response]
    is_extra_usage: bool = False


class Sum(NamedTuple):
    """Responses that share a day, a session, an agent, a kind and a price."""

    date: str
    total: Response  # the first, with the tokens and searches of all


class Spending:
    def __init__(self, books: Books, since: float) -> None:
        library = books.ledger.library
        self.since = since
        self.responses = library.since(since)
        self.on_plans: dict[Purse, list[Response]] = {}
        self.extra_usage: dict[Purse, list[Response]] = {}
        for payer, spent in books.purses.by_payer(self.responses).items():
            into = self.extra_usage if payer.is_extra_usage else self.on_plans
            into[payer.purse] = spent
        self.apart = self.on_plans.pop(NOBODY, [])
        self.off_plan = self.on_plans.pop(BILLED, [])

        self.folders: dict[str, str] = {}  # each session's project
        # An agent may work elsewhere, so the main transcript has the last word.
        for transcript in sorted(library.transcripts(since), key=lambda transcript: not transcript.agent):
            scan = library.read(transcript)
            if scan.responses:
                self.folders[scan.responses[-1].session] = scan.folder

    def work_of(self, account: Purse) -> list[Response]:
        """With what it paid for as extra usage."""
        work = self.on_plans.get(account, [])
        if account in self.extra_usage:
            return sorted(work + self.extra_usage[account], key=when)
        return work

    def stretches(self) -> list[Stretch]:
        return [*(Stretch(*on_plan) for on_plan in self.on_plans.items()), *self.billed()]

    def billed(self) -> list[Stretch]:
        extra = [Stretch(BILLED, responses, is_extra_usage=True) for responses in self.extra_usage.values()]
        return [Stretch(BILLED, self.off_plan), *extra]


class DayTotals:
    def __init__(self, kept: list[Day], folders: dict[str, str]) -> None:
        self._kept = kept
        self._folders = folders
        self._days: dict[float, Day] = {}
        self._rows: dict[tuple[float, Terms], Row] = {}

    @property
    def days(self) -> list[Day]:
        return sorted(self._days.values(), key=attrgetter("start"))

    def add(self, stretch: Stretch) -> list[Sum]:
        sums = []
        for day, batch in self._batches(stretch.responses):
            first = batch[0]
            searches = sum(map(attrgetter("searches"), batch))
            total = replace(first, searches=searches, **total_tokens(batch)._asdict())
            # Advice is part of a reply.
            self._row(day, stretch, first).add(total, responses=0 if first.kind == "advisor" else len(batch))
            sums.append(Sum(day.date, total))
        return sums

    def _row(self, day: Day, stretch: Stretch, like: Response) -> Row:
        terms = Terms(
            purse=stretch.purse,
            project=self._folders.get(like.session, ""),
            model=like.model,
            by_agent=bool(like.agent),
            is_extra_usage=stretch.is_extra_usage,
            fast=like.fast,
            us_only=like.us_only,
            is_long=like.context > LONG_PROMPT,
        )
        if (day.start, terms) not in self._rows:
            self._rows[day.start, terms] = Row(terms)
            day.rows.append(self._rows[day.start, terms])
        return self._rows[day.start, terms]

    def _batches(self, responses: list[Response]) -> Iterator[tuple[Day, list[Response]]]:
        start = 0
        while start < len(responses):
            day = day_around(responses[start].at, self._kept)
            day = self._days.setdefault(day.start, day)
            end = bisect_left(responses, day.end, start + 1, key=when)
            day.first_at = min(day.first_at or day.end, responses[start].at)
            day.last_at = max(day.last_at, responses[end - 1].at)
            for batch in _alike(responses[start:end]):
                yield day, batch
            start = end


def _alike(responses: list[Response]) -> Iterable[list[Response]]:
    """As `same_terms`, and by thread too. In one pass, since a report takes every response through here."""
    batches: dict[Hashable, list[Response]] = defaultdict(list)
    for one in responses:
        is_long = one.context > LONG_PROMPT
        batches[one.session, one.agent, one.kind, one.model, is_long, one.fast, one.us_only].append(one)
    return batches.values()
