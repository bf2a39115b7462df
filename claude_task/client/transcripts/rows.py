"""The parts of a transcript row that we read. The decoder skips everything else."""

import json
import re
from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct

type Count = Annotated[int, Meta(ge=0, le=10**12)]
HEAD_BYTES = 600  # the client writes a row's type or role within its first few fields
OUR_COMMAND = re.compile(rb'"command":\s*"(cd [^&]+&& *)?claude-task[ "]')  # in a shell call's raw input


class CacheWrites(Struct, gc=False):
    ephemeral_1h_input_tokens: Count | None = None


class ServerTools(Struct, gc=False):
    web_search_requests: Count | None = None


class Usage(Struct, gc=False):
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    cache_creation: CacheWrites | None = None
    server_tool_use: ServerTools | None = None
    speed: str | None = None
    inference_geo: str | None = None
    iterations: list[Usage] | None = None
    type: str | None = None  # this and `model` appear in iterations only
    model: str | None = None


class Block(Struct, gc=False):
    id: str | None = None
    name: str | None = None
    input: Raw = Raw(b"{}")


class AgentCall(Struct):
    model: str | None = None


class Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    stop_reason: str | None = None
    content: list[Block] | str | None = None
    usage: Usage | None = None


class ModelCall(Struct, rename="camel"):
    model: str | None = None
    request_id: str | None = None
    usage: Usage | None = None


class Attachment(Struct):
    sent: ModelCall | None = None
    came: ModelCall | None = None


class Progress(Struct, rename="camel"):
    agent_id: str | None = None
    message: Row | str | None = None


class Compaction(Struct, rename="camel"):
    trigger: str | None = None
    pre_tokens: Count | None = None


class Quota(Struct, rename="camel"):
    rate_limit_type: str | None = None
    resets_at: float | None = None


class Row(Struct, rename="camel", gc=False):
    type: str | None = None
    subtype: str | None = None
    uuid: str | None = None
    timestamp: datetime | None = None
    session_id: str | None = None
    cwd: str | None = None
    entrypoint: str | None = None
    credential: str | None = None  # in a route row
    is_sidechain: bool | None = None
    agent_id: str | None = None
    request_id: str | None = None
    requested_model: str | None = None
    prompt_cache_requested: str | None = None
    message: Message | None = None
    attachment: Attachment | None = None
    data: Progress | None = None
    compact_metadata: Compaction | None = None
    error: Raw = Raw(b"null")  # a word or an object, by the type of the row
    quota_limits: Quota | None = None
    continued_in_session_id: str | None = None


_decoder = msgspec.json.Decoder(Row)


def decode_row(line: bytes) -> Row | None:
    """None for a row that is damaged, or that cannot hold usage."""
    # Tool results are most of a transcript's bytes, and their first few give them away.
    if line.find(b'"assistant"', 0, HEAD_BYTES) < 0 and line.find(b'"type":"user"', 0, HEAD_BYTES) >= 0:
        return None
    try:
        return _decoder.decode(line)
    except msgspec.ValidationError, RecursionError:
        return None
    except msgspec.DecodeError, UnicodeError:
        return _decode_leniently(line)


def _decode_leniently(line: bytes) -> Row | None:
    """Text that was cut in the middle of a character does not make the response free."""
    try:
        mended = json.dumps(json.loads(line.decode("utf-8-sig", "replace")), ensure_ascii=False)
        return _decoder.decode(mended.encode(errors="replace"))
    except ValueError, msgspec.DecodeError, RecursionError:
        return None


def final_message(rows: list[Row]) -> Message | None:
    """Of one reply's rows, the message with its full usage. Early rows may hold a placeholder count."""
    final = rows[0].message
    most_output = 0
    for row in rows:
        message = row.message
        if message is None or message.usage is None:
            continue
        output = message.usage.output_tokens or 0
        if output >= most_output:
            final = message
            most_output = output
    return final


def tool_calls(rows: list[Row]) -> list[Block]:
    calls = []
    for row in rows:
        if row.message and isinstance(row.message.content, list):
            for block in row.message.content:
                if block.name:
                    calls.append(block)
    return calls


def runs_claude_task(call: Block) -> bool:
    return OUR_COMMAND.search(call.input, 0, HEAD_BYTES) is not None


def names_a_model(call: Block) -> bool:
    try:
        return bool(msgspec.json.decode(call.input, type=AgentCall).model)
    except msgspec.DecodeError:
        return False
