"""Reads the block at the top of a Markdown file as the client does: YAML, with one attempt at repair."""

import json
import re

lazy import yaml

from claude_task.client.payload import Payload
from claude_task.client.settings.files import BOM, read_text
from claude_task.errors import UserError

FENCE = "---"
UNQUOTED_FIELD = re.compile(r"""([A-Za-z_-]+):\s+([^"'].*)""")
YAML_SYNTAX = re.compile(r"[{}\[\]*&#!|>%@`]|: ")


def read_frontmatter(path: str) -> Payload:
    text = (read_text(path) or "").removeprefix(BOM)
    lines = [line.rstrip().expandtabs(2) for line in text.split("\n")]
    if lines[0] != FENCE or FENCE not in lines[1:]:
        raise UserError("error.no_frontmatter", path=path)
    block = lines[1 : lines.index(FENCE, 1)]
    fields = _parse(block)
    if fields is None:
        fields = _parse([_quoted(line) for line in block])
    if not isinstance(fields, dict):
        raise UserError("error.bad_frontmatter", path=path)
    return Payload(fields)


def _parse(lines: list[str]) -> object:
    try:
        return yaml.load("\n".join(lines), yaml.BaseLoader)
    except yaml.YAMLError, RecursionError:
        return None


def _quoted(line: str) -> str:
    """Makes text of a value such as `Use when: tests fail`."""
    field = UNQUOTED_FIELD.fullmatch(line)
    if field and YAML_SYNTAX.search(field[2]):
        return f"{field[1]}: {json.dumps(field[2], ensure_ascii=False)}"
    return line
