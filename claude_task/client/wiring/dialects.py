"""The commands that we store in settings.json, in each of the two shells that Claude Code runs them in."""

import re
import shlex
from collections.abc import Callable
from typing import NamedTuple

from claude_task.client.protocol.status import INSIDE_VARIABLE, RELAY_OPTION
lazy from claude_task.client.wiring import shell


class Dialect(NamedTuple):
    """Each form is a command with <slots> for python, script, arguments and theirs."""

    quote: Callable[[str], str]
    unquote: Callable[[str], str]
    word: str  # matches what `quote` returns
    hook_keys: dict[str, str]
    call: str  # one of our scripts, and nothing else
    # Exit code 2 means "block". Python also gives it for a missing script, so that is ruled out.
    hook: str
    # The shell runs the user's earlier status line, so it needs nothing of ours and has no time limit.
    # We run first, since the client ends a slow render, and are shown last. The variable stops the loop
    # in which their command is a wrapper that calls this one.
    both_lines: str
    # What is left in our place when we are taken out of a command that someone else has added to.
    their_line: str
    nothing: str


def _unquote_posix(word: str) -> str:
    return shlex.split(word)[0]


def _quote_powershell(text: str) -> str:
    return "'" + re.sub("(['‘’‚‛])", r"\1\1", text) + "'"  # it takes curly quotes for straight ones


def _unquote_powershell(word: str) -> str:
    return re.sub(r"(['‘’‚‛])\1", r"\1", word[1:-1])


POSIX = Dialect(
    quote=shlex.quote,
    unquote=_unquote_posix,
    word=r"""(?:'[^']*'(?:"'"'[^']*')*|[\w@%+=:,./-]+)""",
    hook_keys={},
    call="<python> -E <script>",
    hook="<python> -E <script><arguments> || [ $? != 2 ] || [ ! -r <script> ] || (exit 2)",
    both_lines=(
        f'{{ [ -n "${INSIDE_VARIABLE}" ] || '
        f"{{ <python> -E <script> {RELAY_OPTION} || {{ echo; cat; }}; }} 2>/dev/null | "
        f"{{ IFS= read -r claude_task_line; (export {INSIDE_VARIABLE}=1; eval <theirs>); "
        "printf '\\n%s\\n' \"$claude_task_line\"; }; }"
    ),
    their_line="sh -c <theirs>",
    nothing="true",
)

# These keep to what Windows PowerShell 5.1 has: no `||`, and no double quotes in a program's arguments.
_UTF8 = "$OutputEncoding = [Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new()"
_IS_INSTALLED = "(Test-Path -LiteralPath <python>) -and (Test-Path -LiteralPath <script>)"
_THEIRS_IN_A_NEW_SHELL = (  # only a process of its own can be given the payload as its standard input
    "& (Get-Process -Id $PID).Path -NoProfile -NonInteractive -OutputFormat Text "
    "-EncodedCommand ([Convert]::ToBase64String([Text.Encoding]::Unicode.GetBytes(<theirs>)))"
)
POWERSHELL = Dialect(
    quote=_quote_powershell,
    unquote=_unquote_powershell,
    word=r"'(?:[^']|'')*'",
    hook_keys={"shell": "powershell"},  # so that they still run once Git Bash is installed
    call="& <python> -E <script>",
    hook=(
        f"if ({_IS_INSTALLED}) {{ & <python> -E <script><arguments>; if ($LASTEXITCODE -eq 2) {{ exit 2 }} }}"
    ),
    both_lines=(
        f"if (-not $env:{INSIDE_VARIABLE}) {{ {_UTF8}; $payload = [Console]::In.ReadToEnd(); "
        f"$ours = if ({_IS_INSTALLED}) {{ $payload | & <python> -E <script> }}; "
        f"$env:{INSIDE_VARIABLE} = '1'; $payload | {_THEIRS_IN_A_NEW_SHELL}; ''; $ours }}"
    ),
    their_line=_THEIRS_IN_A_NEW_SHELL,
    nothing="Out-Null",
)


def local_dialect() -> Dialect:
    if shell.posix_shell():
        return POSIX
    return POWERSHELL


def fill(form: str, dialect: Dialect, slots: dict[str, str]) -> str:
    def filling(slot: re.Match[str]) -> str:
        if slot[1] == "arguments":  # they are several words, and our own
            return slots["arguments"]
        return dialect.quote(slots[slot[1]])

    return re.sub(r"<(\w+)>", filling, form)
