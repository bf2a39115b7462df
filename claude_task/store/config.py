"""Reads config.toml."""

import os
from contextlib import suppress

import msgspec

from claude_task.errors import UserError
from claude_task.model.config import Config
from claude_task.store import files
from claude_task.store.home import Home


class _Checked(msgspec.Struct):
    source: str
    config: Config


def load_config(home: Home) -> Config:
    """Validating costs 100 ms in imports, so the result is kept until the file changes."""
    try:
        source = (files.read(home.config) or b"").decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("error.not_utf8", path=home.config) from None
    if "\0" in source:  # UTF-16 with no BOM
        raise UserError("error.not_utf8", path=home.config)
    if not source:
        return Config()
    cache = os.path.join(home.cache, "config.json")
    checked = files.load(cache, lambda fields: msgspec.convert(fields, _Checked))
    if checked is None or checked.source != source:
        from claude_task.store.config_schema import validate

        checked = _Checked(source, validate(source, home.config))
        with suppress(OSError):
            files.save(cache, msgspec.to_builtins(checked))
    return checked.config
