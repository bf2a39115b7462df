import subprocess
from pathlib import Path

import pytest

from tests.platforms import needs_sh
from tests.world import limits

GATE = Path(__file__).parents[1] / "examples" / "gate-headless-job.sh"


@needs_sh
@pytest.mark.parametrize(("used", "code"), [(10, 0), (90, 75), (100, 75)])
def test_the_headless_gate(world, used, code):
    world.now = int(subprocess.check_output(["date", "+%s"]))
    world.statusline(limits(used, five_reset=world.now + 9_000))
    ran = subprocess.run([GATE, "20", "Do it"], capture_output=True, text=True)
    assert (ran.returncode, "(Claude Code)" in ran.stdout) == (code, code == 0)
