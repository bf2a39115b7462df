"""`doctor`, `install` and `uninstall`."""

MESSAGES: dict[str, tuple[str, ...]] = {
    # doctor
    "doctor.ok": ("ok", "正常"),
    "doctor.warn": ("warn", "注意"),
    "doctor.fail": ("FAIL", "異常"),
    "doctor.not_installed": (
        "claude-task is not in {path}. Run `claude-task install`.",
        "{path} に claude-task が登録されていません。`claude-task install` を実行してください。",
    ),
    "doctor.statusline": ("The status line runs.", "ステータスラインは動作しています。"),
    "doctor.statusline_broken": (
        "The status line does not run ({problem}). Run `claude-task install`.",
        "ステータスラインが動作しません({problem})。`claude-task install` を実行してください。",
    ),
    "doctor.hooks": ("The hooks run.", "フックは動作しています。"),
    "doctor.hooks_broken": (
        "The hooks do not run ({problem}). Run `claude-task install`.",
        "フックが動作しません({problem})。`claude-task install` を実行してください。",
    ),
    "doctor.problem.missing": ("not in settings.json", "settings.json に未登録"),
    "doctor.problem.timeout": ("no answer in {seconds} s", "{seconds}秒待っても応答なし"),
    "doctor.problem.exit": ("exit {code}", "終了コード {code}"),
    "doctor.events_missing": (
        "Hook events are missing: {events}. Run `claude-task install`.",
        "フックのイベントが足りません: {events}。`claude-task install` を実行してください。",
    ),
    "doctor.events_unknown": (
        "This Claude Code may not know {events}. Run `claude-task install`.",
        "この Claude Code は {events} に未対応かもしれません。`claude-task install` を実行してください。",
    ),
    "doctor.hooks_disabled": (
        "disableAllHooks turns off the hooks and the status line. Remove it from {path}.",
        "disableAllHooks により、フックとステータスラインが無効です。{path} から削除してください。",
    ),
    "doctor.project_statusline": (
        "The statusLine in {path} replaces ours here. Remove it to get readings.",
        "ここでは {path} の statusLine が優先されます。使用量を取得するには、その設定を削除してください。",
    ),
    "doctor.permissions": (
        "Claude may estimate freely, and needs your yes to approve.",
        "Claude は自由に見積もりができ、承認にはあなたの許可が必要です。",
    ),
    "doctor.permissions_broken": (
        "Permission rules are missing. Run `claude-task install`.",
        "権限ルールが足りません。`claude-task install` を実行してください。",
    ),
    "doctor.instructions": (
        "CLAUDE.md imports the instructions.",
        "CLAUDE.md は指示ファイルを読み込んでいます。",
    ),
    "doctor.instructions_broken": (
        "CLAUDE.md does not import the instructions. Run `claude-task install`.",
        "CLAUDE.md が指示ファイルを読み込んでいません。`claude-task install` を実行してください。",
    ),
    "doctor.path": ("claude-task is on PATH.", "claude-task は PATH 上にあります。"),
    "doctor.path_broken": (
        "claude-task is not on PATH. Run `pipx ensurepath` or `uv tool update-shell`.",
        "claude-task が PATH 上にありません。"
        "`pipx ensurepath` か `uv tool update-shell` を実行してください。",
    ),
    "doctor.plugin": ("The plugin is in place.", "プラグインは配置されています。"),
    "doctor.plugin_broken": (
        "The plugin is missing or changed, so nothing can wait, and no limits arrive under `claude -p` or in the IDE. Update Claude Code, then install again.",
        "プラグインがないか変更されているため、待機できず、`claude -p` や IDE では上限も届きません。Claude Code を更新してから install し直してください。",
    ),
    "doctor.plugin_silent": (
        "The plugin was not heard from in the session in {folder}, so nothing there can pause or be parked. Likely causes: enabledPlugins, disableAllHooks or a managed policy.",
        "{folder} のセッションではプラグインが動いておらず、一時停止も待機もできません。考えられる原因: enabledPlugins、disableAllHooks、管理ポリシー。",
    ),
    "doctor.reading": ("The last reading is {age} old.", "使用量の最終取得は{age}前です。"),
    "doctor.old_reading": (
        "The last reading is {age} old. A prompt in Claude Code refreshes it.",
        "使用量の最終取得は{age}前です。Claude Code でプロンプトを送ると更新されます。",
    ),
    "doctor.no_reading": (
        "No reading yet. Send a prompt in Claude Code; API keys have no limits to read.",
        "使用量をまだ取得していません。Claude Code でプロンプトを送ってください。APIキーでの利用には、"
        "取得できる上限がありません。",
    ),
    "doctor.unreadable_lines": (
        "Lines that cannot be read, and so are left out: {count}, in {path}. They are kept, for you to mend.",
        "{path} に読み取れない行が{count}行あり、集計から除いています。修正できるよう、"
        "行はそのまま残してあります。",
    ),
    "doctor.no_session_yet": (
        "No session has begun since install, so its calls cannot be checked yet.",
        "インストール後にセッションが始まっていないため、呼び出しはまだ確認できません。",
    ),
    "doctor.arrived": (
        "The hooks and the status line were called in the last session, {age} ago.",
        "直近のセッション({age}前)で、フックとステータスラインが呼び出されました。",
    ),
    "doctor.hooks_silent": (
        "A session ran in {folder} {age} ago, and none of our hooks were called. Likely causes: one invalid "
        "value makes Claude Code skip all of {path} (it says so at startup, and in /doctor); managed "
        "settings with allowManagedHooksOnly; disableAllHooks; a folder that is not trusted. "
        "Fix that, and send a prompt in a new session.",
        "{age}前に {folder} でセッションがありましたが、フックは一度も呼び出されませんでした。"
        "考えられる原因: 不正な値があり、"
        "Claude Code が {path} 全体を無視している(起動時と /doctor に表示されます)、"
        "管理設定の allowManagedHooksOnly、disableAllHooks、フォルダーが信頼されていない。修正してから、"
        "新しいセッションでプロンプトを送ってください。",
    ),
    "doctor.headless_silent": (
        "A headless session ran in {folder} {age} ago, and none of our hooks were called. Likely causes: "
        "--bare, SDK settings that leave out the user's, or a settings file that Claude Code skips.",
        "{age}前に {folder} でヘッドレスのセッションがありましたが、"
        "フックは一度も呼び出されませんでした。考えられる原因: --bare、"
        "ユーザー設定を読み込まない SDK の設定、Claude Code が設定ファイルを無視している。",
    ),
    "doctor.line_silent": (
        "A session ran in {folder} {age} ago, and reported no limits to us. Likely causes: another "
        "statusLine in that project or in managed settings; an IDE or `claude -p` without the plugin.",
        "{age}前に {folder} でセッションがありましたが、使用量は届きませんでした。"
        "考えられる原因: そのプロジェクトか管理設定に別の statusLine がある、"
        "プラグインなしで IDE や `claude -p` を使っている。",
    ),
    "doctor.overriding_rule": (
        'The {kind} rule "{rule}" in {path} beats ours, so Claude cannot estimate freely. Narrow it.',
        '{path} の {kind} ルール "{rule}" が優先されるため、Claude は自由に見積もりができません。'
        "ルールの範囲を狭めてください。",
    ),
    "doctor.sandbox": (
        "The sandbox is on in {path}, and blocks our writes. Run `claude-task install`, or add {state} to "
        "sandbox.filesystem.allowWrite.",
        "{path} でサンドボックスが有効なため、書き込みができません。`claude-task install` を実行するか、"
        "sandbox.filesystem.allowWrite に {state} を追加してください。",
    ),
    "doctor.outdated": (
        "The wiring is older than this claude-task or this Claude Code. Run `claude-task install`.",
        "連携の設定が、現在の claude-task か Claude Code より古くなっています。"
        "`claude-task install` を実行してください。",
    ),
    "doctor.state": ("State: {path}", "データ: {path}"),
    "doctor.config": ("Config: {path}", "設定: {path}"),
    "doctor.no_errors": ("No hook errors in the last 7 days.", "過去7日間、フックのエラーはありません。"),
    "doctor.errors": (
        "Hook errors in the last 7 days: {count}, in {path}. The latest: {last}",
        "過去7日間にフックのエラーが{count}件あります({path})。最新: {last}",
    ),
    "doctor.variable": (
        "{name} puts subagents that name no model on {model}.",
        "{name} により、モデル指定のないサブエージェントは {model} で動きます。",
    ),
    "doctor.variable_forced": (
        "{name} overrides every definition and call with {model}. Unset {name}_FORCE.",
        "{name} が、すべての定義と呼び出しを {model} で上書きしています。{name}_FORCE を解除してください。",
    ),
    "doctor.inherits": (
        "{agent} inherits {model}. Give it a cheaper `model:` in a definition; see examples/agents.",
        "{agent} は {model} を引き継ぎます。"
        "定義ファイルの `model:` で安いモデルを指定してください(examples/agents を参照)。",
    ),
    "doctor.effort": (
        "{agent} sets `effort`, which {model} ignores. Remove it.",
        "{agent} の `effort` は {model} では無視されます。削除してください。",
    ),
    "doctor.agent_columns": (
        "Subagents under {model}|runs on|because",
        "{model} のサブエージェント|モデル|根拠",
    ),
    "doctor.source.definition": ("its definition", "定義ファイル"),
    "doctor.source.seen": ("its last run", "前回の実行"),
    "doctor.source.variable": ("the variable", "環境変数"),
    "doctor.source.forced": ("the forced variable", "環境変数(強制)"),
    "doctor.source.inherited": ("inherited", "親から継承"),
    # install and uninstall
    "install.create": ("create  {path}", "作成    {path}"),
    "install.change": ("change  {path}", "変更    {path}"),
    "install.delete": ("delete  {path}", "削除    {path}"),
    "install.statusline": ("+ status line", "+ ステータスライン"),
    "install.chained": ("+ status line, below the one you have", "+ ステータスライン(今あるものの下に表示)"),
    "install.hooks": ("+ hooks: {events}", "+ フック: {events}"),
    "install.entry": ("+ {setting}: {value}", "+ {setting}: {value}"),
    "install.import": ("+ one line that imports the instructions", "+ 指示ファイルを読み込む1行"),
    "install.no_client": (
        "No `claude` on PATH, so only long-standing hook events are wired. Install again once it is there.",
        "PATH 上に `claude` がないため、古くからあるフックのイベントだけを登録します。"
        "`claude` を入れたら、インストールし直してください。",
    ),
    "install.tangled": (
        "{path}: {setting} runs claude-task inside a command that someone has changed, and the two cannot "
        "be told apart safely. Take claude-task out of it and try again; nothing was changed.",
        "{path}: {setting} は書き換えられたコマンドの中で claude-task を実行しており、"
        "安全に切り分けられません。そこから claude-task を取り除いて、やり直してください。"
        "何も変更していません。",
    ),
    "install.ask": ("Make these changes?", "この内容で変更しますか?"),
    "config.good": (
        "{path} is good. It holds from your next prompt.",
        "{path} は正しい設定です。次のプロンプトから有効になります。",
    ),
    "config.again": ("Edit it again?", "もう一度編集しますか?"),
    "install.nothing": ("Nothing to change.", "変更するものはありません。"),
    "install.dry_run": ("Dry run: nothing was changed.", "確認のみのため、何も変更していません。"),
    "install.done": (
        "Installed, with backups in {path}. Restart Claude Code, then run `claude-task doctor`.",
        "インストールしました。バックアップは {path} にあります。Claude Code を再起動してから、"
        "`claude-task doctor` を実行してください。",
    ),
    "uninstall.done": (
        "Uninstalled. Your history stays in {path}.",
        "アンインストールしました。履歴は {path} に残っています。",
    ),
}
