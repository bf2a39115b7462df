import os
import sys
import time
from pathlib import Path

import pytest
import time_machine
from hypothesis import settings

from tests.world import START, World

SAMPLES = Path(__file__).parent / "samples"
SCRIPTS = Path(sys.executable).parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


def fake_client(root, version="2.1.358"):
    path = root / "bin" / "claude"
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "{version} (Claude Code)"\n' if version else "#!/bin/sh\nexit 127\n")
    path.chmod(0o755)


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test sees the real home, the real Claude Code or its variables."""
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for folder in ("claude", "project/.git"):
        (tmp_path / folder).mkdir(parents=True)
    fake_client(tmp_path)
    variables = {
        "HOME": tmp_path,
        "CLAUDE_CONFIG_DIR": tmp_path / "claude",
        "CLAUDE_TASK_HOME": tmp_path / "state",
        "PATH": os.pathsep.join([str(tmp_path / "bin"), str(SCRIPTS), os.defpath]),
        "LANG": "C.UTF-8",
        "TZ": "UTC",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(tmp_path / "project")
    time.tzset()


@pytest.fixture
def world(tmp_path):
    with time_machine.travel(START, tick=False) as clock:
        yield World(tmp_path, clock)
