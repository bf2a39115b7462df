"""A job's subagent starts or ends. No other hook comes before an agent's first request."""

import time

from claude_task.client.protocol.answers import Answer
from claude_task.client.protocol.events import AgentEnd, AgentStart
from claude_task.commands.hooks.request import hold_or_halt
from claude_task.live.outlook import look_ahead
from claude_task.store import jobs
from claude_task.store.home import Home
from claude_task.store.summary import load_summary


def on_job_agent(home: Home, job_id: str, event: AgentStart | AgentEnd, answer: Answer) -> None:
    if not event.agent or not jobs.is_alive(home, job_id):
        return
    if isinstance(event, AgentEnd):
        jobs.remove_agent(home, job_id, event.agent)
        return
    jobs.add_agent(home, job_id, event.agent)
    summary = load_summary(home)
    hold_or_halt(home, job_id, event, look_ahead(home, event, summary, time.time()), summary, answer)
