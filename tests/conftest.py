import os
import sys
from pathlib import Path

import pytest
import time_machine
from hypothesis import settings

from tests.platforms import (
    IS_WINDOWS,
    SYSTEM_PATH,
    reread_time_zone,
    use_portable_text_files,
    windows_variables,
    write_program,
)
from tests.world import START, World

SAMPLES = Path(__file__).parent / "samples"
SCRIPTS = Path(sys.executable).parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


def fake_client(root, version="2.1.358"):
    command = "exit 127"
    if version:
        command = f'echo "{version} (Claude Code)"'
    write_program(root / "bin" / "claude", command)


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test sees the real home, the real Claude Code or its variables."""
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for folder in ("bin", "claude", "project/.git"):
        (tmp_path / folder).mkdir(parents=True)
    fake_client(tmp_path)
    variables = {
        "HOME": tmp_path,
        "CLAUDE_CONFIG_DIR": tmp_path / "claude",
        "CLAUDE_TASK_HOME": tmp_path / "state",
        "PATH": os.pathsep.join([str(tmp_path / "bin"), str(SCRIPTS), SYSTEM_PATH]),
        "LANG": "C.UTF-8",
        "TZ": "UTC",
    }
    if IS_WINDOWS:
        variables |= windows_variables(tmp_path)
        use_portable_text_files(monkeypatch)
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(tmp_path / "project")
    reread_time_zone()


@pytest.fixture
def world(tmp_path):
    with time_machine.travel(START, tick=False) as clock:
        yield World(tmp_path, clock)
