"""Estimates, answers, parks, halts, resets, kills, `off` and `queue`, in seeded random orders."""

import random
import re
from collections import Counter

import pytest

from claude_task.model.stop import stop_from
from tests.world import HOUR

SESSIONS = ("s1", "s2")
RESERVE_AT = 80
MILDEST_FIRST = ["ok", "unknown", "confirm", "refuse"]


class Day:
    """Plays the plugin and the user, and keeps its own account of what was promised and agreed."""

    def __init__(self, world, seed):
        self.world = world
        self.random = random.Random(seed)
        self.parked = {session: [] for session in SESSIONS}
        self.starts = Counter()
        self.agreed = {}  # how far a yes has let each window go, by its reset
        self.tasks = 0
        self.off_until = 0
        world.configure(f"[five_hour]\nreserve = {100 - RESERVE_AT}")
        world.plugin(*SESSIONS).measured(60)
        world.turn("s2")

    def pick(self, reply):
        """An answer to the question, or None where the client is killed while it is up."""
        options = [{"text": option} for option in reply["ask"]["options"]]
        return self.random.choice([*options, *options, {"ms": 5_000}, {"text": "hm"}, None])

    def estimate(self, session):
        self.tasks += 1
        name = f"task {self.tasks}"
        self.world.relay("prompt", session, event={"origin": {"kind": "composer"}})
        self.world.prompt(session=session)
        turns = self.random.choice([1, 4, 8, 30])
        estimate = self.world.json(name, "--turns", turns, session=session)
        if estimate["parked_until"]:
            self.parked[session].append(name)
        reply = self.world.relay("called", session)
        assert (estimate["override"] == "off") == (self.world.now < self.off_until)
        assert ("ask" in reply) == (not estimate["proceed"] and not estimate["retry_at"])
        if "ask" in reply:
            keys = reply["ask"]["options"]
            assert keys[0].startswith("Start") and keys[-1] == "Don't start" and len(keys) <= 4
            [recommended] = [key for key in keys if key.endswith("(recommended)")]
            assert recommended.lower().startswith(estimate["recommended"])
        if "ask" in reply and (answer := self.pick(reply)):
            self.world.burn(self.random.choice([0, 0, 25]))
            self.world.turn(session)
            shown = stop_from(reply["ticket"]["stop"]).verdict
            fresh = self.world.estimate(turns, session=session)["verdict"]
            told = self.world.relay("called", session, ticket=reply["ticket"], answer=answer).get(
                "context", ""
            )
            if "said yes" in told:
                assert answer["text"].startswith("Start")
                assert MILDEST_FIRST.index(fresh) <= MILDEST_FIRST.index(shown)
            if "smaller task" in told:
                assert answer["text"].startswith("Do a first part")
                assert re.search(r"\d+ turns?", answer["text"])[0] in told
            if "chose to wait" in told:
                self.parked[session].append(name)

    def wait(self, session):
        result = self.world.run("--wait", session=session)
        if result.code == 0:
            name = self.world.json("--wait", session=session)["description"]
            if name not in self.parked[session]:
                self.parked[session].append(name)
                self.starts[name] = 0

    def cancel(self, session):
        name = re.search(r"task \d+", self.world.run("--cancel", session=session).out)
        if name and name[0] in self.parked[session]:
            self.parked[session].remove(name[0])

    def switch(self, session):
        if self.world.now < self.off_until:
            self.world.text("on", session=session)
            self.off_until = 0
        else:
            self.off_until = self.world.now + 20 * 60
            self.world.text("off", 20, session=session)

    def queue(self, session):
        entries = self.world.json("queue", session=session)["entries"]
        owners = {name: owner for owner, names in self.parked.items() for name in names}
        assert sorted(entry["description"] for entry in entries) == sorted(owners)
        if entries:
            entry, change = self.random.choice(entries), self.random.choice(["cancel", "first"])
            self.world.text("queue", change, entry["id"], session=session)
            if change == "cancel":
                self.parked[owners[entry["description"]]].remove(entry["description"])
            else:
                assert self.world.json("queue", session=session)["entries"][0] == entry

    def done(self, session):
        self.world.run("--done", session=session)

    def work(self, session):
        for _ in range(self.random.randint(1, 8)):
            agent = self.random.choice([None, "a"])
            if not self.passes_the_checkpoint(session, agent):
                break
            level = self.world.reading()["five_hour"]
            if level["resets_at"] > self.world.now:
                assert level["used_percentage"] < self.agreed.get(level["resets_at"], RESERVE_AT)
            self.world.turn(session, agent)
        self.world.stop(session=session)

    def passes_the_checkpoint(self, session, agent):
        reply = self.world.request(session, agent)
        while "ticket" in reply:
            answer = None
            if "pause" in reply:  # it has an end, and says so
                assert self.world.now - 1 < reply["pause"]["until"] <= self.world.now + 120
                assert re.search(r"\d\d:\d\d", reply["pause"]["text"])
                self.world.now += HOUR
            elif not (answer := self.pick(reply)):
                return False
            elif up_to := re.fullmatch(r"Go on, up to (\d+)%", answer.get("text", "")):
                self.agreed[self.world.resets["five_hour"]] = int(up_to[1])
            reply = self.world.request(session, agent, ticket=reply["ticket"], answer=answer)
        return "refusal" not in reply

    def idle(self, session, is_killed=None):
        reply = self.world.relay("idle", session)
        if "ask" in reply:
            reply = self.world.answer(reply, "Start", "idle", session=session)
        if "submit" in reply and not is_killed:
            name = re.search(r"task \d+", reply["submit"])[0]
            self.world.prompt(reply["submit"], session)
            self.starts[name] += 1
            assert self.starts[name] == 1
            self.parked[session].remove(name)
        return reply

    def kill(self, session):
        """Before a prompt that it was handed has been sent. The session is then resumed."""
        self.idle(session, is_killed=True)
        self.world.now += 61
        self.world.plugin(session)
        self.idle(session)

    def end(self, session):
        self.world.hook("SessionEnd", session)
        self.world.plugin(session)

    def near_the_reset(self, session):
        self.world.now = max(self.world.now, self.world.resets["five_hour"] - 300)
        self.world.burn(15)
        self.world.turn(session)

    def reset(self, _):
        self.world.now = max(self.world.now, self.world.resets["five_hour"] + 30)
        self.world.burn(self.random.choice([0, 50, 70]))
        for session in SESSIONS:
            self.world.turn(session)


@pytest.mark.parametrize("seed", range(12))
def test_nothing_waits_for_ever_starts_twice_or_passes_a_yes(world, seed):
    day = Day(world, seed)
    common = [day.estimate, day.work, day.wait, day.idle]
    rare = [day.cancel, day.done, day.kill, day.end, day.near_the_reset, day.reset, day.switch, day.queue]
    for _ in range(45):
        day.random.choice(2 * common + rare)(day.random.choice(SESSIONS))

    for session in SESSIONS:
        while day.parked[session]:
            reply = day.idle(session)
            if "submit" not in reply:
                world.now = reply["ask_again_at"] + 0.001
        assert "submit" not in day.idle(session)
    assert not (world.state / "errors.jsonl").exists()
