"""The result of `doctor`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from claude_task.setup.doctor import Diagnosis
from claude_task.view.doctor import check_message
from claude_task.view.results.base import About, Result


@dataclass(kw_only=True)
class Finding:
    level: Annotated[Literal["ok", "warn", "fail"], About("Only fail changes the exit code.")]
    check: Annotated[str, About("The finding's name.")]
    message: Annotated[str, About("The finding, in English.")]


@dataclass(kw_only=True)
class AgentModel:
    model: Annotated[str, About("The model that the subagent runs on.")]
    source: Annotated[str, About("What chose it: call, definition, variable, forced or inherited.")]


@dataclass(kw_only=True)
class DoctorResult(Result):
    """Checks of the wiring, and the model that each subagent runs on."""

    ok: Annotated[bool, About("Whether no check failed.")]
    checks: Annotated[list[Finding], About("Every finding.")]
    model: Annotated[str, About("The main conversation's model.")]
    agents: Annotated[dict[str, AgentModel], About("By subagent type.")]


def doctor_result(diagnosis: Diagnosis) -> DoctorResult:
    findings = []
    for check in diagnosis.checks:
        _, _, name = check.key.partition(".")
        findings.append(Finding(level=check.level, check=name, message=check_message(check)))
    agents = {}
    for agent_type, resolved in diagnosis.agents.items():
        agents[agent_type] = AgentModel(model=resolved.model, source=resolved.source)
    return DoctorResult(ok=diagnosis.is_sound, checks=findings, model=diagnosis.parent, agents=agents)
