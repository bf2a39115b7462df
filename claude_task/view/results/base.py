"""What all results share. pydantic is slow to import, so they use its hooks without importing it."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal


class About:
    """A field's description in the published schema."""

    def __init__(self, description: str) -> None:
        self.description = description

    def __get_pydantic_json_schema__(self, core_schema: Any, handler: Any) -> dict[str, Any]:
        return {**handler(core_schema), "description": self.description}


@dataclass(kw_only=True)
class Result:
    __pydantic_config__ = {"json_schema_serialization_defaults_required": True}

    schema: Annotated[Literal[1], About("The format's version. Fields may be added within one.")] = 1
