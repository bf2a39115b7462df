"""Reads an agent's latest responses with the standard library, for the per-turn hook.

Nothing else reports what a subagent spends while it runs. This reads plain replies only: `transcript.py`
reads every kind of row, and corrects the bills at the next stop.
"""

import os
from datetime import datetime
from typing import NamedTuple

from claude_task.client.payload import Payload
from claude_task.client.transcripts.projects import session_transcripts
from claude_task.model.cost.prices import Tokens

MOST_BYTES = 4_000_000  # many turns' worth; a resumed session's whole transcript would take too long


class LatestResponse(NamedTuple):
    id: str
    at: float
    model: str
    tokens: Tokens
    fast: bool

    @property
    def context(self) -> float:
        return sum(self.tokens) - self.tokens.output


def responses_after(
    main_path: str, session: str, agent: str, offset: int
) -> tuple[list[LatestResponse], int]:
    """Also returns the offset to go on from."""
    try:
        with open(_path_of(main_path, session, agent), "rb") as file:
            size = file.seek(0, os.SEEK_END)
            if offset > size:  # it has been rewritten
                offset = 0
            offset = file.seek(max(offset, size - MOST_BYTES))
            data = file.read()
    except OSError:
        return [], offset

    whole_lines = data[: data.rfind(b"\n") + 1]
    responses = []
    for line in whole_lines.splitlines():
        if b'"usage"' in line:
            try:
                row = Payload.parse(line)
                if row["type"].text() == "assistant":
                    responses.append(_response(row))
            except (ValueError, RecursionError):
                continue
    return responses, offset + len(whole_lines)


def _path_of(main_path: str, session: str, agent: str) -> str:
    if not agent:
        return main_path
    usual = os.path.join(main_path.removesuffix(".jsonl"), "subagents", f"agent-{agent}.jsonl")
    if not os.path.exists(usual):  # a workflow's agents have a folder of their own
        for transcript in session_transcripts(main_path, session):
            if transcript.agent == agent:
                return transcript.path
    return usual


def _response(row: Payload) -> LatestResponse:
    message = row["message"]
    usage = message["usage"]
    written = usage["cache_creation_input_tokens"].amount()
    written_for_an_hour = min(written, usage["cache_creation"]["ephemeral_1h_input_tokens"].amount())
    tokens = Tokens(
        input=usage["input_tokens"].amount(),
        write_5m=written - written_for_an_hour,
        write_1h=written_for_an_hour,
        cache_read=usage["cache_read_input_tokens"].amount(),
        output=usage["output_tokens"].amount(),
    )
    return LatestResponse(
        id=message["id"].text() or row["requestId"].text() or row["uuid"].text(),
        at=datetime.fromisoformat(row["timestamp"].text()).timestamp(),
        model=row["requestedModel"].text() or message["model"].text(),
        tokens=tokens,
        fast=usage["speed"].text() == "fast",
    )
