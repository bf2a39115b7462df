"""The many spellings of a model's name."""

import re

FAMILIES = ("haiku", "sonnet", "opus", "fable")  # cheapest first
DEFAULT_FAMILY = "sonnet"  # how Claude Code prices an id that it does not know
ALIASES = {"default": "sonnet", "opusplan": "sonnet", "best": "opus"}


def family_of(model: str) -> str | None:
    name = ALIASES.get(model, model).replace("mythos", "fable")
    for family in FAMILIES:
        if family in name:
            return family
    return None


def is_model(name: str) -> bool:
    return family_of(name) is not None or "claude-" in name


def is_cloud_id(model: str) -> bool:
    """As Bedrock and Vertex spell them."""
    return "anthropic.claude" in model or model.startswith("arn:") or ("claude" in model and "@" in model)


def normalise(model: str) -> str:
    """Drop what context size, release dates, Bedrock and Vertex add to an id."""
    name = model.strip().lower()
    name = name.partition("[")[0]  # the context size, as in "[1m]"
    name = name.partition("@")[0]  # Vertex's date
    if "claude-" in name:
        name = name[name.index("claude-") :]  # Bedrock's region and vendor
    name = name.replace(".", "-")
    return re.sub(r"(-\d{8})?(-v\d+(:\d+)?|-latest)?$", "", name)
