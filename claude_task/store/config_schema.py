"""What a valid config.toml is. The defaults are in `model/config.py`."""

import re
import tomllib
import unicodedata
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from claude_task.errors import UserError
from claude_task.model.config import Config
from claude_task.model.limits.limit import WINDOWS

THOUSANDS = r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?"


def _number(unit: str = "") -> BeforeValidator:
    """Quotes, the unit's sign and commas between thousands do no harm. Pydantic reads the rest."""

    def bare(value: object) -> object:
        if isinstance(value, bool):  # or `true` would be 1
            return str(value)
        if isinstance(value, str):
            text = unicodedata.normalize("NFKC", value).strip(f" {unit}")
            return text.replace(",", "") if re.fullmatch(THOUSANDS, text) else text
        return value

    return BeforeValidator(bare)


def _lower(value: object) -> object:
    return value.strip().lower().replace("-", "_") if isinstance(value, str) else value


def _lower_keys(table: object) -> object:
    if not isinstance(table, dict):
        return table
    lowered = {_lower(key): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise PydanticCustomError("twice", "a setting is given twice")
    return lowered


Percent = Annotated[float, Field(ge=1, le=100), _number("%")]
Dollars = Annotated[float, Field(ge=0.01, le=10**9), _number("$")]
Price = Annotated[float, Field(gt=0, le=10_000), _number("$")]
Rate = Literal[
    "input", "output", "write_5m", "write_1h", "cache_read", "fast_factor", "factor_above_100k_prompt"
]
# Our message for each of pydantic's error types.
VALUE_PROBLEMS = {
    "greater_than_equal": "error.value.at_least",
    "less_than_equal": "error.value.at_most",
    "greater_than": "error.value.above",
    "less_than": "error.value.below",
    "float_type": "error.value.number",
    "float_parsing": "error.value.number",
    "finite_number": "error.value.number",
    "int_parsing": "error.value.whole",
    "int_from_float": "error.value.whole",
    "int_type": "error.value.whole",
    "bool_parsing": "error.value.bool",
    "bool_type": "error.value.bool",
    "twice": "error.value.twice",
}


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def in_any_letter_case(cls, table: object) -> object:
        return _lower_keys(table)


class Thresholds(Table):
    confirm_at: Percent | None = Field(
        default=None, description="Ask first when a bad case ends at this percent or above."
    )
    refuse_at: Percent | None = Field(
        default=None, description="Refuse when a bad case ends at this percent or above."
    )


class WindowTable(Thresholds):
    reserve: Annotated[float, Field(ge=0, lt=100), _number("%")] | None = Field(
        default=None, description="Points to leave unspent. Both thresholds move down by as much."
    )


class BudgetTable(Table):
    day: Dollars | None = Field(default=None, description="From local midnight.")
    week: Dollars | None = Field(default=None, description="From Monday.")
    month: Dollars | None = Field(default=None, description="From the first of the month.")


class ConfigFile(Thresholds):
    five_hour: WindowTable | None = Field(default=None, description="For the 5-hour window alone.")
    seven_day: WindowTable | None = Field(default=None, description="For the 7-day window alone.")
    budget: BudgetTable | None = Field(default=None, description="Dollars of billed spend.")
    max_agents: Annotated[int, Field(ge=0, le=1000), _number()] | None = Field(
        default=None, description="Subagents in one task, or at one time, that need no yes."
    )
    compact: bool | None = Field(default=None, description="Compact long conversations between tasks.")
    alpha: Annotated[float, Field(ge=0.001, le=1), _number()] | None = Field(
        default=None, description="How much each new task moves what has been learned."
    )
    language: Annotated[Literal["en", "ja"], BeforeValidator(_lower)] | None = Field(
        default=None, description="The language of messages. Unset, it follows the locale."
    )
    prices: dict[str, Annotated[dict[Rate, Price], BeforeValidator(_lower_keys)]] | None = Field(
        default=None, description="By model: dollars per million tokens, and factors on them."
    )


def validate(source: str, path: str) -> Config:
    try:
        fields = ConfigFile.model_validate(tomllib.loads(source)).model_dump(exclude_none=True)
    except ValidationError as error:
        raise _first_problem(error, path) from None
    except (ValueError, RecursionError) as error:
        raise UserError("error.config_syntax", path=path, problem=error) from None
    windows = {name: fields.pop(name) for name in WINDOWS if name in fields}
    for table in (fields, *windows.values()):  # a low `refuse_at` takes an unset `confirm_at` along
        if "refuse_at" in table and "confirm_at" not in table:
            table["confirm_at"] = min(table["refuse_at"], fields.get("confirm_at", Config().confirm_at))
    config = Config(**fields, windows=windows)
    _check_order(config, path)
    return config


def _first_problem(error: ValidationError, path: str) -> UserError:
    first = error.errors()[0]
    parts = [str(part) for part in first["loc"] if part != "[key]"]
    setting = ".".join(parts)
    if first["type"] not in ("extra_forbidden", "model_type"):
        problem = _value_problem(first["type"], first.get("ctx", {}))
        return UserError("error.config_value", path=path, setting=setting, problem=problem)

    table: type[Table] = WindowTable
    if parts[0] == "budget":
        table = BudgetTable
    if first["type"] == "model_type":
        return UserError(
            "error.config_table", path=path, setting=setting, known=", ".join(table.model_fields)
        )
    if len(parts) == 1:
        table = ConfigFile
    return UserError("error.config_key", path=path, setting=setting, known=", ".join(table.model_fields))


def _value_problem(kind: str, bounds: dict[str, object]) -> UserError:
    if kind == "literal_error":
        return UserError("error.value.choice", known=str(bounds["expected"]).replace(" or ", ", "))
    return UserError(VALUE_PROBLEMS.get(kind, "error.value.type"), **bounds)


def _check_order(config: Config, path: str) -> None:
    if config.confirm_at > config.refuse_at:
        raise UserError("error.config_order", path=path, table="")
    for name, setting in config.settings().items():
        if setting.confirm_at > setting.refuse_at:
            raise UserError("error.config_order", path=path, table=f"{name}.")
        if setting.reserve >= setting.refuse_at:
            raise UserError("error.config_reserve", path=path, table=f"{name}.")
