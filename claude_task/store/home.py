"""Where our files live."""

import os
import zlib
from typing import NamedTuple

lazy from platformdirs import PlatformDirs

from claude_task.store.files import load, names_in, save
lazy from claude_task.errors import UserError

APP = "claude-task"


class Home(NamedTuple):
    claude: str  # Claude Code's config folder
    state: str
    cache: str
    config: str  # the path of config.toml

    @property
    def installed(self) -> str:
        """Our folder within Claude Code's, for what `install` leaves there."""
        return os.path.join(self.claude, APP)

    def file(self, *parts: str) -> str:
        return os.path.join(self.state, *parts)


def home_in(folder: str, claude: str) -> Home:
    return Home(claude, folder, os.path.join(folder, "cache"), os.path.join(folder, "config.toml"))


def find_home(claude: str) -> Home:
    if folder := os.environ.get("CLAUDE_TASK_HOME"):
        return home_in(os.path.abspath(os.path.expanduser(folder)), claude)
    return _pinned(claude) or _platform_home(claude)


def require_drive(home: Home) -> None:
    """Otherwise a state folder on an unplugged drive would pass for an empty one."""
    drive, _ = os.path.splitdrive(home.state)
    if not os.path.isdir(drive + os.sep):
        raise UserError("error.no_drive", path=home.state)


def other_homes(home: Home) -> list[Home]:
    """The state folders of this user's other config folders."""
    parent = os.path.dirname(home.state)
    homes = []
    if os.path.basename(parent) == APP:
        for name in names_in(parent):
            if name != os.path.basename(home.state):
                homes.append(home._replace(state=os.path.join(parent, name)))
    return homes


def pin_home(claude: str) -> None:
    """Record the folders, so that hooks need no library to find them and agree whatever their environment."""
    save(pin_path(claude), (_pinned(claude) or _platform_home(claude))._asdict())


def pin_path(claude: str) -> str:
    return os.path.join(claude, APP, "folders.json")


def _pinned(claude: str) -> Home | None:
    home = load(pin_path(claude), lambda fields: Home(**fields))
    # A copied config folder is another account, and must not share its origin's data.
    if home and os.path.realpath(home.claude) == os.path.realpath(claude):
        return home._replace(claude=claude)
    return None


def _platform_home(claude: str) -> Home:
    folders = PlatformDirs(APP, appauthor=False)
    real = os.path.realpath(claude)
    account = f"{os.path.basename(real).lstrip('.')}-{zlib.crc32(os.fsencode(real)):08x}"
    return Home(
        claude,
        os.path.join(folders.user_state_dir, account),
        os.path.join(folders.user_cache_dir, account),
        os.path.join(folders.user_config_dir, "config.toml"),
    )
