"""`doctor`, `install` and `uninstall`."""

MESSAGES: dict[str, tuple[str, ...]] = {
    # doctor
    "doctor.ok": ("ok",),
    "doctor.warn": ("warn",),
    "doctor.fail": ("FAIL",),
    "doctor.not_installed": ("claude-task is not in {path}. Run `claude-task install`.",),
    "doctor.statusline": ("The status line runs.",),
    "doctor.statusline_broken": ("The status line does not run ({problem}). Run `claude-task install`.",),
    "doctor.hooks": ("The hooks run.",),
    "doctor.hooks_broken": ("The hooks do not run ({problem}). Run `claude-task install`.",),
    "doctor.problem.missing": ("not in settings.json",),
    "doctor.problem.timeout": ("no answer in {seconds} s",),
    "doctor.problem.exit": ("exit {code}",),
    "doctor.events_missing": ("Hook events are missing: {events}. Run `claude-task install`.",),
    "doctor.events_unknown": ("This Claude Code may not know {events}. Run `claude-task install`.",),
    "doctor.hooks_disabled": (
        "disableAllHooks turns off the hooks and the status line. Remove it from {path}.",
    ),
    "doctor.project_statusline": ("The statusLine in {path} replaces ours here. Remove it to get readings.",),
    "doctor.permissions": ("Claude may estimate freely, and needs your yes to approve.",),
    "doctor.permissions_broken": ("Permission rules are missing. Run `claude-task install`.",),
    "doctor.instructions": ("CLAUDE.md imports the instructions.",),
    "doctor.instructions_broken": ("CLAUDE.md does not import the instructions. Run `claude-task install`.",),
    "doctor.path": ("claude-task is on PATH.",),
    "doctor.path_broken": ("claude-task is not on PATH. Run `pipx ensurepath` or `uv tool update-shell`.",),
    "doctor.plugin": ("The plugin forwards limits where no status line runs.",),
    "doctor.plugin_broken": (
        "No limits arrive under `claude -p` or in the IDE. Update Claude Code, then install again.",
    ),
    "doctor.reading": ("The last reading is {age} old.",),
    "doctor.old_reading": ("The last reading is {age} old. A prompt in Claude Code refreshes it.",),
    "doctor.no_reading": ("No reading yet. Send a prompt in Claude Code; API keys have no limits to read.",),
    "doctor.unreadable_lines": (
        "Lines that cannot be read, and so are left out: {count}, in {path}. They are kept, for you to mend.",
    ),
    "doctor.no_session_yet": ("No session has begun since install, so its calls cannot be checked yet.",),
    "doctor.arrived": ("The hooks and the status line were called in the last session, {age} ago.",),
    "doctor.hooks_silent": (
        "A session ran in {folder} {age} ago, and none of our hooks were called. Likely causes: one invalid "
        "value makes Claude Code skip all of {path} (it says so at startup, and in /doctor); managed "
        "settings with allowManagedHooksOnly; disableAllHooks; a folder that is not trusted. "
        "Fix that, and send a prompt in a new session.",
    ),
    "doctor.headless_silent": (
        "A headless session ran in {folder} {age} ago, and none of our hooks were called. Likely causes: "
        "--bare, SDK settings that leave out the user's, or a settings file that Claude Code skips.",
    ),
    "doctor.line_silent": (
        "A session ran in {folder} {age} ago, and reported no limits to us. Likely causes: another "
        "statusLine in that project or in managed settings; an IDE or `claude -p` without the plugin.",
    ),
    "doctor.overriding_rule": (
        'The {kind} rule "{rule}" in {path} beats ours, so Claude cannot estimate freely. Narrow it.',
    ),
    "doctor.sandbox": (
        "The sandbox is on in {path}, and blocks our writes. Run `claude-task install`, or add {state} to "
        "sandbox.filesystem.allowWrite.",
    ),
    "doctor.outdated": (
        "The wiring is older than this claude-task or this Claude Code. Run `claude-task install`.",
    ),
    "doctor.state": ("State: {path}",),
    "doctor.config": ("Config: {path}",),
    "doctor.no_errors": ("No hook errors in the last 7 days.",),
    "doctor.errors": ("Hook errors in the last 7 days: {count}, in {path}. The latest: {last}",),
    "doctor.variable": ("{name} puts subagents that name no model on {model}.",),
    "doctor.variable_forced": (
        "{name} overrides every definition and call with {model}. Unset {name}_FORCE.",
    ),
    "doctor.inherits": (
        "{agent} inherits {model}. Give it a cheaper `model:` in a definition; see examples/agents.",
    ),
    "doctor.effort": ("{agent} sets `effort`, which {model} ignores. Remove it.",),
    "doctor.agent_columns": ("Subagents under {model}|runs on|because",),
    "doctor.source.definition": ("its definition",),
    "doctor.source.seen": ("its last run",),
    "doctor.source.variable": ("the variable",),
    "doctor.source.forced": ("the forced variable",),
    "doctor.source.inherited": ("inherited",),
    # install and uninstall
    "install.create": ("create  {path}",),
    "install.change": ("change  {path}",),
    "install.delete": ("delete  {path}",),
    "install.statusline": ("+ status line",),
    "install.chained": ("+ status line, below the one you have",),
    "install.hooks": ("+ hooks: {events}",),
    "install.entry": ("+ {setting}: {value}",),
    "install.import": ("+ one line that imports the instructions",),
    "install.no_client": (
        "No `claude` on PATH, so only long-standing hook events are wired. Install again once it is there.",
    ),
    "install.tangled": (
        "{path}: {setting} runs claude-task inside a command that someone has changed, and the two cannot "
        "be told apart safely. Take claude-task out of it and try again; nothing was changed.",
    ),
    "install.ask": ("Make these changes?",),
    "install.nothing": ("Nothing to change.",),
    "install.dry_run": ("Dry run: nothing was changed.",),
    "install.done": (
        "Installed, with backups in {path}. Restart Claude Code, then run `claude-task doctor`.",
    ),
    "uninstall.done": ("Uninstalled. Your history stays in {path}.",),
}
