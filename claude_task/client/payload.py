"""Reads the JSON that Claude Code pipes to a status line or a hook."""

import json
import os
from _thread import allocate_lock, start_new_thread  # `threading` takes a millisecond longer to import
from typing import Any

from claude_task.client.environment import clean
lazy from claude_task.errors import UserError

LARGEST_PAYLOAD = 32_000_000
LARGEST_NUMBER = 1e15
PATIENCE_SECONDS = 1


def read_stdin() -> bytes:
    """Whatever arrives in time. The pipe is not always closed, so we cannot simply read to its end."""
    data = bytearray()
    reading = allocate_lock()

    def drain() -> None:
        try:
            while len(data) <= LARGEST_PAYLOAD and (chunk := os.read(0, 1 << 16)):
                data.extend(chunk)
        except OSError:
            pass
        reading.release()

    reading.acquire()
    start_new_thread(drain, ())
    reading.acquire(timeout=PATIENCE_SECONDS)
    if len(data) > LARGEST_PAYLOAD:
        raise UserError("error.payload_size", megabytes=LARGEST_PAYLOAD // 1_000_000)
    return bytes(data)


class Payload:
    """Lookups that treat a missing, null or mistyped field as absent."""

    def __init__(self, value: Any) -> None:
        self.value = value

    @classmethod
    def parse(cls, data: bytes) -> Payload:
        return cls(json.loads(data.decode(errors="replace")))

    def __getitem__(self, key: str) -> Payload:
        if isinstance(self.value, dict):
            return Payload(self.value.get(key))
        return Payload(None)

    def each(self) -> list[Payload]:
        if isinstance(self.value, list):
            return [Payload(item) for item in self.value]
        return []

    def text(self) -> str:
        if isinstance(self.value, str):
            return clean(self.value)
        return ""

    def number(self) -> float | None:
        if type(self.value) in (int, float) and 0 <= self.value < LARGEST_NUMBER:  # also rules out NaN
            return float(self.value)
        return None

    def amount(self) -> float:
        """A number for which absent means none."""
        return self.number() or 0
