"""Writes docs/schemas/config.json from the types of config.toml. Run it with `make schemas`."""

import json
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from claude_task.store.config_schema import ConfigFile

FOLDER = Path(__file__).parent.parent / "docs" / "schemas"


def config_schema() -> dict[str, Any]:
    return {"$schema": GenerateJsonSchema.schema_dialect} | ConfigFile.model_json_schema()


if __name__ == "__main__":
    (FOLDER / "config.json").write_text(json.dumps(config_schema(), indent=2) + "\n", encoding="utf-8")
