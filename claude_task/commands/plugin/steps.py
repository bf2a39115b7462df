"""Hands each of the plugin's steps to its handler, which is imported only then."""

from importlib import import_module
lazy from contextlib import suppress

from claude_task.client.environment import current_job
from claude_task.client.payload import Payload
from claude_task.client.protocol import relay
from claude_task.live.settings import current_summary
from claude_task.model.session import Plugin
from claude_task.store.home import Home
from claude_task.store.screen import screen_path
from claude_task.store.sessions import mark_plugin, plugin_heard
from claude_task.store.stamp import WIRING
from claude_task.store.summary import bell_path, last_ring
from claude_task.view.language import use_language
lazy from claude_task.view.text import signed

HANDLERS: dict[type[relay.Relayed], str] = {
    relay.Starting: "start",
    relay.LimitsCommand: "limits",
    relay.Submitting: "prompt",
    relay.AfterCall: "call",
    relay.Idle: "idle",
    relay.AfterCompaction: "compaction",
    relay.Request: "request",
    relay.Rejected: "rejection",
    relay.Complete: "complete",
    relay.Spawning: "spawn",
    relay.Spawned: "spawn",
    relay.Abandoned: "spawn",
}


def reply_to(home: Home, payload: Payload, now: float) -> str:
    event = relay.parse_relayed(payload)
    # Another version's plugin would misread a reply, so its session is served by the command hooks.
    if event is None or (event.wiring != WIRING and not isinstance(event, relay.Idle)):
        return ""
    is_between_turns = isinstance(event, relay.Starting | relay.Submitting | relay.Idle)
    if event.wiring == WIRING and (is_between_turns or not plugin_heard(home, event.session)):
        is_machine_prompt = isinstance(event, relay.Submitting) and event.is_from_client
        with suppress(OSError):
            mark_plugin(home, event.session, Plugin(now, event.is_interactive, is_machine_prompt))
    rung = last_ring(home)
    summary = current_summary(home, event.session, now)
    use_language(summary.language)

    handler = import_module(f"claude_task.commands.plugin.{HANDLERS[type(event)]}")
    reply: relay.Reply = handler.reply_to(home, event, summary, now)
    if is_between_turns:
        reply = reply._replace(checks=summary.has_a_line or bool(current_job()))
    if event.is_interactive:
        reply = reply._replace(screen=screen_path(home, event.session))
    if reply.pause and event.is_interactive:  # anywhere else, the client signs it
        reply = reply._replace(pause=reply.pause._replace(text=signed(reply.pause.text)))
    if reply.pause or reply.stop or reply.bell:
        reply = reply._replace(bell=bell_path(home), rung=rung)
    return reply.as_json(event, now)
