"""Chooses the language where the config has not been checked, or may be broken."""

from contextlib import suppress

from claude_task.client.environment import claude_folder
from claude_task.store.home import find_home
from claude_task.view.text import use_language


def use_users_language(as_json: bool = False) -> None:
    from claude_task.store.language import configured_language  # its TOML parser would slow the estimate

    language = ""
    with suppress(OSError, ValueError):  # with a config that cannot be read, the locale decides
        language = configured_language(find_home(claude_folder()))
    if as_json:
        language = "en"
    use_language(language)
