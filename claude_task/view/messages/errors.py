"""Errors. Each says what to do."""

MESSAGES: dict[str, tuple[str, ...]] = {
    "error": ("claude-task: {problem}",),
    "error.usage": ("{problem} See `claude-task --help`.",),
    "error.negative": ("Numbers cannot be negative. Give MINUTES and --turns above 0.",),
    "error.range": ("{name} must be {kind} from {least} to {most}, not {value}.",),
    "error.whole_number": ("a whole number",),
    "error.number": ("a number",),
    "error.no_description": ('Describe the task, as in: claude-task "Fix the parser" 20 --turns 12',),
    "error.long_description": ("The description is over {most} characters. Shorten it.",),
    "error.no_size": (
        '"{description}" is not a command. To estimate it as a task, add MINUTES or --turns N.',
    ),
    "error.one_action": ("Give only one of --done, --cancel, --approve and --wait.",),
    "error.wait_stale": ("There is no fresh reading, so no reset to wait for. See `claude-task doctor`.",),
    "error.wait_headless": (
        "Under `claude -p`, nothing waits over 10 minutes. Start such work with claude-task-run.",
    ),
    "error.wait_unwired": (
        "Nothing here could wake the session. Update Claude Code, and run `claude-task install`.",
    ),
    "error.wait_idle": ("Claude is idle, so nothing would wake it. Ask Claude to wait instead.",),
    "error.no_command": (
        'Give the command after --, as in: claude-task-run "Tests" 20 -- claude -p "Fix them"',
    ),
    "error.no_program": ('"{name}" is not a program on PATH.',),
    "error.job_size": ("This job has not run before. Add MINUTES or --turns N.",),
    "error.job_step": ("The job could not be judged (exit {code}). See `claude-task doctor`.",),
    "error.as_said": ("{problem}",),
    "error.period": ("Give either --days or --all.",),
    "error.agent_count": ("--agents {agents} is fewer than the {named} given with --agent. Drop --agents.",),
    "error.agent_spec": ('"{spec}" is not TYPE or TYPE:MODEL. Write it like --agent Explore:haiku.',),
    "error.model": ('"{model}" is not a model. Use haiku, sonnet, opus, fable or a full id.',),
    "error.no_task": (
        'No task is open. Start one with: claude-task "Description" MINUTES --turns N',
        '開いているタスクがありません。開始するには: claude-task "説明" 分数 --turns N',
    ),
    "error.nothing_to_approve": ("Nothing is waiting for approval. Estimate the task first.",),
    "error.which_session": ("Several sessions are open here. Choose one: {choices}",),
    "error.needs_yes": ("Nothing was changed. Answer y on a terminal, or add --yes.",),
    "error.not_saved": (
        "Cannot write {path} ({problem}). Free space there, or add it to sandbox.filesystem.allowWrite.",
    ),
    "error.no_drive": (
        "The drive that holds {path} is missing. Connect it, or set CLAUDE_TASK_HOME to another folder.",
    ),
    "error.locked": ("Another claude-task is holding {path}. Try again in a moment.",),
    "error.file": ("Cannot use {path} ({problem}). Fix that and try again.",),
    "error.read_only": ("{path} is read-only. Make it writable and try again; nothing was changed.",),
    "error.not_utf8": ("{path} is not UTF-8. Save it as UTF-8.",),
    "error.newer_format": (
        "{path} was written by a newer claude-task (format {version}). Upgrade claude-task.",
    ),
    "error.payload_size": ("Skipped a payload of over {megabytes} MB.",),
    "error.config_syntax": ("{path} is not valid TOML: {problem}. Fix that line.",),
    "error.config_key": ("{path} has an unknown setting, {setting}. Use one of: {known}.",),
    "error.config_value": ("{path}: {setting} is wrong. {problem}.",),
    "error.config_table": ("{path}: {setting} is a table. Write [{setting}], and below it any of: {known}.",),
    "error.config_order": ("{path}: {table}confirm_at is above {table}refuse_at. Lower it.",),
    "error.config_reserve": ("{path}: {table}reserve leaves nothing under refuse_at. Lower it.",),
    "error.settings_syntax": ("{path} is not valid JSON at line {line}: {problem}. Fix that line.",),
    "error.settings_shape": ("{path}: {setting} is not of the type that Claude Code expects. Fix it.",),
    "error.no_frontmatter": ("{path} does not start with a --- block, so it defines no agent. Add one.",),
    "error.bad_frontmatter": (
        "Claude Code skips {path}: the lines between its --- marks are not `name: value` YAML. Fix them.",
    ),
    "error.missing_field": ("Claude Code skips {path}: it has no `{field}:` line. Add one.",),
}
