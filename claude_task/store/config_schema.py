"""What a valid config.toml is. The defaults are in `model/config.py`."""

import tomllib
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from claude_task.errors import UserError
from claude_task.model.config import Config

Percent = Annotated[float, Field(ge=1, le=100)]
Rate = Literal[
    "input", "output", "write_5m", "write_1h", "cache_read", "fast_factor", "factor_above_100k_prompt"
]


class ConfigFile(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    confirm_at: Percent | None = Field(
        default=None, description="Ask first when a bad case ends at this percent or above."
    )
    refuse_at: Percent | None = Field(
        default=None, description="Refuse when a bad case ends at this percent or above."
    )
    alpha: Annotated[float, Field(ge=0.001, le=1)] | None = Field(
        default=None, description="How much each new task moves what has been learned."
    )
    language: Literal["en", "ja"] | None = Field(
        default=None, description="The language of messages. Unset, it follows the locale."
    )
    prices: dict[str, dict[Rate, Annotated[float, Field(gt=0, le=10_000)]]] | None = Field(
        default=None, description="By model: dollars per million tokens, and factors on them."
    )


def validate(source: str, path: str) -> Config:
    try:
        config = Config(**ConfigFile.model_validate(tomllib.loads(source)).model_dump(exclude_none=True))
    except tomllib.TOMLDecodeError as error:
        raise UserError("error.config_syntax", path=path, problem=error) from None
    except ValidationError as error:
        first = error.errors()[0]
        setting = ".".join(str(part) for part in first["loc"] if part != "[key]")
        if first["type"] == "extra_forbidden":
            known = ", ".join(ConfigFile.model_fields)
            raise UserError("error.config_key", path=path, setting=setting, known=known) from None
        raise UserError("error.config_value", path=path, setting=setting, problem=first["msg"]) from None
    if config.confirm_at > config.refuse_at:
        raise UserError("error.config_order", path=path)
    return config
