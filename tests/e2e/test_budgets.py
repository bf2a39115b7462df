"""Budgets and reserves, on the real client."""

import json
import shutil

from tests.e2e.mock_api import bash, launch, say
from tests.e2e.test_client import WARM_UP, warm_up
from tests.world import TURN_USD  # on a key, the client runs Opus

KEY = "made-up-placeholder-key"
QUESTION = "Go on now?"
HALTED = "claude-task halted the work"
GO_ON, WAIT, STOP = "1", "2", "3"
TURNS = [bash("true", delay=0.3)] * 40


def configure(client, settings):
    state = client.config.parent / "state"
    state.mkdir(exist_ok=True)
    (state / "config.toml").write_text(settings)
    client.env["CLAUDE_TASK_HOME"] = str(state)


def on_a_key(client):
    configure(client, f"[budget]\nday = {10 * TURN_USD}")
    del client.env["CLAUDE_CODE_OAUTH_TOKEN"]
    client.env["ANTHROPIC_API_KEY"] = KEY
    client.mock.has_a_plan = False
    onboarded = json.loads((client.config / ".claude.json").read_text())
    onboarded["customApiKeyResponses"] = {"approved": [KEY[-20:]], "rejected": []}
    (client.config / ".claude.json").write_text(json.dumps(onboarded))


def test_work_asks_at_the_budget_and_after_a_stop_the_next_prompt_asks_again(installed):
    client = installed(on_a_key, go=TURNS, more=[say("WENT ON")])
    client.start()
    client.send("@@go")
    client.wait_for(QUESTION)
    assert "of $0.40" in client.screen()
    assert "With no answer" not in client.screen()
    client.choose(STOP)
    client.wait_for(HALTED)
    client.wait_for("/$0.40")
    assert 10 <= len(client.mock.labels()) <= 11

    client.send("@@more")
    client.wait_for(QUESTION)
    assert "more[0]" not in client.mock.labels()
    client.choose(GO_ON)
    client.wait_for("WENT ON")


def test_with_no_plugin_work_halts_at_the_budget_and_goes_on_after_a_yes(installed):
    client = installed(on_a_key, go=TURNS, more=[say("WENT ON")])
    shutil.rmtree(client.config / "skills")
    client.start()
    client.send("@@go")
    client.wait_for(HALTED)
    client.wait_for("/$0.40")
    assert 10 <= len(client.mock.labels()) <= 11

    client.send("@@more")
    client.wait_for("Operation stopped by hook: claude-task halted")
    assert "more[0]" not in client.mock.labels()
    client.keys("C-u")
    client.keys("!")
    client.send("claude-task --approve")
    client.wait_for("work may go on until")
    client.send("@@more")
    client.wait_for("WENT ON")


def test_running_subagents_halt_within_a_turn_each(installed):
    client = installed(on_a_key, go=[launch("@@sub", "@@sub", "@@sub"), say("LAUNCHED")], sub=TURNS)
    configure(client, "[budget]\nday = 100")  # so that the gate lets them start
    client.start()
    client.send("@@go")
    client.wait_for("LAUNCHED")
    configure(client, f"[budget]\nday = {60 * TURN_USD}")
    client.ask("status")
    client.wait_for(QUESTION)
    client.choose(STOP)
    client.wait_for(HALTED)
    client.wait_for_quiet()
    assert QUESTION not in client.screen()
    assert 60 <= len(client.mock.labels()) <= 60 + 2 * 3


def test_a_headless_run_is_halted_and_the_next_sends_nothing(installed):
    client = installed(on_a_key, go=TURNS)
    client.headless("@@go")
    sent = len(client.mock.labels())
    assert 10 <= sent <= 11
    assert HALTED in client.headless("@@go")
    assert len(client.mock.labels()) == sent


def test_a_reserve_holds(installed):
    client = installed(lambda client: configure(client, "[five_hour]\nreserve = 20"), warm=WARM_UP, go=TURNS)
    warm_up(client, five=74)
    client.send("@@go")
    client.wait_for(QUESTION)
    assert "your reserve begins at 80%" in client.screen()
    assert "With no answer, it goes on at" in client.screen()
    client.choose(STOP)
    client.wait_for(HALTED)
    assert "your reserve begins at 80%" in client.screen()
    assert 80 <= client.mock.used["5h"] < 81.5
