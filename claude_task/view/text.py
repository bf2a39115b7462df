"""Words and figures as people read them."""

import os
import time
import unicodedata

from claude_task.errors import UserError
from claude_task.view.catalogue import LANGUAGES, texts_of

DIRECTION_MARKS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_language = 0


def use_language(configured: str) -> str:
    """Choose the language of every later message: the configured one, else the locale's."""
    global _language
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    wanted = configured or locale[:2]
    _language = LANGUAGES.index(wanted) if wanted in LANGUAGES else 0
    return LANGUAGES[_language]


def say(key: str, /, **details: object) -> str:
    """A message from the catalogue, on one line. Details are often users' text, so they are made harmless."""
    texts = texts_of(key)
    return plain(texts[_language if _language < len(texts) else 0].format(**details))


def explain(error: UserError) -> str:
    return say(error.key, **error.details)


def count(key: str, n: float) -> str:
    if n == 1 and key in ("turns", "agents"):
        return say(f"{key}.one")
    return say(key, n=f"{n:,g}")


def plain(text: str) -> str:
    """Control characters as visible escapes, so that they cannot steer a terminal or start a line."""
    if text.isprintable():
        return text
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") or c in DIRECTION_MARKS else c
        for c in text
    )


def width(text: str) -> int:
    """In terminal cells."""
    return sum(map(_cells, text))


def _cells(char: str) -> int:
    if char == "\ufe0f":  # turns the character before it into a wide emoji
        return 1
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1


def shorten(text: str, cells: int) -> str:
    if width(text) <= cells:
        return text
    text = text[: 4 * cells]
    while text and width(text) >= cells:
        text = text[:-1]
    return text + "…"


def dollars(usd: float) -> str:
    return "<$0.01" if 0 < usd < 0.005 else f"${usd:,.2f}"


def figure(window: str, percent: float) -> str:
    """Whole points of the 5-hour window, and tenths of the much larger week."""
    digits = 0 if window == "five_hour" and percent >= 1 else 1
    if round(percent, digits) in (85, 100) and round(percent, digits) > percent + 1e-9:
        return f"{int(percent * 10) / 10:g}"  # never round up onto a threshold
    return f"{round(percent, digits):,g}"


def percent(window: str, value: float) -> str:
    return f"{figure(window, value)}%"


def clock(at: float, now: float) -> str:
    return time.strftime("%H:%M" if abs(at - now) < 20 * 3600 else "%m-%d %H:%M", time.localtime(at))


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600)):
        if seconds >= 2 * length:
            return count(unit, round(seconds / length))
    return count("minutes", max(0, round(seconds / 60)))


def kilo(tokens: float) -> str:
    return f"{tokens / 1000:,.0f}k"
