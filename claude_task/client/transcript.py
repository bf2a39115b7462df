"""Reads the responses out of one transcript, carrying on from where the last read stopped."""

import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from claude_task.client.projects import Transcript, agent_type
from claude_task.client.rows import Attachment, Row, Usage, decode_row, names_a_model
from claude_task.model.usage import Response

LONGEST_LINE = 16_000_000
SEAM = 256  # bytes before the offset, which show that the file has only been added to


class Scan(Struct):
    """What has been read of one file."""

    size: int = 0
    modified: float = 0
    offset: int = 0
    seam: int = 0
    folder: str = ""  # the project's
    responses: list[Response] = []
    just_compacted: bool = False
    compacting_model: str = ""

    def is_current(self, transcript: Transcript) -> bool:
        return (self.size, self.modified) == (transcript.size, transcript.modified)


def scan(transcript: Transcript, earlier: Scan | None = None) -> Scan:
    with open(transcript.path, "rb", buffering=1 << 18) as file:
        if earlier is None or _seam(file, earlier.offset) != earlier.seam:
            earlier = Scan()
        reader = _Reader(transcript, replace(earlier, size=transcript.size, modified=transcript.modified))
        file.seek(earlier.offset)
        for line, end in _lines(file, earlier.offset):
            if row := decode_row(line):
                reader.take(row)
            reader.scan.offset = end
        return replace(
            reader.scan, seam=_seam(file, reader.scan.offset), responses=list(reader.responses.values())
        )


def _seam(file: BinaryIO, offset: int) -> int:
    file.seek(max(0, offset - SEAM))
    return zlib.crc32(file.read(min(offset, SEAM)))


def _lines(file: BinaryIO, offset: int) -> Iterator[tuple[bytes, int]]:
    """Each line, and the offset to resume from. A last line with no newline is read again next time."""
    while line := file.readline(LONGEST_LINE):
        if line.endswith(b"\n"):
            offset += len(line)
        elif len(line) == LONGEST_LINE:
            while line and not line.endswith(b"\n"):
                line = file.readline(1 << 20)
            offset, line = file.tell() if line else offset, b""
        else:
            yield line, offset
            return  # the writer may finish this line at any moment
        yield line, offset


class _Reader:
    def __init__(self, transcript: Transcript, scan: Scan) -> None:
        self.transcript, self.scan = transcript, scan
        self.agent_type = agent_type(transcript)
        self.responses = {_key(response): response for response in scan.responses}

    def take(self, row: Row) -> None:
        if row.type == "assistant":
            self._take_reply(row)
        elif row.type == "progress" and row.data and isinstance(inner := row.data.message, Row):
            self.take(
                replace(inner, session_id=row.session_id, is_sidechain=True, agent_id=row.data.agent_id)
            )
        elif row.subtype == "compact_boundary" and not row.is_sidechain:
            self.scan.just_compacted = True
        elif row.attachment:
            self._take_side_call(row, row.attachment)

    def _take_reply(self, row: Row) -> None:
        message = row.message
        if not message or not message.usage or message.model == "<synthetic>":
            return
        blocks = message.content if isinstance(message.content, list) else []
        agent = self.transcript.agent or ((row.agent_id or "inline") if row.is_sidechain else "")
        model = row.requested_model or message.model or ""  # the client bills what it asked for
        message_id = message.id or row.request_id or row.uuid or ""
        where = {"agent": agent, "agent_type": self.agent_type, "workflow": self.transcript.workflow}
        added = self._add(
            row, message_id, model, message.usage, **where,
            calls_tool=message.stop_reason == "tool_use" or any(block.name for block in blocks),
            after_compaction=self.scan.just_compacted and not agent,
            launches=tuple((b.id or "", names_a_model(b)) for b in blocks if b.name in ("Agent", "Task")),
        )  # fmt: skip
        if added and not agent:
            self.scan.just_compacted = False
        for n, part in enumerate(message.usage.iterations or ()):
            if part.type == "advisor_message":  # billed on top of the reply, at its own model
                self._add(row, f"{message_id}/{n}", part.model or model, part, kind="advisor", **where)

    def _take_side_call(self, row: Row, attachment: Attachment) -> None:
        if attachment.sent and attachment.sent.model:
            self.scan.compacting_model = attachment.sent.model
        if (came := attachment.came) and came.usage:
            row = replace(row, request_id=came.request_id)
            self._add(row, row.uuid or "", self.scan.compacting_model, came.usage, kind="compaction")

    def _add(self, row: Row, message_id: str, model: str, usage: Usage, **details: Any) -> bool:
        written = usage.cache_creation_input_tokens or 0
        for_an_hour = (
            min(written, usage.cache_creation.ephemeral_1h_input_tokens or 0) if usage.cache_creation else 0
        )
        read, output = usage.cache_read_input_tokens or 0, usage.output_tokens or 0
        counts = usage.input_tokens or 0, written - for_an_hour, for_an_hour, read, output
        if (
            row.timestamp is None
            or not 2000 < row.timestamp.year < 3000
            or min(counts) < 0
            or not 0 < max(counts) < 10**12
        ):
            return False
        self.scan.folder = self.scan.folder or row.cwd or ""
        session = self.transcript.session or row.session_id or ""
        response = Response(
            message_id, row.request_id or "", row.timestamp.timestamp(), session, model, *counts,
            fast=usage.speed == "fast",
            us_only=usage.inference_geo == "us",
            searches=(usage.server_tool_use and usage.server_tool_use.web_search_requests) or 0,
            **details,
        )  # fmt: skip
        earlier = self.responses.get(key := _key(response))
        self.responses[key] = _merged(earlier, response) if earlier else response
        return earlier is None


def _key(response: Response) -> tuple[str, str | int]:
    # Without a request id, the prompt's size tells apart calls that share a message id.
    return response.id, response.request or response.context


def _merged(first: Response, later: Response) -> Response:
    """A response has a row for each content block, and early rows may hold a placeholder output count."""
    return replace(
        later if later.output >= first.output else first,
        at=first.at,
        after_compaction=first.after_compaction,
        calls_tool=first.calls_tool or later.calls_tool,
        launches=tuple(dict(first.launches + later.launches).items()) if later.launches else first.launches,
    )
