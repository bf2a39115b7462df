"""Reads config.toml."""

import os
from contextlib import suppress

import msgspec

from claude_task.errors import UserError
from claude_task.model.config import Config
from claude_task.store import files
from claude_task.store.home import Home
lazy from claude_task.store.config_schema import validate

LAST_GOOD = "good-config.json"


class _Checked(msgspec.Struct):
    source: str
    config: Config


def config_in_force(home: Home) -> tuple[Config, UserError | None]:
    """With what is wrong in the file, if the last good settings have to stand in for it."""
    last_good = files.load(home.file(LAST_GOOD), lambda fields: msgspec.convert(fields, _Checked))
    try:
        return _checked(home, last_good), None
    except UserError as error:
        if last_good is None:
            raise
        return last_good.config, error


def _checked(home: Home, last_good: _Checked | None) -> Config:
    """Validating costs 100 ms in imports, so it is done only when the file has changed."""
    try:
        source = (files.read(home.config) or b"").decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("error.not_utf8", path=home.config) from None
    except OSError as error:
        raise UserError("error.config_unreadable", path=home.config, cause=error.strerror) from None
    if "\0" in source:  # UTF-16 with no BOM
        raise UserError("error.not_utf8", path=home.config)
    if last_good and last_good.source == source:
        return last_good.config
    config = Config()
    if source:
        config = validate(source, home.config)
    if os.path.isdir(home.state):  # a mistake on a new machine creates no folders
        with suppress(OSError):
            files.save(home.file(LAST_GOOD), msgspec.to_builtins(_Checked(source, config)))
    return config
