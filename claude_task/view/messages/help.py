"""`--help`. A paragraph that starts with \\b keeps its lines."""

MESSAGES: dict[str, tuple[str, ...]] = {
    "help.usage": ("Usage:", "使い方:"),
    "help.options": ("Options", "オプション"),
    "help.commands": ("Commands", "コマンド"),
    "help.help": ("Show this message and exit.", "このヘルプを表示します。"),
    "help.version": ("Show the version and exit.", "バージョンを表示します。"),
    "help.main": (
        "Does this task fit your 5-hour and 7-day Claude limits?\n\n"
        "\b\n"
        '  claude-task "Write the report" 40 --turns 22\n'
        "  claude-task --done\n\n"
        "Each command has its own --help; the estimate's is `claude-task start --help`.",
        "そのタスクは、Claude の5時間と7日間の上限に収まりますか?\n\n"
        "\b\n"
        '  claude-task "レポートを書く" 40 --turns 22\n'
        "  claude-task --done\n\n"
        "\b\n"
        "各コマンドの詳細は --help で表示できます。\n"
        "見積もりについては `claude-task start --help` をご覧ください。",
    ),
    "help.run": (
        "Wait until the job fits your limits, then run the command after `--`.\n\n"
        "\b\n"
        '  claude-task-run "Nightly tests" --turns 40 -- claude -p "Fix what fails"\n\n'
        "A job that nears the limit is held until the reset. One that has run before needs no size.",
        "ジョブが上限に収まるまで待ってから、`--` の後のコマンドを実行します。\n\n"
        "\b\n"
        '  claude-task-run "夜間テスト" --turns 40 -- claude -p "失敗を直して"\n\n'
        "\b\n"
        "上限に近づいたジョブは、リセットまで一時停止します。\n"
        "実行したことのあるジョブは、分数やターン数を省略できます。",
    ),
    "help.start": (
        "Estimate a task and open it. The word `start` is optional.",
        "タスクを見積もって開始します。`start` は省略できます。",
    ),
    "help.start.turns": ("Model responses the work will take.", "作業にかかるモデルの応答回数。"),
    "help.start.agents": ("Subagents in all.", "サブエージェントの総数。"),
    "help.start.agent": ("One subagent. Repeat for each.", "サブエージェント1体。1体ごとに指定します。"),
    "help.start.model": (
        "What if the conversation switched to this model?",
        "このモデルに切り替えた場合を見積もります。",
    ),
    "help.start.dry_run": ("Judge only; open no task.", "判定だけを行い、タスクは開きません。"),
    "help.start.exit_code": (
        "Exit 0 for ok, 10 for confirm, 11 for refuse, 12 for unknown.",
        "終了コード: ok 0、confirm 10、refuse 11、unknown 12。",
    ),
    "help.done": (
        "Close the task, and learn from what it really cost.",
        "タスクを閉じ、実際の使用量から学習します。",
    ),
    "help.cancel": (
        "Drop the task, and learn nothing from it.",
        "タスクを取り消します。学習には使いません。",
    ),
    "help.approve": (
        "Say yes to the task, a denied launch or a halt.",
        "タスクや、止められた起動・作業を承認します。",
    ),
    "help.wait": (
        "Park the task until the reset, when Claude is woken.",
        "リセットまでタスクを待機させ、その後 Claude を再開します。",
    ),
    "help.queue": (
        "List what waits or runs unattended; cancel one, or put it first.",
        "待機中・無人実行中のものを一覧、取り消し、先頭へ移動します。",
    ),
    "help.off": (
        "Silence the plan's verdicts and notices, for 60 minutes or MINUTES.",
        "プランの判定と通知を、60分間または MINUTES の間止めます。",
    ),
    "help.off.here": (
        "In this folder, until `claude-task on`.",
        "このフォルダーで、`claude-task on` まで止めます。",
    ),
    "help.on": ("Undo `off`.", "`off` を取り消します。"),
    "help.status": (
        "Show the limits, the open tasks and the week's pace.",
        "上限、進行中のタスク、週のペースを表示します。",
    ),
    "help.status.full": ("Also show what has been learned.", "学習した内容も表示します。"),
    "help.history": (
        "Show recent tasks, and how good all the forecasts were.",
        "最近のタスクと、見積もりの精度を表示します。",
    ),
    "help.history.last": ("Tasks to list ({default}).", "表示するタスクの数(既定は {default})。"),
    "help.report": (
        "Show where the allowance went, and what would have saved most.",
        "使用量の内訳と、効果の大きい節約方法を表示します。",
    ),
    "help.report.days": ("How far back to look ({default}).", "さかのぼる日数(既定は {default})。"),
    "help.report.all": ("Everything on record.", "記録にあるすべて。"),
    "help.doctor": (
        "Check the wiring, and the model that each subagent runs on.",
        "連携の設定と、各サブエージェントのモデルを点検します。",
    ),
    "help.config": ("Edit config.toml, and check it.", "config.toml を編集して検査します。"),
    "help.demo.html": (
        "Write the sample report page instead.",
        "代わりにサンプルのレポートページを出力します。",
    ),
    "help.demo": (
        "Show every verdict on a sample, in a temporary folder.",
        "一時フォルダーのサンプルで、すべての判定を実演します。",
    ),
    "help.install": ("Wire claude-task into Claude Code.", "claude-task を Claude Code に組み込みます。"),
    "help.install.yes": ("Do not ask.", "確認せずに実行します。"),
    "help.install.dry_run": ("Only show the changes.", "変更内容の表示だけを行います。"),
    "help.uninstall": (
        "Remove what install added. History is kept.",
        "install で追加したものを削除します。履歴は残ります。",
    ),
    "help.json": ("Print JSON.", "JSON で出力します。"),
    "help.session": (
        "The Claude Code session, if not the caller's.",
        "対象の Claude Code セッション(既定は呼び出し元)。",
    ),
    "help.run.turns": ("Model responses the job will take.", "ジョブにかかるモデルの応答回数。"),
    "help.run.reserve": (
        "Leave this much of the plan's shortest window.",
        "プランの最も短い枠をこれだけ残します。",
    ),
    "help.run.max_wait": (
        "The longest that each wait or hold may last ({default}).",
        "1回の待機や一時停止の最長時間(既定は {default} 分)。",
    ),
}
