"""Compacting a long conversation between tasks."""

import pytest

from tests.e2e.mock_api import bash, say
from tests.e2e.test_budgets import configure

TASK = [bash('claude-task "Fix the parser" 5 --turns 4'), bash("true"), bash("claude-task --done")]
LONG, SHORT = 150_000, 20_000  # tokens of context
# On Sonnet: reading the long conversation and writing a summary, then caching the next turn's new tokens.
SUMMARY_USD = (LONG * 0.10 + 2_000 * 4 + 700 * 10) / 1e6
RECACHING_USD = 2_000 * 4 / 1e6


def after_a_task(installed, last_words):
    client = installed(
        lambda client: configure(client, "compact = true"), go=[*TASK, say(last_words)], more=[say("NOTED")]
    )
    client.mock.context = LONG
    client.mock.summary = client.mock.summary._replace(delay=8)
    client.start()
    client.send("@@go")
    client.wait_for(last_words)
    return client


def test_a_prompt_typed_during_a_compaction_is_sent_once_and_the_report_has_its_cost(installed):
    client = after_a_task(installed, "The parser is fixed.")
    client.wait(lambda: "compact" in client.mock.labels(), "waiting for the compaction")
    assert "Keep every decision" in client.mock.sent("compact")
    used = client.mock.used["5h"]
    client.send("@@more")
    assert client.mock.used["5h"] == used, "the summary came before the prompt was typed"
    client.wait(lambda: client.mock.used["5h"] > used, "waiting for the summary")
    client.mock.context = SHORT
    client.wait_for("NOTED")
    client.wait_for_quiet()

    assert client.mock.labels()[len(TASK) + 1 :] == ["compact", "more[0]"]
    sent = str(dict(client.mock.requests)["more[0]"]["messages"])
    assert (sent.count("@@more"), sent.count("Mock summary.")) == (1, 1)
    compactions = client.ask("report")["compactions"]
    assert compactions["count"] == 1
    assert compactions["cost"]["usd"] == pytest.approx(SUMMARY_USD + RECACHING_USD)
    assert client.screen().count("claude-task: Compacted 152k tokens between tasks") == 1


def test_a_reply_that_asks_something_is_not_compacted_away(installed):
    client = after_a_task(installed, "Shall I commit it?")
    client.wait_for_quiet()
    assert "compact" not in client.mock.labels()
    client.send("@@more")
    client.wait_for("claude-task: Compacted")
    assert client.mock.labels()[-2:] == ["more[0]", "compact"]
