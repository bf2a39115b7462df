"""The summary's file. It is written under the lock, and read without."""

import os
import zlib
from typing import Any

from claude_task.model.limits.rules import Rules, Setting
from claude_task.model.summary import Banner, Rates, Summary
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home
from claude_task.store.sessions import levels_from
lazy from claude_task.model.limits.basis import Basis
lazy from claude_task.model.stop import Grant, stop_from

FILE = "summary.json"
UNREADABLE = b"?"  # no valid config reads so


def load_summary(home: Home) -> Summary:
    return files.load(home.file(FILE), _summary, "summary") or Summary()


def save_summary(home: Home, summary: Summary) -> None:
    files.save(home.file(FILE), summary._asdict())


def config_checksum(home: Home) -> int:
    return zlib.crc32(_config_as_saved(home))


def mentions_a_budget(home: Home) -> bool:
    """Outside a comment, in a config that cannot be read. UTF-16 has a zero beside each letter."""
    lines = _config_as_saved(home).replace(b"\0", b"").lower().splitlines()
    settings = [line.partition(b"#")[0].strip() for line in lines]
    return any(b"budg" in line or line.startswith((b"day", b"week", b"month")) for line in settings)


def bell_path(home: Home) -> str:
    """The plugin can watch this file with no process, and asks again when it changes."""
    return home.file("bell")


def last_ring(home: Home) -> str:
    return (files.read(bell_path(home)) or b"").decode(errors="replace")


def ring_bell(home: Home) -> None:
    files.replace(bell_path(home), os.urandom(8).hex().encode())


def _config_as_saved(home: Home) -> bytes:
    try:
        return files.read(home.config) or b""
    except OSError:  # a mistake like any other, so the last good settings must hold
        return UNREADABLE


def _banner(values: list[Any]) -> Banner:
    banner = Banner(*values)
    return banner._replace(readings=levels_from(banner.readings))


def _summary(fields: Fields) -> Summary:
    stored = Summary(**fields)
    settings, grants = fields["rules"]
    rules = Rules(
        {name: Setting(*setting) for name, setting in settings.items()}, [Grant(*g) for g in grants]
    )
    return stored._replace(
        rules=rules,
        accounts={purse: Rates(*rates) for purse, rates in fields["accounts"].items()},
        bases={purse: Basis(*basis) for purse, basis in fields["bases"].items()},
        banners={session: _banner(banner) for session, banner in fields["banners"].items()},
        parked={session: list(map(_banner, banners)) for session, banners in fields["parked"].items()},
        stops=[stop_from(stop) for stop in fields["stops"]],
    )
