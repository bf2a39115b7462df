"""Changes a JSON document while leaving the text of everything else as its author wrote it."""

import json
import re
from typing import Any, NamedTuple

from claude_task.client.settings.files import line_ending

DEFAULT_INDENT = "  "  # as the client writes it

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
    _, end = _decoder.raw_decode(text, start)
    editor = _Editor(text, _indent_of(text))
    return text[:start] + editor.rewrite(start, new, line_ending(text)) + text[end:]


def _indent_of(text: str) -> str:
    first_indented = re.search(r"\n([ \t]+)\S", text)
    if first_indented:
        return first_indented[1]
    return DEFAULT_INDENT


def _can_edit_in_place(old: Any, new: Any) -> bool:
    """Only a list or an object with members has a layout to keep."""
    return isinstance(new, dict | list) and type(old) is type(new) and bool(old) and bool(new)


class _Editor(NamedTuple):
    text: str
    indent: str

    def rewrite(self, start: int, new: Any, line_start: str) -> str:
        """The value at `start`, changed to `new`. `line_start` breaks and indents a line at its depth."""
        old, end = _decoder.raw_decode(self.text, start)
        if json.dumps(old) == json.dumps(new):
            return self.text[start:end]
        if not _can_edit_in_place(old, new):
            return self._fresh(new, line_start)

        members = self._members(start, end)
        opening = self.text[start : members[0].start]
        closing = self.text[members[-1].end : end]
        member_line_start = ""
        if "\n" in opening:
            member_line_start = opening[1:]
        if len(members) > 1:
            comma = self.text[members[0].end : members[1].start]
        else:
            comma = "," + (member_line_start or " ")

        if isinstance(new, dict):
            parts = [self._pair(members, key, value, member_line_start) for key, value in new.items()]
        else:
            parts = [self._item(members, value, member_line_start) for value in new]
        return opening + comma.join(parts) + closing

    def _pair(self, members: list[_Member], key: str, value: Any, line_start: str) -> str:
        for old in reversed(members):  # of two equal keys, the last counts
            if old.key == key:
                key_text = self.text[old.start : old.value_start]
                return key_text + self.rewrite(old.value_start, value, line_start)
        return f"{json.dumps(key)}: {self._fresh(value, line_start)}"

    def _item(self, members: list[_Member], value: Any, line_start: str) -> str:
        for old in reversed(members):
            if old.value == value:
                return self.rewrite(old.value_start, value, line_start)
        return self._fresh(value, line_start)

    def _fresh(self, value: Any, line_start: str) -> str:
        if not line_start:
            return json.dumps(value, ensure_ascii=False)
        return json.dumps(value, indent=self.indent, ensure_ascii=False).replace("\n", line_start)

    def _members(self, start: int, end: int) -> list[_Member]:
        members = []
        position = self._skip_gap(start + 1)
        while position < end - 1:
            key = None
            value_start = position
            if self.text[start] == "{":
                key, key_end = _decoder.raw_decode(self.text, position)
                value_start = self._skip_gap(key_end)
            value, value_end = _decoder.raw_decode(self.text, value_start)
            members.append(_Member(key, value, start=position, value_start=value_start, end=value_end))
            position = self._skip_gap(value_end)
        return members

    def _skip_gap(self, position: int) -> int:
        gap = _gap.match(self.text, position)
        if gap is None:
            return position
        return gap.end()
