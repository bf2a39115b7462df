"""Reads the responses out of one transcript, carrying on from where the last read stopped."""

import zlib
from collections.abc import Iterator
from itertools import chain, groupby
from typing import BinaryIO

from msgspec import Struct, msgpack
from msgspec.structs import replace

from claude_task.client.projects import Transcript, agent_type
from claude_task.client.rows import Row, Usage, decode_row, joined, names_a_model
from claude_task.model.cost.responses import Response, when

LONGEST_LINE = 16_000_000
NEWLINE = ord("\n")
SEAM = 256  # bytes before the offset, which show that the file has only been added to
PACK_SIZE = 300

_unpack = msgpack.Decoder(list[Response]).decode


class Packed(Struct, array_like=True):
    """A long session's older responses, left encoded until someone looks back that far."""

    until: float
    responses: bytes


class Scan(Struct):
    """What has been read of one file."""

    size: int = 0
    modified: float = 0
    offset: int = 0
    seam: int = 0
    folder: str = ""  # the project's
    older: list[Packed] = []
    responses: list[Response] = []
    just_compacted: bool = False
    compacting_model: str = ""

    def since(self, start: float) -> list[Response]:
        """The responses after `start`, and usually some before."""
        packs = (_unpack(pack.responses) for pack in self.older if pack.until >= start)
        return [*chain.from_iterable(packs), *self.responses]

    def is_current(self, transcript: Transcript) -> bool:
        return (self.size, self.modified) == (transcript.size, transcript.modified)


def scan(transcript: Transcript, earlier: Scan | None = None) -> Scan:
    with open(transcript.path, "rb", buffering=1 << 18) as file:
        if earlier is None or _seam(file, earlier.offset) != earlier.seam:
            earlier = Scan()
        found = replace(earlier, size=transcript.size, modified=transcript.modified)
        reader = _Reader(transcript, found)
        for _, rows in groupby(filter(None, map(decode_row, _lines(file, found))), _reply_of):
            reader.take(list(rows))
        seam = _seam(file, found.offset)
    return _packed(replace(found, seam=seam, responses=list(reader.responses.values())))


def _packed(scan: Scan) -> Scan:
    cut = max(0, len(scan.responses) // PACK_SIZE - 1) * PACK_SIZE
    packs = [scan.responses[start : start + PACK_SIZE] for start in range(0, cut, PACK_SIZE)]
    older = [Packed(max(map(when, pack)), msgpack.encode(pack)) for pack in packs]
    return replace(scan, older=scan.older + older, responses=scan.responses[cut:])


def _seam(file: BinaryIO, offset: int) -> int:
    file.seek(max(0, offset - SEAM))
    return zlib.crc32(file.read(min(offset, SEAM)))


def _lines(file: BinaryIO, scan: Scan) -> Iterator[bytes]:
    """The lines from the scan's offset on, which it moves past each whole line."""
    file.seek(scan.offset)
    while line := file.readline(LONGEST_LINE):
        if line[-1] == NEWLINE:
            scan.offset += len(line)
            yield line
        elif len(line) < LONGEST_LINE:
            yield line  # it may be half written, so it is read again next time
            return
        else:
            while line and line[-1] != NEWLINE:
                line = file.readline(1 << 20)
            scan.offset = file.tell() if line else scan.offset


def _reply_of(row: Row) -> object:
    """A reply has a row for each content block. Taking them together halves the work."""
    return (row.request_id, row.message.id, row.agent_id) if row.request_id and row.message else object()


class _Reader:
    def __init__(self, transcript: Transcript, scan: Scan) -> None:
        self.transcript, self.scan = transcript, scan
        self.agent_type = agent_type(transcript)
        self.responses = {_key(response): response for response in scan.responses}

    def take(self, rows: list[Row]) -> None:
        row = rows[0]
        if row.type == "assistant":
            self._take_reply(rows)
        elif row.type == "progress" and row.data and isinstance(inner := row.data.message, Row):
            self.take(
                [replace(inner, session_id=row.session_id, is_sidechain=True, agent_id=row.data.agent_id)]
            )
        elif row.subtype == "compact_boundary" and not row.is_sidechain:
            self.scan.just_compacted = True
        elif row.attachment and row.attachment.sent:
            self.scan.compacting_model = row.attachment.sent.model or ""
        elif row.attachment and (came := row.attachment.came) and came.usage:
            row = replace(row, request_id=came.request_id, is_sidechain=False)
            if response := self._response(row, row.uuid or "", self.scan.compacting_model, came.usage):
                self._add(replace(response, kind="compaction"))

    def _take_reply(self, rows: list[Row]) -> None:
        row, message = rows[0], joined(rows)
        if not message or not message.usage or message.model == "<synthetic>":
            return
        model = row.requested_model or message.model or ""  # the client bills what it asked for
        message_id = message.id or row.request_id or row.uuid or ""
        if response := self._response(row, message_id, model, message.usage):
            calls = (
                [block for block in message.content if block.name]
                if isinstance(message.content, list)
                else []
            )
            launches = [
                (call.id or "", names_a_model(call)) for call in calls if call.name in ("Agent", "Task")
            ]
            calls_tool = bool(calls) or message.stop_reason == "tool_use"
            self._add(replace(response, calls_tool=calls_tool, launches=tuple(launches)))
        for n, part in enumerate(message.usage.iterations or ()):
            # Advice is billed on top of the reply, at its own model.
            if part.type == "advisor_message" and (
                advice := self._response(row, f"{message_id}/{n}", part.model or model, part)
            ):
                self._add(replace(advice, kind="advisor"))

    def _response(self, row: Row, message_id: str, model: str, usage: Usage) -> Response | None:
        """None for a row with no usage, such as a fork's emptied copy, or with no believable time."""
        uncached, written = usage.input_tokens or 0, usage.cache_creation_input_tokens or 0
        read, output = usage.cache_read_input_tokens or 0, usage.output_tokens or 0
        context, stamp, transcript = uncached + written + read, row.timestamp, self.transcript
        if not (context or output) or stamp is None or not 2000 < stamp.year < 3000:
            return None
        for_an_hour = (
            min(written, usage.cache_creation.ephemeral_1h_input_tokens or 0) if usage.cache_creation else 0
        )
        self.scan.folder = self.scan.folder or row.cwd or ""
        return Response(
            message_id, row.request_id or "", stamp.timestamp(), transcript.session or row.session_id or "",
            model, uncached, written - for_an_hour, for_an_hour, read, output, context,
            agent=transcript.agent or ((row.agent_id or "inline") if row.is_sidechain else ""),
            agent_type=self.agent_type,
            workflow=transcript.workflow,
            fast=usage.speed == "fast",
            us_only=usage.inference_geo == "us",
            searches=(usage.server_tool_use and usage.server_tool_use.web_search_requests) or 0,
        )  # fmt: skip

    def _add(self, response: Response) -> None:
        if earlier := self.responses.get(key := _key(response)):
            response = _merged(earlier, response)
        elif self.scan.just_compacted and response.is_main_turn:
            response, self.scan.just_compacted = replace(response, after_compaction=True), False
        self.responses[key] = response


def _key(response: Response) -> tuple[str, str | int]:
    # Without a request id, the prompt's size tells apart calls that share a message id.
    return response.id, response.request or response.context


def _merged(first: Response, later: Response) -> Response:
    """One response, whose rows came apart or in two reads."""
    return replace(
        later if later.output >= first.output else first,
        at=first.at,
        after_compaction=first.after_compaction,
        calls_tool=first.calls_tool or later.calls_tool,
        launches=tuple(dict(first.launches + later.launches).items()) if later.launches else first.launches,
    )
