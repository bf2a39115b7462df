"""Made-up weeks of work, played through the stand-in client."""

from random import Random

from tests.world import DAY, HAIKU, HOUR, OPUS, SONNET, reply_row, usage

PROJECTS = ("/home/user/shop-api", "/home/user/storefront", "/home/user/billing")
TASKS = ("Migrate the tests", "Fix the parser", "Add invoice export", "Review the schema", "Speed up search")
HOSTILE = '"></title><img src=/hit>'


def limit_row(at, resets_at, window="five_hour"):
    """As the client writes it when the service turns a request down."""
    quota = {"status": "rejected", "resetsAt": resets_at, "rateLimitType": window}
    tokens = usage(new=0, read=0, output=0)
    return reply_row(f"limit{at}", at, "<synthetic>", tokens, error="rate_limit", quotaLimits=quota)


def shell_call(command):
    return {"type": "tool_use", "id": command, "name": "Bash", "input": {"command": command}}


def live_through(world, days, projects=PROJECTS, tasks=TASKS):
    """A session on most days, with one task. Some run into the 5-hour limit."""
    dice = Random(3)
    start = world.now
    world.points_per_turn = 0.2
    world.resets["seven_day"] = int(start) + 7 * DAY
    for day in range(days):
        world.now = start + day * DAY + 60
        if day % 7 == 2 or dice.random() < 0.1:
            continue
        world.burn(0)  # opens the window
        session = f"{dice.getrandbits(32):08x}"
        first = reply_row(
            session, world.now, content=[shell_call("claude-task work")], cwd=dice.choice(projects)
        )
        world.write(first, session=session)
        _work(world, dice, session, dice.choice(tasks))


def _work(world, dice, session, task):
    model = dice.choice([OPUS, OPUS, SONNET])
    sizes = {"session": session, "new": 20_000, "output": 8_000, "seconds": 240}
    world.turn(model=model, **sizes)
    world.turn(model=model, **sizes)
    turns = dice.choice([3, 5, 9, 14, 24])
    world.json("start", task, "--turns", max(2, round(turns * dice.lognormvariate(0, 0.4))), session=session)
    for turn in range(turns):
        world.turn(
            model=model, read=40_000 + 20_000 * turn, last=turn == turns - 1, shown=turn % 3 == 0, **sizes
        )
    world.run("--done", session=session)
    world.agent(f"{session}a", 3, "Explore", model=HAIKU, **sizes)
    world.agent(f"{session}b", dice.randint(2, 6), dice.choice(["reviewer", "general-purpose"]), **sizes)
    if dice.random() < 0.5:
        world.turn(session, model=model, seconds=HOUR + 60, new=20_000 * turns, read=0)
    world.burn(max(0, min(dice.uniform(20, 75), 100 - world.used["five_hour"])))
    if world.used["five_hour"] >= 100:
        world.write(limit_row(world.now + 5, world.resets["five_hour"]), session=session)
    world.statusline(world.reading(), session)
    world.hook("SessionEnd", session)
