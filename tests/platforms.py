"""What differs between systems, and every reason for which a test is skipped on one."""

import ctypes
import os
import shutil
import sys
import time
from functools import partialmethod
from pathlib import Path

import pytest

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.cdll.ntdll, "wine_get_version")
GIT = shutil.which("git")

needs_git = pytest.mark.skipif(not GIT, reason="git is not installed, as under Wine")
needs_fork = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no fork")
needs_forked_workers = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
needs_disk_limits = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no file size limit and no tmpfs")
needs_file_modes = pytest.mark.skipif(IS_WINDOWS, reason="Windows has access lists, not permission bits")
needs_symlinks = pytest.mark.skipif(
    IS_WINDOWS, reason="a link takes a privilege on Windows; Wine 8 makes none"
)
needs_zone_rules = pytest.mark.skipif(IS_WINDOWS, reason="Windows reads no daylight saving rules from TZ")
needs_signals = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no signals and no pty")
needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /proc")
needs_any_bytes_in_names = pytest.mark.skipif(sys.platform != "linux", reason="names are Unicode elsewhere")
needs_sh = pytest.mark.skipif(IS_WINDOWS, reason="the commands in it are for a POSIX shell")
needs_the_clients_shell = pytest.mark.skipif(
    IS_WINE, reason="under Wine 8, Git Bash hangs when it forks, and PowerShell runs no command"
)

# Without these, Windows cannot start a program or load its own libraries. None leads to the user's files.
WINDOWS_NEEDS = ("COMSPEC", "PATHEXT", "PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "WINDIR")
INHERITED = dict(os.environ)

SYSTEM_PATH = os.defpath
if IS_WINDOWS:
    SYSTEM_PATH = os.path.expandvars(r"%SYSTEMROOT%\System32;%SYSTEMROOT%\System32\WindowsPowerShell\v1.0")
if IS_WINDOWS and GIT:
    SYSTEM_PATH += os.pathsep + os.path.dirname(GIT)


def windows_variables(home):
    variables = {
        "USERPROFILE": home,
        "APPDATA": home / "AppData" / "Roaming",
        "LOCALAPPDATA": home / "AppData" / "Local",
        "TEMP": INHERITED["TEMP"],
    }
    # platformdirs asks the system for these folders, and only its own variables overrule the answer.
    variables["WIN_PD_OVERRIDE_APPDATA"] = variables["APPDATA"]
    variables["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = variables["LOCALAPPDATA"]
    for name in WINDOWS_NEEDS:
        variables[name] = INHERITED[name]
    return variables


def use_portable_text_files(monkeypatch):
    """In tests, `Path` writes bare newlines. The product's `open` is left as it is."""
    monkeypatch.setattr(Path, "write_text", partialmethod(Path.write_text, newline="\n"))


def reread_time_zone():
    if IS_WINDOWS:
        ctypes.cdll.ucrtbase._tzset()
    else:
        time.tzset()


def write_program(path, command):
    """`command` must suit both sh and cmd."""
    if IS_WINDOWS:
        path.with_suffix(".cmd").write_text(f"@{command}\n")
    else:
        path.write_text(f"#!/bin/sh\n{command}\n")
        path.chmod(0o755)
