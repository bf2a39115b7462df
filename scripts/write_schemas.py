"""Writes docs/schemas/ from the types of the JSON results and of config.toml. Run it with `make schemas`."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from claude_task.store.config_schema import ConfigFile
from claude_task.view.results.approve import ApproveResult
from claude_task.view.results.cancel import CancelResult
from claude_task.view.results.doctor import DoctorResult
from claude_task.view.results.done import DoneResult
from claude_task.view.results.estimate import EstimateResult
from claude_task.view.results.history import HistoryResult
from claude_task.view.results.report import ReportResult
from claude_task.view.results.status import StatusResult
from claude_task.view.results.wait import WaitResult

FOLDER = Path(__file__).parent.parent / "docs" / "schemas"
RESULTS: dict[str, Any] = {
    "approve": ApproveResult,
    "cancel": CancelResult,
    "wait": WaitResult,
    "doctor": DoctorResult,
    "done": DoneResult,
    "estimate": EstimateResult,
    "history": HistoryResult,
    "report": ReportResult,
    "status": StatusResult,
}


def schemas() -> dict[str, dict[str, Any]]:
    dialect = {"$schema": GenerateJsonSchema.schema_dialect}
    by_name = {"config": dialect | ConfigFile.model_json_schema()}
    for name, result in RESULTS.items():
        by_name[name] = dialect | TypeAdapter(result).json_schema(mode="serialization")
    return by_name


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, schema in schemas().items():
        (FOLDER / f"{name}.json").write_text(json.dumps(schema, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
