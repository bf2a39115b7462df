def test_ten_small_tasks_in_a_nearly_full_week_ask_once(world):
    world.points_per_turn = 0.5
    world.measured(seven=86)
    asked = 0
    for n in range(10):
        session = f"s{n % 3}"
        if not world.json("small", "--turns", 4, session=session)["proceed"]:
            asked += 1
            assert world.json("--approve", session=session)["proceed"]
        world.work(4, session=session)
        world.json("--done", session=session)
    assert asked == 1
    world.used["seven_day"] += 5
    world.turn()
    assert not world.estimate(4)["proceed"]


def test_an_approved_refusal_holds_for_that_task_only(world):
    world.measured(95)
    world.json("big", "--turns", 20, "--agents", 1)
    assert "REFUSE 5h would reach 100%. The user has approved this: go ahead." in world.text("--approve")
    assert world.launch("t1") is None
    world.json("--done")
    assert not world.json("next", "--turns", 20)["proceed"]
    assert world.launch("t2")


def test_approval_estimates_afresh_and_names_extra_usage(world):
    world.measured(80)
    world.json("work", "--turns", 3)
    world.burn(50)
    world.work(2)
    assert "5h is full; more work is paid extra usage." in world.text("--approve")


def test_the_turns_spent_asking_are_not_the_tasks(world):
    world.measured(70)
    world.json("work", "--turns", 6)
    world.work(2)
    world.json("--approve")
    world.work(6)
    assert world.json("--done")["actual"]["turns"] == 6


def test_there_must_be_something_to_approve(world):
    world.task(5, 5)
    result = world.run("--approve")
    assert (result.code, "Nothing is waiting" in result.err) == (1, True)


def test_with_nobody_attending_confirm_goes_ahead(world, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    world.measured(seven=86)
    assert world.estimate(5)["override"] == "unattended"


def test_an_approval_in_mid_task_prices_only_the_turns_that_are_left(world):
    world.points_per_turn = 0.3
    world.measured()
    whole = world.json("work", "--turns", 20)
    world.work(10)
    left = world.json("--approve")
    share_left = 1 - 10 / whole["turns"]["expected"]
    assert left["turns"]["declared"] == round(20 * share_left)
    assert left["usd"]["expected"] < whole["usd"]["expected"]


def test_an_approval_in_mid_task_prices_only_the_agents_still_to_start(world):
    world.measured()
    world.json("work", "--turns", 10, "--agent", "Explore", "--agent", "Plan")
    world.agent("a1", kind="Explore")
    assert [agent["type"] for agent in world.json("--approve")["agents"]] == ["Plan"]


def test_an_approval_in_mid_task_keeps_the_work_so_far_and_the_first_estimate(world):
    world.measured()
    first = world.json("work", "--turns", 20)
    world.work(10)
    world.json("--approve")
    world.work(3)
    done = world.json("--done")
    assert (done["actual"]["turns"], done["estimate"]["usd"]) == (13, first["usd"]["expected"])


def test_an_approval_ends_with_its_window(world):
    world.points_per_turn = 0.5
    world.measured(86)
    world.json("work", "--turns", 1)
    world.json("--approve")
    world.json("--done")
    assert world.estimate(1)["override"] == "approved"
    world.now = world.resets["five_hour"] + 1
    world.measured(86)
    again = world.estimate(1)
    assert (again["verdict"], again["proceed"]) == ("confirm", False)
