"""Responses as the index holds them: by the column, since most fields are the same throughout a file.

Such a field is stored once, and all the responses then share one object for it, which is quick to group by.
"""

from types import GenericAlias

from msgspec import Struct, msgpack
from msgspec.structs import astuple, fields

from claude_task.model.cost.responses import Response, when

_COLUMN_TYPES = tuple(GenericAlias(list, field.type) for field in fields(Response))
_decoder = msgpack.Decoder(GenericAlias(tuple, _COLUMN_TYPES))


class Pack(Struct, frozen=True, array_like=True):
    """It stays encoded until someone looks back that far."""

    until: float = 0
    columns: bytes = b""


def pack(responses: list[Response]) -> Pack:
    if not responses:
        return Pack()
    ids, *others = zip(*map(astuple, responses), strict=True)
    columns = [ids]  # whole, to give the number of responses
    for column in others:
        is_uniform = column == column[:1] * len(column)
        columns.append(column[:1] if is_uniform else column)
    return Pack(until=max(map(when, responses)), columns=msgpack.encode(columns))


def unpack(packed: Pack) -> list[Response]:
    if not packed.columns:
        return []
    ids, *others = _decoder.decode(packed.columns)
    columns = [column if len(column) > 1 else column * len(ids) for column in others]
    return list(map(Response, ids, *columns, strict=True))
