import json
import re
import shutil
from pathlib import Path

import pytest

from tests.e2e.mock_api import TURN_USD, bash, launch, say

# Enough work to move both meters by two points, so that both rates are measured.
WARM_UP = [*[bash("true")] * 49, say("WARM")]


def warm_up(client, five=None, seven=None, mode="default"):
    client.start(mode=mode)
    client.send("@@warm")
    client.wait_for("WARM")
    client.wait_for("5h 20%")
    client.mock.used |= {name: used for name, used in (("5h", five), ("7d", seven)) if used}
    client.send("hello")
    client.wait_for("● ok")
    client.wait_for(f"5h {five or 20}.4%")


def test_the_main_job(installed):
    estimate = bash('claude-task "Fix the parser" 20 --turns 12')
    client = installed(
        warm=WARM_UP,
        go=[estimate, bash("true"), bash("true"), say("PAUSED")],
        end=[bash("claude-task --done"), say("OVER")],
    )
    warm_up(client)
    assert "Read first, then estimate" in client.mock.sent("warm[0]")
    client.send("@@go")
    client.wait_for("PAUSED")
    assert re.search(r"expect  \$0\.\d\d → 5h \+\d%.*OK It fits\. Go ahead\.", client.mock.sent("go[1]"))
    client.wait_for("▶ Fix the parser ~20m [5h+")
    client.wait_for("· 5h 22% (")
    assert re.search(r"THEIR-LINE\n *project · Sonnet 5.6 · 5h 22% \(\+1\.\d\) ↻", client.screen())
    client.send("@@end")
    client.wait_for("OVER")
    assert re.search(r"actual    \$0\.0[68] / 5h \+", client.mock.sent("end[1]"))
    assert client.ask("doctor")["ok"]
    client.quit()
    [task] = client.ask("history")["tasks"]
    assert (task["actual"]["turns"], task["actual"]["usd"]) == (4, pytest.approx(4 * TURN_USD))


def test_the_first_turn_of_a_session_waits_for_its_reading(installed):
    def link_their_memory(client):
        (target := client.project.parent / "home" / "dotfiles.md").write_text("Be brief.\n")
        (client.config / "CLAUDE.md").symlink_to(target)

    client = installed(
        link_their_memory, go=[bash('claude-task "Fix the parser" 20 --turns 12'), say("OVER")]
    )
    client.mock.used["5h"] = 88
    client.start()
    client.send("@@go")
    client.wait_for_question()
    client.choose("1")
    client.wait_for("OVER")
    assert "Read first, then estimate" in client.mock.sent("go[0]")
    assert "CONFIRM 5h ends above 85%" in client.mock.sent("go[1]")


def test_a_notice_reaches_the_model_before_the_limit(installed):
    client = installed(go=[*[bash("true", delay=0.5)] * 14, say("OVER")])
    client.mock.used["5h"], client.mock.points = 55, 3
    client.start()
    client.send("@@go")
    client.wait_for("OVER")
    [turn] = [n for n in range(15) if "claude-task: the 5h usage limit" in client.mock.sent(f"go[{n}]")]
    assert 3 <= turn <= 12  # the fifteenth response fills the meter


def test_a_denied_launch_passes_after_approval(installed):
    script = [launch("@@sub"), bash("claude-task --approve"), launch("@@sub"), say("LAUNCHED")]
    client = installed(warm=WARM_UP, go=script, sub=[say("report")])
    warm_up(client, five=93)
    client.send("@@go")
    client.say_yes()
    assert "claude-task denied this launch" in client.mock.sent("go[1]")
    client.wait_for("LAUNCHED")
    assert "Approved 1 agent" in client.mock.sent("go[2]")
    assert "denied" not in client.mock.sent("go[3]")
    client.wait(lambda: "sub[0]" in dict(client.mock.requests), "waiting for the agent")


def test_background_agents_and_a_question_settle_once_with_all_their_cost(installed):
    client = installed(
        go=[
            bash('claude-task "Audit" 10 --turns 6 --agents 2'),
            launch("@@slow", "@@meddler"),
            say("Which module first?"),
        ],
        answer=[say("NOTED")],
        slow=[bash("true", delay=4), bash("true", delay=4), say("report")],
        meddler=[bash("claude-task --done", delay=1), say("report")],
    )
    client.start()
    client.send("@@go")
    client.wait_for("Which module first?")
    client.send("the parser @@answer")
    client.wait(lambda: "slow[2]" in dict(client.mock.requests), "waiting for the agents")
    client.wait(lambda: client.ask("status")["tasks"][0]["paused"] == "stop", "waiting for the reports")
    assert "claude-task is for the main agent" in client.mock.sent("meddler[1]")
    client.quit()
    [task] = client.ask("history")["tasks"]
    billed = [label for label, _ in client.mock.requests if label not in ("side", "go[0]")]
    assert (task["actual"]["agents"], task["actual"]["turns"]) == (2, len(billed) - 5)
    assert task["actual"]["usd"] == pytest.approx(len(billed) * TURN_USD)


def test_ten_small_tasks_at_86_percent_of_the_week_ask_once(installed):
    small = [bash('claude-task "Small" 5 --turns 5'), bash("true"), bash("claude-task --done")]
    client = installed(warm=WARM_UP, go=[*small * 10, say("OVER")])
    warm_up(client, seven=86)
    client.send("@@go")
    client.wait_for_question()
    client.choose("1")
    client.wait_for("OVER")
    verdicts = [said for n in range(31) if "CONFIRM 7d" in (said := client.mock.sent(f"go[{n}]"))]
    assert ["needs the user's yes" in said for said in verdicts] == [True] + [False] * 9
    assert all("go ahead" in said for said in verdicts[1:])


def test_a_verdict_with_percentages_under_dash_p(installed):
    client = installed(warm=WARM_UP, go=[bash('claude-task "Nightly job" --turns 12'), say("OVER")])
    client.headless("@@warm")
    client.headless("@@go")
    assert re.search(r"5h \+\d% / 7d \+0\.\d%.*now     5h 2\d%.*OK It fits", client.mock.sent("go[1]"))


def test_the_first_turn_under_dash_p_gets_a_reading(installed):
    client = installed(go=[bash('claude-task "Nightly job" --turns 12'), say("OVER")])
    client.mock.used["7d"] = 88
    client.headless("@@go")
    assert "CONFIRM 7d ends above 85%. Nobody is attending: go ahead." in client.mock.sent("go[1]")


def test_the_example_agents_load_and_run_on_the_models_that_we_price(installed):
    models = {
        "architect": "fable",
        "advisor": "fable",
        "reviewer": "opus",
        "implementer": "sonnet",
        "Explore": "haiku",
    }
    scripts = {kind: [say("report")] for kind in models}
    client = installed(go=[*(launch(f"@@{kind}", kind=kind) for kind in models), say("OVER")], **scripts)
    shutil.copytree(Path(__file__).parents[2] / "examples" / "agents", client.config / "agents")
    client.headless("@@go", "--model", "opus")
    requests, priced = dict(client.mock.requests), client.ask("doctor")["agents"]
    for kind, family in models.items():
        request = requests[f"{kind}[0]"]
        assert request["model"] == priced[kind]["model"]
        assert family in request["model"]
        assert bool({"Edit", "Write", "Bash"} & {tool["name"] for tool in request["tools"]}) == (
            kind == "implementer"
        )


def test_doctor_knows_which_models_ignore_effort(installed):
    models = {
        "h45": "claude-haiku-4-5",
        "h55": "haiku",
        "s45": "claude-sonnet-4-5",
        "s46": "claude-sonnet-4-6",
    }
    client = installed(
        go=[*(launch(f"@@{kind}", kind=kind) for kind in models), say("OVER")], **dict.fromkeys(models, ())
    )
    (client.config / "agents").mkdir()
    for kind, model in models.items():
        (client.config / "agents" / f"{kind}.md").write_text(
            f"---\nname: {kind}\ndescription: x\nmodel: {model}\neffort: low\n---\nx"
        )
    client.headless("@@go")
    requests, found = dict(client.mock.requests), json.dumps(client.ask("doctor")["checks"])
    ignored = {kind for kind in models if "effort" not in requests[f"{kind}[0]"].get("output_config", {})}
    assert ignored == {kind for kind in models if f"{kind} sets `effort`" in found} != set()


def test_only_the_real_install_command_asks(installed):
    commands = [
        'claude-task "install deps" 5',
        'claude-task "uninstall it" 5',
        "claude-task uninstall --dry-run",
    ]
    client = installed(go=[*map(bash, commands), say("OVER")])
    client.start()
    client.send("@@go")
    client.wait_for("Do you want to proceed?")
    assert "Rule Bash(claude-task uninstall -*)" in client.screen()


def test_the_gate_holds_subagents_to_max_agents_until_a_yes(installed):
    script = [launch(*["@@sub"] * 5), bash("claude-task --approve"), launch("@@sub"), say("LAUNCHED")]
    client = installed(go=script, sub=[say("report", delay=30)])
    assert "MAX_CONCURRENT_SUBAGENTS" not in (client.config / "settings.json").read_text()
    client.start()
    client.send("@@go")
    client.wait_for("Do you want to proceed?")
    assert client.mock.sent("go[1]").count("one more passes max_agents") == 1
    client.wait(lambda: client.mock.labels().count("sub[0]") == 4, "waiting for four agents")
    client.say_yes()
    client.wait_for("LAUNCHED")
    client.wait(lambda: client.mock.labels().count("sub[0]") == 5, "waiting for the fifth")
