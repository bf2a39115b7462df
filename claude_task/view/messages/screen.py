"""The short lines that the user is shown inside Claude Code, and the tables of `status` and `history`."""

MESSAGES: dict[str, tuple[str, ...]] = {
    # One line for each verdict, notice and denial
    "shown.verdict": ('{verdict} "{description}" · {figures}', "{verdict}「{description}」 · {figures}"),
    "shown.done": (
        'Done "{description}" · {actual}, against an estimate of {estimate}',
        '完了 "{description}" · 実績 {actual}、見積もり {estimate}',
    ),
    "compact.done": (
        "Compacted {tokens} tokens between tasks, so that the next ones cost less.",
        "次のタスクを安くするため、タスクの合間に {tokens} トークンを圧縮しました。",
    ),
    "compact.suggestion": (
        "You met a limit this week, and compacting between tasks would have saved about {share}. To turn it on: compact = true, in `claude-task config`.",
        "今週は上限に達しました。タスクの合間に圧縮していれば約{share}を節約できました。有効にするには `claude-task config` で compact = true にします。",
    ),
    "compact.instructions": (
        "A task has just ended, and more will follow. Keep every decision with its reason, the user's standing instructions, all open questions, and the state of the work: what is done, what remains, the files changed, and what is not yet tested or committed. Drop file contents and command output that can be read again.",
        "タスクが1つ終わり、この後も続きます。すべての決定とその理由、ユーザーの継続的な指示、未解決の質問、作業の状態(済んだこと、残り、変更したファイル、未テスト・未コミットのもの)を残してください。読み直せるファイルの内容やコマンド出力は省いてください。",
    ),
    "shown.with_others": ("{level} with {amount} from other work", "{level} うち他の作業 {amount}"),
    "shown.going_ahead": ("Starting", "開始"),
    "shown.signed": ("claude-task: {line}", "claude-task: {line}"),  # the client signs the plugin's lines
    "shown.dollars": ("about {expected}, {high} in the bad case", "約{expected}、悪い場合 {high}"),
    "shown.near": (
        "claude-task: {window} is at {percent}, about {turns} from a stop until {time}.",
        "claude-task: {window} は {percent}。あと約{turns}で {time} まで止まります。",
    ),
    "shown.near_line": (
        "claude-task: {window} is at {percent}, about {turns} from your line of {line}.",
        "claude-task: {window} は {percent}。あと約{turns}で設定した {line} に達します。",
    ),
    "shown.last_points": (
        "claude-task: {window} is at {percent}; any turn may be the last until {time}.",
        "claude-task: {window} は {percent}。いつ止まってもおかしくありません(リセットは {time})。",
    ),
    "shown.full": (
        "claude-task: {window} is full until {time}.",
        "claude-task: {window} は {time} まで上限です。",
    ),
    "shown.paid": (
        "claude-task: {window} is full until {time}; more work is paid extra usage.",
        "claude-task: {window} は {time} まで上限です。これ以降は有料の追加利用になります。",
    ),
    "shown.reopened": (
        "claude-task: the limit has reset · {levels}",
        "claude-task: 上限がリセットされました · {levels}",
    ),
    "shown.overrun": (
        "claude-task: the task is past its bad case; the rest could take {window} from {now} to {after}.",
        "claude-task: 悪い場合の見込みを超えました。残りで {window} が {now} から {after} になりえます。",
    ),
    "shown.unestimated": (
        "claude-task: {turns} with no estimate; the rest could take {window} from {now} to {after}.",
        "claude-task: 見積もりなしで{turns}。残りで {window} が {now} から {after} になりえます。",
    ),
    "shown.denied": (
        "denied subagents that could take {window} from {now} to {after}; resets {time}.",
        "{window} が {now} から {after} になりうるため、起動を止めました(リセットは {time})。",
    ),
    "shown.too_many": (
        "held back more subagents, with {running} running (max_agents).",
        "{running}が実行中のため、それ以上のサブエージェントを止めました (max_agents)。",
    ),
    # /limits
    "limits.description": (
        "Show your usage limits and open tasks (no request to the model)",
        "利用上限と進行中のタスクを表示します(モデルへのリクエストなし)",
    ),
    # status
    "bars.legend": ("│ marks an even pace", "│ は均等なペース"),
    "open.columns": ("task|folder|state|spent|to come", "タスク|フォルダー|状態|使用済み|残りの見込み"),
    "open.running": ("running", "実行中"),
    "open.paused": ("paused", "一時停止"),
    "open.asking": ("needs a yes", "承認待ち"),
    "open.refused": ("may not fit", "収まらない見込み"),
    "open.parked": ("parked until {time}", "{time} まで待機"),
    "open.overdue": ("past its forecast", "見込み超過"),
    # history
    "past.columns": (
        "started|task|verdict|outcome|turns/est.|cost/est.|score",
        "開始|タスク|判定|結果|ターン/見積|費用/見積|成績",
    ),
    "past.finished": ("finished", "完了"),
    "past.cut_off": ("cut off", "上限で中断"),
    "past.failed": ("failed", "失敗"),
    "past.replaced": ("replaced", "置き換え"),
    "past.left": ("left", "途中まで"),
    "past.not_started": ("not started", "未開始"),
    "past.held": ("held", "範囲内"),
    "past.miss": ("miss", "超過"),
    "past.unscored": (
        "A task that ended early, still under its bad case, has no score.",
        "悪い場合の見込みを超えないまま途中で終わったタスクには、成績がつきません。",
    ),
    "queue.columns": ("id|kind|what|folder|state", "ID|種類|内容|フォルダー|状態"),
    "queue.task": ("task", "タスク"),
    "queue.workflow": ("workflow", "ワークフロー"),
    "queue.job": ("job", "ジョブ"),
    "queue.waiting": ("waiting", "待機中"),
    "queue.running": ("running", "実行中"),
    "queue.paused": ("paused", "一時停止"),
    "queue.until": ("{state} until {time}", "{time} まで{state}"),
    "queue.empty": ("Nothing waits, and no job runs.", "待機中のものも、実行中のジョブもありません。"),
    "queue.hint": (
        "To change it: claude-task queue cancel|first ID",
        "変更するには: claude-task queue cancel|first ID",
    ),
    "queue.cancel": ("Cancelled: {description}", "取り消しました: {description}"),
    "queue.first": ("First in the queue: {description}", "先頭にしました: {description}"),
    "open.waiting": ("waiting", "待機中"),
    "status.off": (
        "claude-task is {off}. To undo: claude-task on",
        "claude-task は{off}です。戻すには: claude-task on",
    ),
}
