"""What a job's command says of the Claude Code that it starts, and what that client has to be told."""

import json
import os
import re
import shlex

from claude_task.client.environment import JOB_VARIABLE
from claude_task.client.protocol.calls import calls_in
from claude_task.client.settings.files import PLUGIN
from claude_task.client.settings.session import TRUE_WORDS
from claude_task.model.cost.names import is_model

PLUGINS_VARIABLE = "CLAUDE_CODE_PLUGIN_DIRS"
BARE_OPTIONS = {"--bare", "--safe-mode"}
BARE_VARIABLES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
HOOKS_OFF = r'^\s*\{.*"disableAllHooks":\s*true'  # as the value of `--settings`
SHIM_TARGET = r'"%~?dp0%?\\([^"]*@anthropic-ai\\[^"]+)"\s+%\*'  # in the batch file that npm puts on PATH


def job_variables(job_id: str, claude: str) -> dict[str, str]:
    """A pause can last for hours, and `claude -p` would stop its background agents after ten minutes."""
    variables = {JOB_VARIABLE: job_id, "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS": "0"}
    plugin = os.path.join(claude, PLUGIN)
    if os.path.isdir(plugin):  # `--setting-sources` may leave it out; one that is found both ways loads once
        variables[PLUGINS_VARIABLE] = os.pathsep.join(
            filter(None, [os.environ.get(PLUGINS_VARIABLE), plugin])
        )
    return variables


def model_named_in(command: list[str]) -> str | None:
    """A wrapper's own `--model` may be of another kind altogether, so only Claude's names count there."""
    named = _model_among(_options(command))
    if named is not None:
        return named
    named = _model_among(command)
    return named if named and is_model(named) else None


def _model_among(words: list[str]) -> str | None:
    """The last, as for the client."""
    named = None
    for place, word in enumerate(words):
        if word.startswith("--model="):
            named = word.partition("=")[2].lower()
        elif word == "--model" and words[place + 1 :]:
            named = words[place + 1].lower()
    return named


def is_bare(command: list[str]) -> bool:
    """Such a client loads no hook and no plugin."""
    for name in BARE_VARIABLES:
        values = [os.environ.get(name, ""), *re.findall(rf"\b{name}=(\w*)", " ".join(command))]
        if values[-1].lower() in TRUE_WORDS:
            return True
    return any(word in BARE_OPTIONS or re.search(HOOKS_OFF, word) for word in _options(command))


def as_a_setting(command: list[str], variables: dict[str, str]) -> list[str]:
    """The options that take a job to a background session, whose environment is that of the first ever."""
    has_its_own = any(word.partition("=")[0] == "--settings" for word in command)
    if not goes_to_the_background(command) or not _is_the_client(command[0]) or has_its_own:
        return []
    return ["--settings", json.dumps({"env": {JOB_VARIABLE: variables[JOB_VARIABLE]}})]


def goes_to_the_background(command: list[str]) -> bool:
    return not {"--bg", "--background"}.isdisjoint(_options(command))


def behind_shim(program: str) -> list[str]:
    """A batch file's arguments pass through cmd.exe, which ends them at a newline and acts on & and %."""
    if not program.lower().endswith((".cmd", ".bat")):
        return [program]
    with open(program, encoding="utf-8", errors="replace") as file:
        found = re.search(SHIM_TARGET, file.read())
    if found is None:
        return [program]
    target = os.path.join(os.path.dirname(program), *found[1].split("\\"))
    if target.endswith(".js"):
        return ["node", target]
    return [target]


def _options(command: list[str]) -> list[str]:
    """Of every call to the client, also within a wrapper or a shell's text."""
    calls = [command[place:] for place, word in enumerate(command) if _is_the_client(word)]
    return [*call for call in calls + calls_in(shlex.join(command), program="claude")]


def _is_the_client(word: str) -> bool:
    return os.path.splitext(os.path.basename(word))[0].lower() == "claude"
