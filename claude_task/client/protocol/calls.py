"""Finds the calls to one program within a shell command."""

import re
import shlex

LONGEST_COMMAND = 100_000
PUNCTUATION = ";&|()<>\n`{}"
# These run the command that follows them, after their own options.
WRAPPERS = (
    "builtin", "command", "do", "elif", "else", "env", "exec", "if", "nice", "nohup", "pipx", "setsid",
    "stdbuf", "sudo", "then", "time", "timeout", "until", "uv", "uvx", "while", "xargs", "!", ".",
)  # fmt: skip
# These run the text that they are given.
SHELLS = ("bash", "sh", "zsh", "dash", "eval", "pwsh", "powershell", "cmd", "invoke-expression", "iex")
# Each shell's quoted text, in which a # begins no comment. A substitution has quotes of its own.
SUBSTITUTION = r"""\$\((?:"[^"]*"|\([^()]*\)|[^()"])*+\)"""
QUOTED = rf"""'[^']*'|"(?:\\.|{SUBSTITUTION}|[^"\\])*+"|\\.#?|\$\{{[^{{}}]*\}}"""
QUOTED_IN_POWERSHELL = rf"""'[^']*'|"(?:`.|{SUBSTITUTION}|[^"`])*+"|`.#?"""
COMMENT = r"(?<![^\s;&|(])#[^\n]*"
COMMENT_IN_POWERSHELL = rf"<#.*?(?:#>|\Z)|{COMMENT}"
# A line that goes on in the next. The group keeps an escape character that is itself escaped.
CONTINUED = r"(\\\\)|\\\n"
CONTINUED_IN_POWERSHELL = r"(``)|`\r?\n"


def calls_in(command: str, powershell: bool = False, program: str = "claude-task") -> list[list[str]]:
    """The arguments of each call."""
    calls = []
    for words in _simple_commands(command[:LONGEST_COMMAND], powershell):
        while words and re.fullmatch(r"\$?\w+=.*|\$\w+|=", words[0], re.DOTALL):  # an assignment
            words = words[1:]
        programs = [_program(word) for word in words]
        if not programs:
            continue
        if programs[0] == program or (programs[0] in WRAPPERS and program in programs):
            calls.append(words[programs.index(program) + 1 :])
        elif programs[0] in SHELLS + WRAPPERS and set(programs) & set(SHELLS):
            for word in words[1:]:
                calls += calls_in(word, powershell, program)
        for word in words:
            for substituted in re.findall(r"\$\((.*?)\)", word, re.DOTALL):
                calls += calls_in(substituted, powershell, program)
    return calls


def _simple_commands(command: str, powershell: bool) -> list[list[str]]:
    """The words of each, without redirections."""
    command = re.sub(r"(?ms)<<-?\s*['\"]?(\w+)['\"]?([^\n]*)\n.*?^\s*\1$", r"\2", command)  # here-documents
    command = _without_comments(command, powershell)
    command = re.sub(r"(?<=\s)\d(?=[<>])", "", command)  # streams' numbers
    command = re.sub(CONTINUED_IN_POWERSHELL if powershell else CONTINUED, r"\1", command)
    if powershell:  # shlex is given no escape character there
        command = re.sub('`[`"]', "_", command)
    lexer = shlex.shlex(command, posix=True, punctuation_chars=PUNCTUATION)
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""
    if powershell:  # there, a backslash is part of a path
        lexer.escape = ""

    commands: list[list[str]] = [[]]
    is_redirected = False
    try:
        for word in lexer:
            if word and not word.strip(PUNCTUATION):
                is_redirected = "<" in word or ">" in word
                if not is_redirected:
                    commands.append([])
            elif is_redirected:
                is_redirected = False
            else:
                commands[-1].append(word)
    except ValueError:  # an unclosed quote, on which the shell would not run this last part either
        commands.pop()
    return commands


def _without_comments(command: str, powershell: bool) -> str:
    """shlex would also take a # within a word for one."""
    quoted, comment = (QUOTED_IN_POWERSHELL, COMMENT_IN_POWERSHELL) if powershell else (QUOTED, COMMENT)
    return re.sub(f"({quoted})|{comment}", r"\1", command, flags=re.DOTALL)


def _program(word: str) -> str:
    return re.split(r"[/\\]", word)[-1].lower().removesuffix(".exe").removesuffix(".cmd")
