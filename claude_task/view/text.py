"""Words as people read them: the catalogue's, and users' own text made harmless."""

lazy import unicodedata

from claude_task.view.language import LANGUAGES, language_in_use
lazy from claude_task.errors import UserError
lazy from claude_task.view.catalogue import texts_of

DIRECTION_MARKS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
CONTROL_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
ZERO_WIDTH_CATEGORIES = ("Mn", "Me", "Cf")
EMOJI_SELECTOR = "\ufe0f"  # turns the character before it into a wide emoji


def wording(key: str) -> str:
    """A message as the catalogue has it, with its line breaks and placeholders."""
    return texts_of(key)[LANGUAGES.index(language_in_use())]


def say(key: str, /, **details: object) -> str:
    """A message from the catalogue, on one line. Details are often users' text, so they are made harmless."""
    return plain(wording(key).format(**details))


def signed(line: str) -> str:
    return say("shown.signed", line=line)


def explain(error: UserError, language: str = "") -> str:
    """In the chosen language, unless another is given. A detail may itself be an error."""
    details = dict(error.details)
    for name, detail in error.details.items():
        if isinstance(detail, UserError):
            details[name] = explain(detail, language)
    text = texts_of(error.key)[LANGUAGES.index(language or language_in_use())]
    return plain(text.format(**details))


def plain(text: str) -> str:
    """Control characters as visible escapes, so that they cannot steer a terminal or start a line."""
    if text.isprintable():
        return text
    shown = ""
    for char in text:
        if unicodedata.category(char) in CONTROL_CATEGORIES or char in DIRECTION_MARKS:
            shown += ascii(char).strip("'")
        else:
            shown += char
    return shown


def width(text: str) -> int:
    """In terminal cells."""
    if text.isascii():
        return len(text)
    return sum(map(_cells, text))


def _cells(char: str) -> int:
    if char == EMOJI_SELECTOR:
        return 1
    if unicodedata.category(char) in ZERO_WIDTH_CATEGORIES:
        return 0
    if unicodedata.east_asian_width(char) in ("W", "F"):
        return 2
    return 1


def shorten(text: str, cells: int) -> str:
    if width(text) <= cells:
        return text
    text = text[: 4 * cells]  # so that a very long text takes no longer
    while text and width(text) >= cells:
        text = text[:-1]
    return text + "…"


def joined(separator: str, *parts: str) -> str:
    """The parts that are not empty."""
    return separator.join(part for part in parts if part)
