"""Finds our part of a stored command, which the user or another tool may have added to."""

import re
from functools import cache
from typing import NamedTuple

from claude_task.client.protocol.status import RELAY_OPTION
from claude_task.client.wiring.dialects import POSIX, POWERSHELL, Dialect, fill

AFTER_OPTION = "--after"  # the first release stored this, and then the earlier line's command
SCRIPT = r"claude_task_(?:hook|statusline)\.py(?![\w.-])"
PROGRAM = r"claude-task-(?:hook|statusline)(?:\.exe)?(?![\w./-])"  # what people wire by hand

# A form comes before any that is a piece of it.
FORMS = (
    (POWERSHELL, POWERSHELL.both_lines),
    (POWERSHELL, POWERSHELL.hook),
    (POWERSHELL, POWERSHELL.call),
    (POSIX, POSIX.both_lines),
    (POSIX, POSIX.hook),
    (POSIX, f"{POSIX.call} {AFTER_OPTION} <theirs>"),  # stored by the first release
    (POSIX, f"{POSIX.call} || true"),  # likewise
    (POSIX, POSIX.call),
    (POSIX, "<program><arguments>"),
)


class OurPart(NamedTuple):
    dialect: Dialect
    form: str
    slots: dict[str, str]
    before: str  # someone else's text
    after: str

    @property
    def is_whole(self) -> bool:
        return not (self.before + self.after).strip()

    def replaced_by(self, form: str, slots: dict[str, str]) -> str:
        """The whole command, with another form in our place."""
        return self.before + fill(form, self.dialect, self.slots | slots) + self.after


def mentions_us(command: str) -> bool:
    return re.search(rf"(?<![\w-])(?:{SCRIPT}|{PROGRAM})", command) is not None


def our_part(command: str) -> OurPart | None:
    """None also when our part has been rewritten or quoted beyond recognition."""
    for dialect, form in FORMS:
        match = re.search(_pattern(form, dialect.word), command)
        if match is None:
            continue
        slots = match.groupdict()
        before = command[: match.start()]
        if "program" in slots and not re.search(r"(\A|[;&|(\n])\s*\Z", before):
            return None  # as an argument, the name may be only text
        for name in slots.keys() & {"python", "script", "theirs"}:
            slots[name] = dialect.unquote(slots[name])
        return OurPart(dialect, form, slots, before=before, after=command[match.end() :])
    return None


def is_wholly_ours(command: str) -> bool:
    part = our_part(command)
    return part is not None and part.is_whole


@cache
def _pattern(form: str, word: str) -> str:
    word_start = r"(?<![\w~$}./\\-])"
    absolute = r"(?='?(?:[A-Za-z]:)?/)"
    slots = {
        "python": word_start + absolute + word,
        "script": rf"(?=(?:'.*?|\S*)/{SCRIPT}){absolute}{word}(?:(?<=\.py)|(?<=\.py'))",
        "arguments": r"(?: --[\w=-]+(?: \w+)?)*",
        "theirs": rf"{word}(?![^\s;|&)])",
        "program": rf"{word_start}(?:'/[^']*/{PROGRAM}'|(?:[\w~:./-]*/)?{PROGRAM})",
    }
    pattern = re.escape(form)
    for name, slot in slots.items():
        first, has_slot, rest = pattern.partition(f"<{name}>")
        if has_slot:
            pattern = f"{first}(?P<{name}>{slot})" + rest.replace(f"<{name}>", f"(?P={name})")
    # With either option still to come, this would be only a piece of a longer form.
    return rf"{pattern}(?! {AFTER_OPTION}| {RELAY_OPTION})"
