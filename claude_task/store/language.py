"""The config's language alone, so that a mistake elsewhere in the file is reported in that language."""

import tomllib

from claude_task.store import files
from claude_task.store.home import Home


def configured_language(home: Home) -> str:
    source = (files.read(home.config) or b"").decode("utf-8-sig")
    return str(tomllib.loads(source).get("language", ""))
