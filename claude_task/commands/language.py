"""Chooses the language where the config has not been checked, or may be broken."""

from contextlib import suppress
lazy import tomllib

from claude_task.client.environment import claude_folder
from claude_task.store import files
from claude_task.store.home import find_home
from claude_task.view.language import use_language


def use_users_language(as_json: bool = False) -> None:
    language = ""
    with suppress(OSError, ValueError, RecursionError):  # with a broken config, the locale decides
        source = files.read(find_home(claude_folder()).config) or b""
        language = str(tomllib.loads(source.decode("utf-8-sig").lower()).get("language", ""))
    use_language("en" if as_json else language)
