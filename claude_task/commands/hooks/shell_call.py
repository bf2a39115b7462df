"""Claude is about to run a shell command that names claude-task."""

from claude_task.client.caller import SESSION_VARIABLE, find_caller
from claude_task.client.protocol.answers import Answer
from claude_task.client.protocol.calls import calls_in
from claude_task.client.protocol.events import ShellCall
from claude_task.commands.cli import changes_a_task, is_approval, needs_a_yes
from claude_task.store.home import Home
from claude_task.store.summary import load_summary
from claude_task.view.language import use_language
from claude_task.view.text import say
lazy from claude_task.stops.approval import show_for_approval
lazy from claude_task.view.question import approval_dialog


def before_shell_call(home: Home, call: ShellCall, answer: Answer, now: float) -> None:
    calls = calls_in(call.command, call.is_powershell)
    use_language(load_summary(home).language)
    if call.agent:
        # A subagent shares its parent's session id, so its call would replace or settle the parent's task.
        if any(changes_a_task(arguments) for arguments in calls):
            answer.denial = say("deny.subagent")
    elif any(is_approval(arguments) for arguments in calls):
        if _is_only_an_approval(call, calls):
            _ask_for_approval(home, call, answer, now)
        else:
            answer.denial = say("ask.approve_alone")
    elif any(needs_a_yes(arguments) for arguments in calls):
        answer.question = say("ask.command")


def _is_only_an_approval(call: ShellCall, calls: list[list[str]]) -> bool:
    """For this session. Or else the dialog would not show all that a yes does."""
    acting = [arguments for arguments in calls if changes_a_task(arguments) or needs_a_yes(arguments)]
    names_a_session = SESSION_VARIABLE in call.command or any("--session" in word for word in acting[0])
    return len(acting) == 1 and not names_a_session


def _ask_for_approval(home: Home, call: ShellCall, answer: Answer, now: float) -> None:
    """The permission dialog is the question, so it has to show the figures."""
    caller = find_caller(call.session)._replace(folder=call.folder, is_claude=True)
    to_approve = show_for_approval(home, caller, now)
    if to_approve is None:  # a yes would go to whatever stop came while the client's own dialog was open
        answer.denial = say("error.nothing_to_approve")
        return
    figures = approval_dialog(to_approve)
    if call.shows_dialogs:
        answer.question = figures
    else:
        answer.denial = say("ask.no_dialog")
        answer.to_user += [figures, say("ask.type_this")]
