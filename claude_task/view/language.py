"""Which language messages are in."""

import os
import sys
lazy import ctypes
lazy import locale

LANGUAGES = ("en", "ja")
_language = LANGUAGES[0]


def use_language(configured: str) -> str:
    """Choose the language of every later message: the configured one, else the locale's."""
    global _language
    _language = configured
    if _language not in LANGUAGES:
        _language = _locale()[:2]
    if _language not in LANGUAGES:
        _language = LANGUAGES[0]
    return _language


def language_in_use() -> str:
    return _language


def _locale() -> str:
    for variable in ("LC_ALL", "LC_MESSAGES", "LANG"):
        if os.environ.get(variable):
            return os.environ[variable]
    if sys.platform == "win32":
        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""
