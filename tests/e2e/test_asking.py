"""The question, the wait and the recheck, as a user meets them."""

import json
import re
import shutil
import time

import pytest

from claude_task.client.settings.files import PLUGIN
from claude_task.store.heard import heard_sessions
from claude_task.store.home import home_in
from claude_task.store.sessions import load_snapshot, save_snapshot
from tests.e2e.mock_api import bash, say
from tests.e2e.test_client import WARM_UP, warm_up

ESTIMATE = bash('claude-task "Port the importer" 30 --turns 12')
APPROVE = bash("claude-task --approve")
WAIT = bash("claude-task --wait")
CALL_IT_OFF = "To call it off: ! claude-task --cancel"
NEARLY = 76  # where that estimate is a `confirm`


def asked(installed, *then, five=NEARLY):
    client = installed(warm=WARM_UP, go=[ESTIMATE, *then])
    warm_up(client, five=five)
    client.send("@@go")
    client.wait_for_question()
    print(client.screen())
    return client


def move_the_reset(client, seconds):
    """It takes a response to bring the news, and an estimate in that same response could come before it."""
    client.mock.reset_in(seconds)
    client.send("hello again")
    resets_at = client.mock.resets["5h"]
    client.wait(lambda: client.ask("status")["windows"]["five_hour"]["resets_at"] == resets_at, "the reset")


def parked(installed, seconds):
    """A refused task parks itself, since the reset is so near."""
    client = installed(warm=WARM_UP, go=[ESTIMATE, say("PARKED"), say("WOKEN")])
    warm_up(client, five=97)
    move_the_reset(client, seconds)
    client.send("@@go")
    client.wait_for("PARKED")
    assert "It is parked, and starts by itself at" in client.mock.sent("go[1]")
    return client


def add_settings(client, **more):
    path = client.config / "settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | more))


def edit_plugin(client, name, old, new):
    edit(client.config / PLUGIN / "hooks" / name, old, new)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def wake_ups(client):
    return [label for label, body in client.mock.requests if "the wait is over" in str(body["messages"][-2:])]


def test_one_key_starts_the_work_with_no_extra_turn(installed):
    client = asked(installed, say("STARTED"))
    screen = client.screen()
    assert re.search(
        r"Port the importer: about \d+ points\. .*\d in 10 that it ends before the limit", screen
    )
    assert re.search(r"5h 77% → \d\d% \(bad \d\d%\), resets \d\d:\d\d · 7d", screen)
    start, wait, part, decline = client.choices()
    assert re.fullmatch(r"Start, and don't ask again until .*\d\d:\d\d \(recommended\)", start)
    assert re.fullmatch(r"Wait until .*\d\d:\d\d", wait)
    assert re.fullmatch(r"Do a first part: \d+ turns", part)
    assert decline == "Don't start"
    client.choose("1")
    client.wait_for("STARTED")
    assert "said yes. Go ahead" in client.mock.sent("go[1]")
    assert [label for label in client.mock.labels() if "go" in label] == ["go[0]", "go[1]"]
    client.wait_for("▶ Port the importer")


def test_a_refusal_asks_too_and_a_yes_starts_it(installed):
    client = asked(installed, say("STARTED"), five=97)
    start, wait, *_, decline = client.choices()
    assert (start, decline) == ("Start", "Don't start")
    assert re.fullmatch(r"Wait until .*\d\d:\d\d \(recommended\)", wait)
    assert "go[1]" not in client.mock.labels()
    client.choose("1")
    client.wait_for("STARTED")
    assert all(words in client.mock.sent("go[1]") for words in ("REFUSE", "said yes. Go ahead"))
    client.wait_for("▶ Port the importer")


def test_the_third_key_starts_a_first_part(installed):
    client = asked(installed, say("STARTED"))
    turns = int(re.fullmatch(r"Do a first part: (\d+) turns", client.choices()[2])[1])
    assert 0 < turns < 12
    client.choose("3")
    client.wait_for("STARTED")
    assert f"a smaller task, which is approved: {turns} turns" in client.mock.sent("go[1]")
    client.wait_for("▶ Port the importer")
    client.run("claude-task", "--done")
    assert [task["estimate"]["turns"] for task in client.ask("history")["tasks"]] == [turns]


def test_the_clients_own_time_out_is_no_answer(installed):
    client = installed(warm=WARM_UP, go=[ESTIMATE, say("STARTED")])
    add_settings(client, askUserQuestionTimeout="60s")  # its shortest
    warm_up(client, five=NEARLY)
    client.send("@@go")
    client.wait_for_question()
    time.sleep(70)
    assert "go[1]" not in client.mock.labels()
    client.wait_for_question()
    client.choose("1")
    client.wait_for("STARTED")
    assert "said yes" in client.mock.sent("go[1]")


def test_dont_ask_again_covers_a_later_and_larger_confirm(installed):
    client = asked(installed, *[bash("true")] * 16, ESTIMATE, say("SECOND"), five=71)
    assert "don't ask again" in client.choices()[0]
    client.choose("1")
    client.wait_for("SECOND")
    assert "CONFIRM" in client.mock.sent("go[18]")
    assert "approved this: go ahead" in client.mock.sent("go[18]")


@pytest.mark.parametrize(
    ("keys", "told", "stays_open"),
    [
        (["4"], "said not to start", False),
        (["Escape"], "closed the question without a yes", True),
        (["5", "only the parser", "Enter"], "the user wrote: only the parser", True),
    ],
    ids=["decline", "escape", "typed"],
)
def test_the_other_answers_start_nothing(installed, keys, told, stays_open):
    client = asked(installed, say("NOTED"))
    time.sleep(1.5)  # a dialog ignores keys at first
    for key in keys:
        client.keys(key)
        time.sleep(0.5)
    client.wait_for("NOTED")
    assert told in client.mock.sent("go[1]")
    assert bool(client.ask("status")["tasks"]) == stays_open
    assert "▶" not in client.screen()


def test_with_no_plugin_the_permission_dialog_has_the_figures(installed):
    client = installed(warm=WARM_UP, go=[ESTIMATE, APPROVE, say("STARTED")])
    shutil.rmtree(client.config / "skills")
    warm_up(client, five=NEARLY)
    client.send("@@go")
    client.wait_for("Do you want to proceed?")
    print(screen := client.screen())
    assert "Port the importer: about" in screen
    assert "5h 77% →" in screen
    client.say_yes()
    client.wait_for("STARTED")
    assert "approved this: go ahead" in client.mock.sent("go[2]")


def test_in_bypass_permissions_it_still_asks(installed):
    client = installed(warm=WARM_UP, go=[ESTIMATE, say("STARTED")])
    add_settings(client, skipDangerousModePermissionPrompt=True)
    client.env["IS_SANDBOX"] = "1"  # the client refuses this mode to root otherwise
    warm_up(client, five=NEARLY, mode="bypassPermissions")
    client.send("@@go")
    client.wait_for_question()
    client.choose("1")
    client.wait_for("STARTED")
    assert "said yes" in client.mock.sent("go[1]")


def test_in_dont_ask_the_user_is_told_what_to_type_and_it_works(installed):
    client = installed(warm=WARM_UP, go=[ESTIMATE, APPROVE, say("STOPPED")])
    warm_up(client, five=NEARLY, mode="dontAsk")
    client.send("@@go")
    client.wait_for("STOPPED")
    print(client.screen())
    assert "typing `! claude-task --approve`" in client.mock.sent("go[1]")
    assert "To say yes, type: ! claude-task --approve" in client.screen()
    assert "▶" not in client.screen()
    client.keys("!")
    client.send("claude-task --approve")
    client.wait_for("approved this: go ahead")


def test_a_task_that_the_user_parks_outlives_a_prompt_and_ends_in_the_way_that_it_says(installed):
    client = asked(installed, say("PARKED"))
    client.mock.scripts["note"] = [say("NOTED")]
    client.choose("2")
    client.wait_for("PARKED")
    client.wait_for("⏸ until")
    client.wait_for(CALL_IT_OFF)
    client.wait_for_quiet()

    client.send("something else @@note")
    client.wait_for("NOTED")
    client.wait_for_quiet()
    assert "⏸ until" in client.screen()
    assert client.screen().count(CALL_IT_OFF) == 1

    client.keys("!")
    client.send("claude-task --cancel")
    client.wait_until_gone("⏸ until")
    client.wait_until_gone(CALL_IT_OFF)
    assert (client.ask("status")["tasks"], wake_ups(client)) == ([], [])


@pytest.mark.parametrize("way_out", ["cancel", "clear"])
def test_a_parked_task_does_not_start_once_it_is_cancelled_or_its_conversation_is_cleared(installed, way_out):
    client = parked(installed, seconds=20)
    resets_at = client.mock.resets["5h"]
    if way_out == "cancel":
        client.run("claude-task", "--cancel")
    else:
        client.send("/clear")
        client.wait_for("claude --resume")
    assert time.time() < resets_at
    time.sleep(resets_at + 8 - time.time())
    assert wake_ups(client) == []


def test_a_parked_task_starts_by_itself_once_after_the_reset(installed):
    client = parked(installed, seconds=25)
    client.wait_for("WOKEN")
    print(client.screen())
    assert 0 <= time.time() - (client.mock.resets["5h"] - 18_000) < 60
    assert "fits. Start it now." in client.mock.sent("go[2]")
    client.wait_for("▶ Port the importer")
    client.wait_for_quiet()
    assert (wake_ups(client), client.mock.rejected) == (["go[2]"], 0)


def test_three_parked_sessions_do_not_overfill_the_new_window(installed):
    large = bash('claude-task "Large" 60 --turns 110')
    client = installed(
        warm=WARM_UP, **{f"s{n}": [large, WAIT, say("PARKED"), bash("true", delay=20)] for n in range(3)}
    )
    warm_up(client, five=90)
    terminals = [client.terminal]
    for _ in range(2):
        client.start()
        terminals.append(client.terminal)
    move_the_reset(client, 45)
    for n, client.terminal in enumerate(terminals):
        client.send(f"@@s{n}")
        client.wait(lambda: client.choices() or "PARKED" in client.screen(), "waiting for the verdict")
        if client.choices():
            client.choose("2")
        client.wait_for("PARKED")
    client.wait(lambda: len(wake_ups(client)) == 3, "waiting for all three")
    assert wake_ups(client)[0] == "s0[3]"
    told = [client.mock.sent(f"s{n}[3]") for n in range(3)]
    assert "fits. Start it now" in told[0]
    assert "Do not start" in told[2]


def test_a_question_that_nobody_answers_is_withdrawn_at_the_reset_and_the_work_starts(installed):
    client = installed(warm=WARM_UP, go=[ESTIMATE, say("STARTED")])
    # A reset under ten minutes away needs no question. This lets the estimate take a nearer one for far.
    (shim := client.config.parent / "shim").mkdir()
    (shim / "sitecustomize.py").write_text(
        "from claude_task.model.decision import verdict\n"
        "verdict.RETRY_SECONDS = verdict.RESET_SOON_BELOW = 0\n"
    )
    client.env["PYTHONPATH"] = str(shim)
    edit_plugin(client, "relay.js", '"-E", ', "")
    warm_up(client, five=85)
    move_the_reset(client, 25)
    client.send("@@go")
    client.wait(lambda: client.choices() or "go[1]" in client.mock.labels(), "the question")
    assert "With no answer, it starts at" in client.screen(), client.mock.sent("go[1]")
    client.wait_for("STARTED")
    print(client.screen())
    assert not client.choices()
    assert "nobody answered, the limit has reset" in client.mock.sent("go[1]")
    assert 0 <= time.time() - (client.mock.resets["5h"] - 18_000) < 60


def test_overruns_and_unestimated_work_are_judged_again(installed):
    turns = [bash("true", delay=0.4)] * 36
    client = installed(
        warm=WARM_UP,
        go=[bash('claude-task "Quick fix" --turns 8'), *turns, bash("claude-task --done"), say("OVER")],
        more=[*turns[:12], say("ENOUGH")],
    )
    warm_up(client, five=60)
    client.send("@@go")
    client.wait(lambda: "go[2]" in client.mock.labels(), "waiting for the work")
    client.mock.used["5h"] = 82
    client.wait_for("claude-task: the task is past its bad case")
    client.wait_for("OVER")
    assert sum("passed its bad case" in client.mock.sent(f"go[{n}]") for n in range(38)) == 1
    client.mock.used["5h"] = 90
    client.send("@@more")
    client.wait_for("ENOUGH")
    assert "turns with no estimate" in client.mock.sent("more[8]")


def test_a_cold_prompt_asks_first(installed):
    client = installed(warm=WARM_UP, go=[say("SENT")])
    client.env["CLAUDE_TASK_HOME"] = str(state := client.config.parent / "state")
    warm_up(client)
    client.mock.context = 300_000
    client.send("hello again")
    client.wait(lambda: client.ask("status")["windows"]["five_hour"]["reading"] > 20.5, "waiting for a reply")
    client.quit()
    home = home_in(str(state), str(client.config))
    for session in heard_sessions(home):  # in place of an hour's wait
        snapshot = load_snapshot(home, session)
        save_snapshot(home, snapshot._replace(cache_expires_at=time.time() - 1))
    client.start("--continue")
    client.send("@@go")
    client.wait_for("Send it?")
    print(client.screen())
    assert re.search(
        r"about \d\d points of 5h.*/clear would save about \d\d points", client.screen(), re.DOTALL
    )
    client.choose("2")
    client.wait_for("not sent")
    assert "go[0]" not in client.mock.labels()
    client.wait(lambda: "❯ @@go" in client.screen().replace("\xa0", " "), "the prompt back in its box")
    client.keys("Enter")
    client.wait_for("SENT")


@pytest.mark.parametrize("broken", ["python", "plugin"])
def test_when_we_are_broken_claude_code_carries_on(installed, broken):
    client = installed(go=[bash("claude-task x 5 || true"), bash("true"), say("OVER")])
    if broken == "plugin":
        edit_plugin(client, "relay.js", "const reply = await call(", "const reply = await nope.call(")
        edit_plugin(client, "register.js", "const result = await next(event);", "null.x;")
        edit_plugin(client, "checkpoint.js", "let resent;", "null.x;")
    else:
        for name in ("relay.js", "register.js"):
            edit_plugin(client, name, "claude_task_", "gone_claude_task_")
        edit(client.config / "settings.json", "claude_task_", "gone_claude_task_")
    client.start()
    client.send("@@go")
    client.wait_for("OVER")
    assert "hook error" not in client.screen().lower()
    client.wait_for_quiet()
    assert client.mock.labels() == ["go[0]", "go[1]", "go[2]"]
