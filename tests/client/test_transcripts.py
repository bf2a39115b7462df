import json
import os
import tracemalloc
from pathlib import Path
from random import Random

import pytest

from claude_task.client.transcripts.scan import LONGEST_LINE, PACK_SIZE
from tests.conftest import SAMPLES
from tests.world import DAY, HAIKU, START, TURN_USD, reply_row, usage

EXPECTED = json.loads((SAMPLES / "transcripts" / "expected.json").read_text())


def totals(world):
    return world.json("report", "--all")["totals"]


def responses(world):
    return totals(world)["responses"]


@pytest.mark.parametrize("name", EXPECTED)
def test_captured_transcripts_give_the_clients_own_totals(world, monkeypatch, name):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(SAMPLES / "transcripts" / name))
    for _ in ("scanned", "from the index"):
        found = totals(world)
        assert {key: found[key] for key in EXPECTED[name]} == pytest.approx(EXPECTED[name], abs=1e-6)


@pytest.mark.parametrize("name", EXPECTED)
def test_reading_in_any_pieces_equals_reading_whole(world, monkeypatch, name):
    source, dice = SAMPLES / "transcripts" / name, Random(name)
    files = {
        world.claude / path.relative_to(source): path.read_bytes()
        for path in source.rglob("*")
        if path.is_file()
    }
    for step in range(1, 9):
        for n, (path, data) in enumerate(sorted(files.items())):
            path.parent.mkdir(parents=True, exist_ok=True)
            cut = (
                len(data)
                if step == 8 or path.suffix == ".json"
                else dice.randint(0, len(data) // 8) + len(data) * (step - 1) // 8
            )
            path.write_bytes(data[:cut])
            os.utime(path, (START, START + n))
        in_pieces = world.json("report", "--all")
    monkeypatch.setenv("CLAUDE_TASK_HOME", str(world.root / "fresh"))
    assert in_pieces == world.json("report", "--all")
    assert in_pieces["totals"]["responses"] == EXPECTED[name]["responses"]


def test_a_placeholder_is_replaced_even_in_a_later_read(world):
    world.write(reply_row("m", tokens=usage(output=1)))
    assert totals(world)["output"] == 1
    world.write(reply_row("m", at=START + 2), reply_row("m", tokens=usage(output=1)))
    world.write(reply_row("m", tokens=usage(output=1)), session="fork")
    assert (responses(world), totals(world)["output"]) == (1, 700)


def test_a_gateway_that_reuses_one_id_keeps_its_calls_distinct(world):
    world.write(*(reply_row("same", START + n, requestId=f"r{n}") for n in range(3)))
    world.write(reply_row("same", START + 5, requestId="r5"), agent="a")
    for n in range(3):
        world.write(
            *[reply_row("same", START + n, tokens=usage(read=n), requestId=None)] * 2, session="no-request-id"
        )
    assert responses(world) == 7


def test_forks_and_side_questions_are_not_charged_again(world):
    world.write(reply_row("a"), reply_row("b"))
    world.write(reply_row("a"), reply_row("b", tokens=usage(0, 0, 0)), reply_row("c"), session="fork")
    world.write(reply_row("b", requestId="replayed", tokens=usage(read=90_000)), agent="aside_question-1")
    assert totals(world)["usd"] == pytest.approx(3 * TURN_USD)


def test_subagents_count_once_wherever_they_are_written(world):
    progress = {"type": "progress", "data": {"agentId": "p", "message": reply_row("in-progress")}}
    repeated = {"type": "progress", "data": {"agentId": "filed", "message": reply_row("filed")}}
    world.write(reply_row("main"), reply_row("inline", isSidechain=True), progress, repeated)
    world.write(reply_row("filed"), agent="filed")
    sibling = reply_row("sibling", isSidechain=True, sessionId="s1")
    world.transcript().with_name("agent-old.jsonl").write_text(json.dumps(sibling))
    by_role = world.json("report", "--all")["by_role"]
    assert (by_role["main"]["usd"], by_role["subagents"]["usd"]) == pytest.approx((TURN_USD, 4 * TURN_USD))


@pytest.mark.parametrize(
    ("row", "usd"),
    [
        (reply_row("m", tokens=usage(1_000_000, 0, 0)), 8),
        (reply_row("m", tokens=usage(1_000_000, 0, 0, cache_creation=None)), 5),
        (reply_row("m", tokens=usage(speed="fast")), 2 * TURN_USD),
        (reply_row("m", tokens=usage(inference_geo="us")), 1.1 * TURN_USD),
        (reply_row("m", tokens=usage(server_tool_use={"web_search_requests": 3})), TURN_USD + 0.03),
        (reply_row("m", model=HAIKU, tokens=usage(0, 100_000, 0)), 0.001),
        (reply_row("m", model=HAIKU, tokens=usage(0, 200_000, 0)), 0.01),
        (reply_row("m", model="claude-opus-7"), TURN_USD),
        (reply_row("m", model="<synthetic>"), 0),
    ],
)
def test_each_kind_of_usage_has_its_own_price(world, row, usd):
    world.write(row)
    assert totals(world)["usd"] == pytest.approx(usd)


@pytest.mark.parametrize(
    "damage",
    [b"\xff\xfe not json\n", b'{"type":"assistant","message":{"usage":\n', b"[]\n", b"\n",
     b"\0" * 99 + b"\n", b"[" * 99_999 + b"\n",
     json.dumps(reply_row("x", tokens=usage(output=-5))).encode() + b"\n",
     json.dumps(reply_row("x", tokens=usage(output=10**30))).encode() + b"\n",
     json.dumps(reply_row("x", timestamp="0001-01-01T00:00:00")).encode() + b"\n"],
    ids=range(9),
)  # fmt: skip
def test_a_damaged_line_costs_only_itself(world, damage):
    world.write(reply_row("a"), damage, reply_row("b"))
    assert responses(world) == 2


@pytest.mark.parametrize("text", [b"\xff\xc3", "\u2028".encode(), rb"\ud83d", b'\\"type\\":\\"user\\"'])
def test_odd_text_in_a_reply_does_not_make_it_free(world, text):
    row = json.dumps(reply_row("a", content=[{"type": "text", "text": "HERE"}], cwd="HERE")).encode()
    world.write(row.replace(b"HERE", text) + b"\r\n")
    assert responses(world) == 1


def test_a_huge_line_is_skipped_in_bounded_memory(world):
    world.write(reply_row("a"), b"x" * (5 * LONGEST_LINE) + b"\n", reply_row("b"))
    tracemalloc.start()
    found = responses(world)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == 2
    assert peak < 3 * LONGEST_LINE


def test_a_long_session_is_whole_in_a_report_and_in_a_long_task(world):
    world.json("work", "--turns", 900)
    for _ in range(4):
        world.work(400, shown=False, seconds=1)
        world.write(reply_row("msg_1", START + 1))  # a late copy of the first
        world.json("status")
    assert responses(world) == world.json("--done")["actual"]["turns"] == 1_600


def test_a_long_task_that_begins_amid_a_session_has_all_its_turns(world):
    world.work(PACK_SIZE // 2, shown=False, seconds=1)
    world.now += DAY
    world.json("work", "--turns", 900)
    world.work(2 * PACK_SIZE, shown=False, seconds=1)
    assert world.json("--done")["actual"]["turns"] == 2 * PACK_SIZE


@pytest.mark.parametrize("length", [PACK_SIZE, 2 * PACK_SIZE])
def test_a_late_row_does_not_bring_an_earlier_response_into_a_task(world, length):
    world.work(length - 1, shown=False, seconds=1)
    world.write(reply_row("m", world.now, tokens=usage(output=1)))
    world.now += 60
    world.json("work", "--turns", 5)
    world.work(2)
    world.write(reply_row("m", world.now))
    assert world.json("--done")["actual"]["turns"] == 2


def test_a_file_that_is_rewritten_at_the_same_size_is_read_again(world):
    for output in (100, 900):
        world.now += 1
        world.transcript().unlink(missing_ok=True)
        world.write(reply_row("a", tokens=usage(output=output)))
        assert totals(world)["output"] == output


def test_a_file_that_shrinks_or_is_rewritten_is_read_again(world):
    world.write(reply_row("a"), reply_row("b"))
    assert responses(world) == 2
    for count in (1, 3):
        world.transcript().unlink()
        world.write(*(reply_row(f"new{count}{n}") for n in range(count)))
        (session,) = world.json("report", "--all")["by_session"].values()  # the totals have the kept day too
        assert session["usd"] == pytest.approx(count * TURN_USD)


def test_a_transcript_is_found_by_session_id_or_by_the_reported_path(world):
    world.turn()
    for target in (world.claude / "projects" / "moved", world.root / "elsewhere"):
        world.json("work", "--turns", 5)
        world.work(3)
        target.mkdir()
        moved = world.transcript().rename(target / "s1.jsonl")
        if "elsewhere" in str(target):
            world.statusline(transcript_path=str(moved))
        assert world.json("--done")["actual"]["turns"] == 3
        Path(moved).unlink()


def test_a_deleted_transcript_is_not_zero_turns(world):
    world.turn()
    world.json("work", "--turns", 5)
    world.work(3)
    world.transcript().unlink()
    assert "not measured" in world.text("--done")
    actual = world.json("--done")["actual"]
    assert (actual["turns"], actual["usd"]) == (None, pytest.approx(3 * TURN_USD))
    assert world.learned()["calibrated"] == 0
