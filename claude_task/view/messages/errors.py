"""Errors. Each says what to do."""

MESSAGES: dict[str, tuple[str, ...]] = {
    "error": ("claude-task: {problem}", "claude-task: {problem}"),
    "error.usage": (
        "{problem} See `{program} --help`.",
        "{problem}使い方は `{program} --help` で確認できます。",
    ),
    "error.negative": (
        "Numbers cannot be negative. Give MINUTES and --turns above 0.",
        "負の数は使えません。MINUTES と --turns には 0 より大きい値を指定してください。",
    ),
    "error.no_option": ("There is no option {option}.", "{option} というオプションはありません。"),
    "error.near_option": (
        "There is no option {option}. Did you mean {near}?",
        "{option} というオプションはありません。{near} の間違いではありませんか。",
    ),
    "error.needs_value": ("{option} needs a value.", "{option} には値が必要です。"),
    "error.takes_no_value": ("{option} takes no value.", "{option} に値は指定できません。"),
    "error.no_argument": ("{name} is missing.", "{name} が指定されていません。"),
    "error.extra_arguments": ("Too many arguments: {arguments}.", "余分な引数があります: {arguments}。"),
    "error.whole_number": (
        "{name} must be a whole number from {least} to {most}, not {value}.",
        "{name} には {least} から {most} までの整数を指定してください(指定された値: {value})。",
    ),
    "error.number": (
        "{name} must be a number from {least} to {most}, not {value}.",
        "{name} には {least} から {most} までの数値を指定してください(指定された値: {value})。",
    ),
    "error.no_description": (
        'Describe the task, as in: claude-task "Fix the parser" 20 --turns 12',
        'タスクの説明を指定してください。例: claude-task "パーサーの修正" 20 --turns 12',
    ),
    "error.long_description": (
        "The description is over {most} characters. Shorten it.",
        "説明が{most}文字を超えています。短くしてください。",
    ),
    "error.no_size": (
        '"{description}" is not a command. To estimate it as a task, add MINUTES or --turns N.',
        "「{description}」というコマンドはありません。タスクとして見積もるには、"
        "分数か --turns N を付けてください。",
    ),
    "error.one_action": (
        "Give only one of --done, --cancel, --approve and --wait.",
        "--done、--cancel、--approve、--wait は、どれか1つだけ指定してください。",
    ),
    "error.wait_stale": (
        "There is no fresh reading, so no reset to wait for. See `claude-task doctor`.",
        "最新の使用量がわからないため、リセットを待てません。`claude-task doctor` で確認してください。",
    ),
    "error.wait_headless": (
        "Under `claude -p`, nothing waits over 10 minutes. Start such work with claude-task-run.",
        "`claude -p` では10分を超えて待てません。このような作業は claude-task-run で始めてください。",
    ),
    "error.wait_unheard": (
        "claude-task's plugin has not been heard from in this session, so nothing could wake it. Are plugins or hooks turned off? See `claude-task doctor`.",
        "このセッションでは claude-task のプラグインが動いておらず、再開できません。プラグインやフックが無効になっていませんか。`claude-task doctor` で確認してください。",
    ),
    "error.old_client": (
        "Claude Code {found} is too old: claude-task needs {oldest} or later. Update it, and install again.",
        "Claude Code {found} は古すぎます。claude-task には {oldest} 以降が必要です。更新してから install し直してください。",
    ),
    "error.no_command": (
        'Give the command after --, as in: claude-task-run "Tests" 20 -- claude -p "Fix them"',
        '-- の後にコマンドを指定してください。例: claude-task-run "テスト" 20 -- claude -p "直して"',
    ),
    "error.no_program": (
        '"{name}" is not a program on PATH.',
        "「{name}」というプログラムは PATH 上にありません。",
    ),
    "error.job_size": (
        "This job has not run before. Add MINUTES or --turns N.",
        "初めて実行するジョブです。分数か --turns N を付けてください。",
    ),
    "error.job_budget": (
        "This job is billed, and its budget cannot be read. {problem}",
        "このジョブは有料ですが、予算を読み取れません。{problem}",
    ),
    "error.job_bare": (
        "With --bare, --safe-mode or disableAllHooks, Claude Code loads no hook or plugin, so nothing could keep this job to your budget or reserve. Leave it out.",
        "--bare、--safe-mode、disableAllHooks では Claude Code がフックもプラグインも読み込まないため、このジョブを予算や予備の範囲に抑えられません。外してください。",
    ),
    "error.job_step": (
        "The job could not be judged (exit {code}). See `claude-task doctor`.",
        "ジョブを判定できませんでした(終了コード {code})。`claude-task doctor` で確認してください。",
    ),
    "error.as_said": ("{problem}", "{problem}"),
    "error.period": (
        "Give either --days or --all.",
        "--days と --all は、どちらか一方だけ指定してください。",
    ),
    "error.queue_under_way": (
        "{id} is already under way, so it has no place to move from.",
        "{id} はすでに始まっているため、移動できません。",
    ),
    "error.queue_id": (
        "Nothing in the queue has the id {id}. See `claude-task queue`.",
        "ID が {id} のものはキューにありません。`claude-task queue` を確認してください。",
    ),
    "error.queue_usage": (
        "Write `claude-task queue`, `claude-task queue cancel ID` or `claude-task queue first ID`.",
        "`claude-task queue`、`claude-task queue cancel ID`、`claude-task queue first ID` のいずれかで指定してください。",
    ),
    "error.off_here": (
        "Give either MINUTES or --here.",
        "MINUTES と --here はどちらか一方だけ指定してください。",
    ),
    "error.agent_count": (
        "--agents {agents} is fewer than the {named} given with --agent. Drop --agents.",
        "--agents {agents} は、--agent で指定した{named}体より少ない数です。--agents を外してください。",
    ),
    "error.agent_spec": (
        '"{spec}" is not TYPE or TYPE:MODEL. Write it like --agent Explore:haiku.',
        "「{spec}」は TYPE または TYPE:MODEL の形ではありません。例: --agent Explore:haiku",
    ),
    "error.model": (
        '"{model}" is not a model. Use haiku, sonnet, opus, fable or a full id.',
        "「{model}」というモデルはありません。haiku、sonnet、opus、fable か、"
        "完全なモデル ID を指定してください。",
    ),
    "error.no_task": (
        'No task is open. Start one with: claude-task "Description" MINUTES --turns N',
        '開いているタスクがありません。開始するには: claude-task "説明" 分数 --turns N',
    ),
    "error.nothing_to_approve": (
        "Nothing is waiting for approval. Estimate the task first.",
        "承認待ちのものはありません。先にタスクを見積もってください。",
    ),
    "error.which_session": (
        "Several sessions are open here. Choose one: {choices}",
        "ここでは複数のセッションが開いています。1つ選んでください: {choices}",
    ),
    "error.needs_yes": (
        "Nothing was changed. Answer y on a terminal, or add --yes.",
        "何も変更していません。ターミナルで y と答えるか、--yes を付けてください。",
    ),
    "error.config_left": (
        "{problem} Your edit is saved, but does not hold until that is fixed.",
        "{problem} 編集は保存されていますが、直すまで有効になりません。",
    ),
    "error.editor": (
        "The editor failed. Set VISUAL or EDITOR, or open {path} yourself.",
        "エディターが失敗しました。VISUAL か EDITOR を設定するか、{path} を自分で開いてください。",
    ),
    "error.no_terminal": (
        "An editor needs a terminal. Run `claude-task config` in one, or open {path} yourself.",
        "エディターには端末が必要です。端末で `claude-task config` を実行するか、{path} を自分で開いてください。",
    ),
    "error.not_saved": (
        "Cannot write {path} ({problem}). Free space there, or add it to sandbox.filesystem.allowWrite.",
        "{path} に書き込めません({problem})。空きを作るか、"
        "sandbox.filesystem.allowWrite に追加してください。",
    ),
    "error.no_drive": (
        "The drive that holds {path} is missing. Connect it, or set CLAUDE_TASK_HOME to another folder.",
        "{path} のあるドライブが見つかりません。接続するか、"
        "CLAUDE_TASK_HOME に別のフォルダーを指定してください。",
    ),
    "error.locked": (
        "Another claude-task is holding {path}. Try again in a moment.",
        "別の claude-task が {path} を使用中です。少し待ってからやり直してください。",
    ),
    "error.file": (
        "Cannot use {path} ({problem}). Fix that and try again.",
        "{path} を使えません({problem})。原因を取り除いてからやり直してください。",
    ),
    "error.system": (
        "Cannot go on ({problem}). Fix that and try again.",
        "続行できません({problem})。原因を取り除いてからやり直してください。",
    ),
    "error.name_encoding": (
        "A folder's name cannot be written in {encoding}. Use UTF-8 for your locale and your folders' names.",
        "フォルダ名を {encoding} で書けません。ロケールとフォルダ名には UTF-8 を使ってください。",
    ),
    "error.read_only": (
        "{path} is read-only. Make it writable and try again; nothing was changed.",
        "{path} は読み取り専用です。書き込めるようにしてからやり直してください。何も変更していません。",
    ),
    "error.not_utf8": (
        "{path} is not UTF-8. Save it as UTF-8.",
        "{path} の文字コードが UTF-8 ではありません。UTF-8 で保存し直してください。",
    ),
    "error.config_unreadable": ("{path} cannot be read: {cause}.", "{path} を読めません: {cause}。"),
    "error.newer_format": (
        "{path} was written by a newer claude-task (format {version}). Upgrade claude-task.",
        "{path} は新しい claude-task で書かれています(形式 {version})。claude-task を更新してください。",
    ),
    "error.payload_size": (
        "Skipped a payload of over {megabytes} MB.",
        "{megabytes} MB を超える入力を読み飛ばしました。",
    ),
    "error.config_syntax": (
        "{path} is not valid TOML: {problem}. Fix that line.",
        "{path} は TOML として正しくありません: {problem}。その行を直してください。",
    ),
    "error.config_key": (
        "{path} has an unknown setting, {setting}. Use one of: {known}.",
        "{path} の {setting} という設定はありません。使える設定: {known}。",
    ),
    "error.config_value": ("{path}: {setting} {problem}", "{path}: {setting} {problem}"),
    "error.value.at_least": ("must be at least {ge:,.10g}.", "は {ge:,.10g} 以上にしてください。"),
    "error.value.at_most": ("must be at most {le:,.10g}.", "は {le:,.10g} 以下にしてください。"),
    "error.value.above": ("must be above {gt:,.10g}.", "は {gt:,.10g} より大きくしてください。"),
    "error.value.below": ("must be below {lt:,.10g}.", "は {lt:,.10g} 未満にしてください。"),
    "error.value.number": ("must be a number.", "は数値にしてください。"),
    "error.value.bool": ("must be true or false.", "は true か false にしてください。"),
    "error.value.whole": ("must be a whole number.", "は整数にしてください。"),
    "error.value.twice": (
        "has a setting twice, in different letter case. Remove one.",
        "に大文字小文字だけが違う設定が2つあります。片方を消してください。",
    ),
    "error.value.choice": (
        "is wrong. Use one of: {known}.",
        "が正しくありません。次のどれかにしてください: {known}。",
    ),
    "error.value.type": (
        "is of the wrong type. See docs/reference/config.md.",
        "の型が正しくありません。docs/reference/config.md を参照してください。",
    ),
    "error.config_table": (
        "{path}: {setting} is a table. Write [{setting}], and below it any of: {known}.",
        "{path}: {setting} はテーブルです。[{setting}] と書き、その下に設定を並べてください: {known}。",
    ),
    "error.config_order": (
        "{path}: {table}confirm_at is above {table}refuse_at. Lower it.",
        "{path}: {table}confirm_at が {table}refuse_at を超えています。値を下げてください。",
    ),
    "error.config_reserve": (
        "{path}: {table}reserve leaves nothing under refuse_at. Lower it.",
        "{path}: {table}reserve が大きすぎて、refuse_at までに使える分が残りません。値を下げてください。",
    ),
    "error.settings_syntax": (
        "{path} is not valid JSON at line {line}: {problem}. Fix that line.",
        "{path} の{line}行目が JSON として正しくありません: {problem}。その行を直してください。",
    ),
    "error.settings_shape": (
        "{path}: {setting} is not of the type that Claude Code expects. Fix it.",
        "{path}: {setting} の型が、Claude Code の想定と異なります。直してください。",
    ),
    "error.no_frontmatter": (
        "{path} does not start with a --- block, so it defines no agent. Add one.",
        "{path} は先頭に --- のブロックがないため、エージェントの定義になりません。追加してください。",
    ),
    "error.bad_frontmatter": (
        "Claude Code skips {path}: the lines between its --- marks are not `name: value` YAML. Fix them.",
        "Claude Code は {path} を無視します: --- の間が `name: value` 形式の YAML ではありません。"
        "直してください。",
    ),
    "error.missing_field": (
        "Claude Code skips {path}: it has no `{field}:` line. Add one.",
        "Claude Code は {path} を無視します: `{field}:` の行がありません。追加してください。",
    ),
}
