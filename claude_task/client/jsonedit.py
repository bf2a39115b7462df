"""Changes a JSON document while leaving the text of everything else as its author wrote it."""

import json
import re
from typing import Any, NamedTuple

_decoder = json.JSONDecoder()
_gap = re.compile(r"[\s,:]*")


class _Member(NamedTuple):
    key: str | None  # None in an array
    value: Any
    start: int
    value_start: int
    end: int


def edited(text: str, new: dict[str, Any]) -> str:
    """`text`, which holds one JSON object, changed to hold `new`."""
    start = text.index("{")
    indent = re.search(r"\n([ \t]+)\S", text)
    editor = _Editor(text, indent[1] if indent else "  ")
    end = _decoder.raw_decode(text, start)[1]
    return text[:start] + editor.rewrite(start, new, "\r\n" if "\r\n" in text else "\n") + text[end:]


class _Editor(NamedTuple):
    text: str
    indent: str

    def rewrite(self, start: int, new: Any, line_start: str) -> str:
        """The value at `start`, changed to `new`. `line_start` breaks and indents a line at its depth."""
        old, end = _decoder.raw_decode(self.text, start)
        if json.dumps(old) == json.dumps(new):
            return self.text[start:end]
        if not (old and new and type(old) is type(new) and isinstance(new, dict | list)):
            return self._fresh(new, line_start)
        members = self._members(start, end)
        opening, closing = self.text[start : members[0].start], self.text[members[-1].end : end]
        inner = opening[1:] if "\n" in opening else ""
        comma = self.text[members[0].end : members[1].start] if members[1:] else "," + (inner or " ")
        pairs = new.items() if isinstance(new, dict) else ((None, item) for item in new)
        return (
            opening + comma.join(self._member(members, key, value, inner) for key, value in pairs) + closing
        )

    def _member(self, members: list[_Member], key: str | None, value: Any, line_start: str) -> str:
        for old in reversed(members):  # of two equal keys, the last counts
            if old.key == key and (key is not None or old.value == value):
                return self.text[old.start : old.value_start] + self.rewrite(
                    old.value_start, value, line_start
                )
        return ("" if key is None else f"{json.dumps(key)}: ") + self._fresh(value, line_start)

    def _fresh(self, value: Any, line_start: str) -> str:
        return json.dumps(value, indent=self.indent if line_start else None, ensure_ascii=False).replace(
            "\n", line_start
        )

    def _members(self, start: int, end: int) -> list[_Member]:
        members, at = [], self._skip(start + 1)
        while at < end - 1:
            key, value_start = None, at
            if self.text[start] == "{":
                key, key_end = _decoder.raw_decode(self.text, at)
                value_start = self._skip(key_end)
            value, value_end = _decoder.raw_decode(self.text, value_start)
            members.append(_Member(key, value, at, value_start, value_end))
            at = self._skip(value_end)
        return members

    def _skip(self, at: int) -> int:
        gap = _gap.match(self.text, at)
        return gap.end() if gap else at
