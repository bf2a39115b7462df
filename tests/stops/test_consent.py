"""A yes covers what was shown, and no more."""

import pytest


def size_for(world, verdict, *args):
    for turns in range(1, 100):
        if world.estimate(turns, *args)["verdict"] == verdict:
            return turns
    raise AssertionError(f"no size gives {verdict}")


def fill(world):
    """Launch until the gate denies."""
    assert any(world.launch(f"t{n}") for n in range(30))


def test_a_yes_to_confirm_is_asked_again_once_it_has_become_refuse(world):
    world.measured(60)
    world.json("work", "--turns", size_for(world, "confirm"))
    world.burn(30)
    world.turn()
    said = world.text("--approve")
    assert "REFUSE" in said
    assert "it is not approved. Show these figures and ask again." in said
    assert world.launch("t1")
    world.json("work", "--turns", size_for(world, "refuse"))
    assert world.json("--approve")["proceed"]


def test_the_second_yes_is_to_the_new_figures(world):
    world.measured(60)
    world.json("work", "--turns", size_for(world, "confirm"))
    world.burn(30)
    world.turn()
    assert [world.json("--approve")["proceed"] for _ in range(2)] == [False, True]


def test_a_yes_to_a_refusal_is_no_yes_to_paying(world):
    world.measured(95)
    assert world.json("work", "--turns", 20)["verdict"] == "refuse"
    world.burn(10)
    world.turn()
    assert not world.json("--approve")["proceed"]


def test_the_margin_of_a_yes_starts_from_the_figure_that_was_shown(world):
    world.points_per_turn = 0.5
    world.measured(seven=86)
    world.json("small", "--turns", 4)
    world.used["seven_day"] += 7
    world.turn()
    assert world.json("--approve")["proceed"]
    assert not world.estimate(4, session="s2")["proceed"]


@pytest.mark.parametrize("agents", [0, 20])
def test_a_yes_to_a_launch_covers_that_launch(world, agents):
    world.points_per_turn = 0.5
    world.measured(30)
    world.json("work", "--turns", 5, "--agents", agents)
    world.burn(62)
    world.work(3)
    fill(world)
    assert world.json("--approve")["approved_launches"] == 1
    assert [world.launch(f"again{n}") is None for n in range(4)] == [True, False, False, False]


def test_it_does_not_cover_a_dearer_model(world):
    world.measured(97)
    assert world.launch("t1", model="sonnet")
    world.json("--approve")
    assert world.launch("t2", model="fable")
    assert world.launch("t3", model="sonnet") is None


def test_a_yes_to_a_refusal_covers_the_agents_that_it_listed(world):
    world.measured(95)
    world.json("big", "--turns", 20, "--agents", 2)
    world.json("--approve")
    assert [world.launch(f"t{n}") is None for n in range(3)] == [True, True, False]


def test_a_long_talk_about_it_is_not_work_and_does_not_shrink_it(world):
    world.measured(60)
    turns = size_for(world, "confirm")
    world.json("work", "--turns", turns)
    for _ in range(4):
        world.turn(last=True, output=10, new=10, read=1_000)
        world.stop()
        world.prompt()
    assert world.json("--approve")["turns"]["declared"] == turns
    world.work(6)
    assert world.json("--done")["actual"]["turns"] == 6


def dialog(world, command="claude-task --approve"):
    return world.hook("PreToolUse", tool_name="Bash", tool_input={"command": command}, tool_use_id="call")


def test_a_yes_to_a_task_does_not_lift_a_reserve_that_an_agent_met_behind_its_dialog(world):
    world.configure("[five_hour]\nreserve = 20\n")
    world.plugin().measured(76)
    world.json("Small", "--turns", 6)
    assert "Small" in dialog(world)["permissionDecisionReason"]
    world.work(5, agent="a1")
    assert "ask" in world.request(agent="a1")
    assert world.json("--approve")["lifted"] == {}
    assert "ask" in world.request(agent="a1")
    assert world.json("--approve")["lifted"]  # typed by the user, now that it has been shown


def test_a_yes_to_denied_launches_is_to_those_in_its_dialog(world):
    world.measured(99)
    assert world.launch("t1", subagent_type="Plan")
    dialog(world)
    assert world.launch("t2", subagent_type="general-purpose")
    assert world.json("--approve")["approved_launches"] == 1
    assert world.launch("t3", subagent_type="general-purpose")


def test_a_dialog_that_was_declined_has_no_say_after_the_next_prompt(world):
    world.measured(90)
    world.json("First", "--turns", 30)
    dialog(world)
    world.prompt()
    world.json("Second", "--turns", 30)
    assert world.json("--approve")["proceed"]


@pytest.mark.parametrize("ending", ["Interrupt", "SessionEnd"])
def test_nor_does_it_take_a_typed_yes_to_a_newer_halt(world, ending):
    world.configure("[five_hour]\nreserve = 20\n")
    world.measured(76).json("Small", "--turns", 6)
    dialog(world)
    world.hook(ending)
    world.work(5, agent="a1")
    world.hook("PostToolBatch", agent_id="a1")
    assert "! claude-task --approve" in world.answered["stopReason"]
    approved = world.json("--approve")
    assert approved["lifted"] and "description" not in approved


def test_a_dialog_outlasts_a_subagents_interruption(world):
    world.measured(80).json("Small", "--turns", 6)
    dialog(world)
    world.hook("Interrupt", agent_id="a1")
    world.json("Big", "--turns", 60)
    assert not world.json("--approve")["proceed"]


def test_a_task_that_the_dialog_did_not_show_is_not_approved(world):
    world.measured(80)
    world.json("Small", "--turns", 6)
    dialog(world)
    world.json("Big", "--turns", 60)
    assert not world.json("--approve")["proceed"]


@pytest.mark.parametrize(
    "command",
    [
        "claude-task Big --turns 60 && claude-task --approve",
        "claude-task --approve --session s2",
        "claude-task --approve --session=s2",
        "CC_SID=s2 claude-task --approve",
        "claude-task --approve; claude-task uninstall --yes",
    ],
)
def test_an_approval_whose_dialog_could_show_another_task_is_denied(world, command):
    world.measured(80)
    world.json("Small", "--turns", 6)
    answer = dialog(world, command)
    assert answer["permissionDecision"] == "deny"
    assert "by itself" in answer["permissionDecisionReason"]
    assert dialog(world, "claude-task status; claude-task --approve")["permissionDecision"] == "ask"


def test_a_yes_does_not_cover_a_limit_that_was_not_in_the_way(world):
    world.plugin().measured(five=72, seven=50)
    world.json("work", "--turns", 6)
    asked = world.relay("called")
    world.used["seven_day"] = 95
    world.statusline(world.reading())
    again = world.answer(asked, "Start")
    assert "7d 95%" in again["ask"]["question"]
    assert "ask" not in world.answer(again, "Start")


def test_a_yes_to_cheap_agents_does_not_cover_far_dearer_ones(world):
    world.measured(95)
    world.json("work", "--turns", 8, "--agent", "Explore:haiku", "--agent", "Explore:haiku")
    world.json("--approve")
    assert world.launch("t1", subagent_type="general-purpose", model="fable")
    assert not world.launch("t2", subagent_type="Explore", model="haiku")


def test_a_launch_that_is_delivered_twice_counts_once_against_those_declared(world):
    world.measured(95)
    world.json("work", "--turns", 8, "--agents", 2)
    world.json("--approve")
    assert [bool(world.launch(call)) for call in "aaaabc"] == [False] * 5 + [True]


def test_a_yes_to_agents_of_no_stated_type_covers_any(world):
    world.measured(95)
    world.json("work", "--turns", 8, "--agents", 1)
    world.json("--approve")
    assert not world.launch("t1", subagent_type="general-purpose", model="fable")


def test_dearer_agents_are_counted_together(world):
    world.measured(99)
    world.json("work", "--turns", 8, *["--agent", "Plan:sonnet"] * 8)
    world.json("--approve")
    denials = [bool(world.launch(f"t{n}", subagent_type="Plan", model="fable")) for n in range(8)]
    assert (denials[0], denials[-1]) == (False, True)


def test_a_declined_dialog_of_launches_does_not_take_the_yes_to_a_later_task(world):
    world.measured(99)
    assert world.launch("t1")
    dialog(world)
    world.json("work", "--turns", 30)
    assert world.json("--approve")["description"] == "work"


def test_a_yes_from_a_terminal_is_not_bound_by_claudes_dialog(world):
    world.measured(80)
    world.json("Small", "--turns", 6)
    dialog(world)
    world.json("Big", "--turns", 60)
    assert world.json("--approve", "--session", "s1", session=None)["proceed"]


@pytest.mark.parametrize(
    "command",
    [
        "# the user's yes\nclaude-task --approve",
        "claude-task --approve # don't wait",
        'git commit -m "$(printf "Fix #12")" && claude-task --approve',
        'echo "$(echo $(date) "a #b")"; claude-task --approve',
        'echo "a \\"b #1\\" c"; claude-task --approve',
        "echo a\\ #1; claude-task --approve",
        "x=`date`\nclaude-task --approve",
        "echo a\\\\\nclaude-task --approve",
        "claude-task \\\n --approve",
        'echo "`date`"; claude-task --approve',
        "echo ${name// #/}; claude-task --approve",
        "echo a#b '# x' \"# y\" \\#; claude-task --approve",
    ],
)
def test_no_comment_quote_or_escape_hides_an_approval(world, command):
    world.measured(80)
    world.json("Small", "--turns", 6)
    assert "Small" in dialog(world, command)["permissionDecisionReason"]


@pytest.mark.parametrize(
    "before",
    [
        'echo "$(echo "Fix #12")";',
        'echo `"; echo "Fix #12"; echo `";',
        "<# a\n # note #>",
        'cd "C:\\work\\"; echo "Fix #12";',
        'echo "a `"b #1`" c";',
        "# it's\n",
        "echo a` #1;",
        "cd C:\\work\\\n",
        "echo a``\n",
        "$done = `\r\n",
        'echo "a``";',
        'echo "5`" disk";',
    ],
)
def test_nor_does_one_in_powershell(world, before):
    world.measured(80)
    world.json("Small", "--turns", 6)
    call = {"command": f"{before} claude-task --approve"}
    answer = world.hook("PreToolUse", tool_name="PowerShell", tool_input=call, tool_use_id="call")
    assert "Small" in answer["permissionDecisionReason"]


def test_claude_cannot_ask_for_a_yes_before_there_is_a_stop_to_show(world):
    world.configure("[five_hour]\nreserve = 10\n")
    world.measured(88)
    answer = dialog(world)
    assert answer["permissionDecision"] == "deny"
    assert "Nothing is waiting" in answer["permissionDecisionReason"]
