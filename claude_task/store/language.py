"""The config's language alone, so that a mistake elsewhere in the file is reported in that language."""

import tomllib

from claude_task.store import files
from claude_task.store.home import Home


def configured_language(home: Home) -> str:
    """Empty if there is none, or the file cannot be read."""
    try:
        source = (files.read(home.config) or b"").decode("utf-8-sig")
        language = tomllib.loads(source).get("language")
    except (OSError, ValueError):
        return ""
    if language in ("en", "ja"):
        return str(language)
    return ""
