"""The published schemas of the JSON results."""

import json
from functools import cache

from jsonschema import Draft202012Validator

from scripts.write_schemas import FOLDER


def published(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


@cache
def contract(name):
    """As published, and closed: users must allow for new fields, but we must publish each."""
    schema = published(name)
    for record in [schema, *schema.get("$defs", {}).values()]:
        if "properties" in record:
            record["additionalProperties"] = False
    return Draft202012Validator(schema)
