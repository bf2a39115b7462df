"""Reads the responses out of one transcript, carrying on from where the last read stopped."""

import zlib
from collections.abc import Iterator
from functools import cached_property
from typing import BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from claude_task.client.transcripts.packing import Pack, pack, unpack
from claude_task.client.transcripts.projects import Transcript
from claude_task.client.transcripts.replies import ResponseCollector, rows_by_reply
from claude_task.model.cost.responses import Response
from claude_task.model.limits.cut_offs import Rejection

LONGEST_LINE = 16_000_000  # bounds memory; no reply comes near it
BUFFER_BYTES = 1 << 18
NEWLINE = ord("\n")
SEAM = 256  # bytes before the offset, which show that the file has only been added to
PACK_SIZE = 300  # responses


class Scan(Struct, dict=True):
    """What has been read of one file."""

    size: int = 0
    modified: float = 0
    offset: int = 0
    seam: int = 0
    folder: str = ""  # the project's
    older: list[Pack] = []
    latest: Pack = Pack()
    just_compacted: bool = False
    compacting_model: str = ""
    credential: str = ""
    compacted_at: dict[str, int] = {}  # by model: the context when the client last compacted by itself
    largest_context: dict[str, int] = {}  # by model, in the main conversation
    rejections: list[Rejection] = []
    continued_in: str = ""  # the session that carries the conversation on, after `/bg` or the left arrow

    @cached_property
    def responses(self) -> list[Response]:
        """The latest: all of a short session, and some hundreds of a long one."""
        return unpack(self.latest)

    def since(self, start: float) -> list[Response]:
        """The responses after `start`, and usually some before."""
        responses = []
        for older in self.older:
            if older.until >= start:
                responses += unpack(older)
        responses += self.responses
        return responses

    def is_current(self, transcript: Transcript) -> bool:
        return (self.size, self.modified) == (transcript.size, transcript.modified)


def scan(transcript: Transcript, earlier: Scan | None = None) -> Scan:
    with open(transcript.path, "rb", buffering=BUFFER_BYTES) as file:
        if earlier is None or _seam(file, earlier.offset) != earlier.seam:
            earlier = Scan()
        current = replace(earlier, size=transcript.size, modified=transcript.modified)
        collector = ResponseCollector(transcript, current)
        for rows in rows_by_reply(_lines(file, current)):
            collector.take(rows)
        current.seam = _seam(file, current.offset)
    responses = list(collector.responses.values())
    current.largest_context = _largest_contexts(earlier.largest_context, responses)
    return _with_responses(current, responses)


def _largest_contexts(earlier: dict[str, int], responses: list[Response]) -> dict[str, int]:
    largest = dict(earlier)
    for response in responses:
        if response.context > largest.get(response.model, 0) and response.is_main_turn:
            largest[response.model] = response.context
    return largest


def _with_responses(scan: Scan, responses: list[Response]) -> Scan:
    """The latest are a pack's worth at least, so that late rows still find their response."""
    older = list(scan.older)
    start = 0
    while len(responses) - start >= 2 * PACK_SIZE:
        older.append(pack(responses[start : start + PACK_SIZE]))
        start += PACK_SIZE
    return replace(scan, older=older, latest=pack(responses[start:]))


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
        elif _skip_rest_of_line(file):
            scan.offset = file.tell()


def _skip_rest_of_line(file: BinaryIO) -> bool:
    """False if the file ends first."""
    while piece := file.readline(BUFFER_BYTES):
        if piece[-1] == NEWLINE:
            return True
    return False
