"""What we price against what the client runs."""

import json

import pytest

from claude_task.store.prices import load_prices
from tests.e2e.mock_api import launch, say

KINDS = ("next-line", "colon", "kit:deep:scout", "unlisted", "general-purpose")
FILES = {
    "agents/a.md": "---\nname: next-line\ndescription: x\nmodel:\n  fable\n---\nx",
    "agents/b.md": "---\nname: colon\ndescription: Use when: ever\nmodel: haiku\n---\nx",
    "skills/kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    "skills/kit/agents/deep/scout.md": "---\ndescription: x\nmodel: sonnet\n---\nx",
}
UNLISTED = json.dumps({"unlisted": {"description": "x", "prompt": "x", "model": "haiku"}})


@pytest.mark.parametrize(
    "settings",
    [
        {"env": {"ANTHROPIC_DEFAULT_HAIKU_MODEL": "claude-sonnet-4-6"}},
        {"availableModels": ["opus", "haiku"]},
        {"env": {"CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "yes"}},
    ],
    ids=["remapped", "restricted", "forced"],
)
def test_we_price_the_models_that_the_client_runs(installed, settings):
    scripts = {f"agent{place}": [say("report")] for place in range(len(KINDS))}
    launches = [launch(f"@@{script}", kind=kind) for script, kind in zip(scripts, KINDS, strict=True)]
    client = installed(go=[*launches, say("OVER")], **scripts)
    files = {client.config / path: text for path, text in FILES.items()}
    files[client.project / ".claude" / "settings.json"] = json.dumps(settings)
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    client.headless("@@go", "--model", "opus", "--agents", UNLISTED)

    requests, prices = dict(client.mock.requests), load_prices({})
    for script, kind in zip(scripts, KINDS, strict=True):
        [agent] = client.ask("work", "--turns", "1", "--dry-run", "--agent", kind)["agents"]
        assert prices[agent["model"]].model == requests[f"{script}[0]"]["model"], kind
