"""Common words, the status line, and what hooks say."""

MESSAGES: dict[str, tuple[str, ...]] = {
    # Shared
    "minutes": ("{n} min", "{n}分"),
    "hours": ("{n} h", "{n}時間"),
    "days": ("{n} days", "{n}日"),
    "turns": ("{n} turns", "{n}ターン"),
    "turns.one": ("1 turn", "1ターン"),
    "agents": ("{n} agents", "エージェント{n}体"),
    "agents.one": ("1 agent", "エージェント1体"),
    "times": ("{n} times", "{n}回"),
    "times.one": ("once", "1回"),
    "days.one": ("1 day", "1日"),
    "responses": ("{n} responses", "応答{n}件"),
    "responses.one": ("1 response", "応答1件"),
    "tasks": ("{n} tasks", "タスク{n}件"),
    "tasks.one": ("1 task", "タスク1件"),
    "comma": (", ", "、"),
    "and": (" and ", "と"),
    "or": (", or ", "、または"),
    "not_measured": ("not measured", "未計測"),
    "budget.day": ("day budget", "1日の予算"),
    "budget.week": ("week budget", "週の予算"),
    "budget.month": ("month budget", "月の予算"),
    # The status line
    "line.cold": ("cold cache {usd}", "キャッシュ切れ {usd}"),
    "line.full": ("full", "上限"),
    "line.minutes": ("~{n}m", "約{n}分"),
    "line.spent": ("{spent} of ~{expected}", "{spent} / 約{expected}"),
    "line.outdated": ("run claude-task install", "claude-task install を実行"),
    "line.parked": ("⏸ until {time}", "⏸ {time} まで"),
    "line.held": ("⏸ workflow until {time}", "⏸ ワークフロー {time} まで"),
    "line.off": ("off until {time}", "{time} までオフ"),
    "line.off_here": ("off here", "ここではオフ"),
    "line.running_task": ("▶ ", "▶ "),
    "line.asking_task": ("? needs a yes: ", "? 承認待ち: "),
    "line.parked_task": ("", ""),
    "line.refused_task": ("? may not fit: ", "? 収まらない見込み: "),
    "line.off_plan": ("not on a plan", "プラン外"),
    "line.session_spend": ("{usd} this session", "このセッション {usd}"),
    "line.no_limits": ("no limits yet", "上限は未取得"),
    # What hooks tell the model
    "notice.near": (
        "claude-task: the {window} usage limit is at {percent} and fills in about {turns} at this rate. "
        "Work stops there until {time}, and what is not saved by then stays half done.",
        "claude-task: {window} の使用量は {percent} で、このペースではあと約{turns}で上限に達します。"
        "そこで {time} まで作業は止まり、保存していない分は途中のままになります。",
    ),
    "notice.last_points": (
        "claude-task: the {window} usage limit is at {percent} and can fill on any turn. "
        "Work stops there until {time}, and what is not saved by then stays half done.",
        "claude-task: {window} の使用量は {percent} で、いつ上限に達してもおかしくありません。"
        "そこで {time} まで作業は止まり、保存していない分は途中のままになります。",
    ),
    "notice.full": (
        "claude-task: the {window} usage limit is full until {time}. Any request may be rejected until then.",
        "claude-task: {window} の利用上限は {time} までいっぱいです。それまでリクエストは拒否されることがあります。",
    ),
    "notice.paid": (
        "claude-task: the {window} usage limit is full until {time}. Further work is paid extra usage.",
        "claude-task: {window} の利用上限は {time} までいっぱいです。これ以降の作業は有料の追加利用になります。",
    ),
    "notice.reopened": (
        "claude-task: the usage limit has reset, so the earlier notice no longer holds. Now: {levels}.",
        "claude-task: 上限がリセットされたため、先ほどの通知はもう当てはまりません。現在: {levels}。",
    ),
    "notice.open_task": (
        'claude-task: the task "{description}" is still open; `claude-task --done` closes it.',
        "claude-task: タスク「{description}」が開いたままです。`claude-task --done` で閉じられます。",
    ),
    "deny.launch": (
        "claude-task denied this launch: its bad case takes {window} from {now} to {after}, with {running} "
        "already running. What fits: {fits}. "
        "To ask the user, run `claude-task --approve`, then launch again.",
        "claude-task がこの起動を止めました: {running}が実行中で、"
        "悪い場合は {window} が {now} から {after} になります。収める方法: {fits}。"
        "ユーザーに確認するには、`claude-task --approve` を実行してから起動し直してください。",
    ),
    "deny.fits_model": ('model "{model}"', 'モデルを "{model}" にする'),
    "deny.fits_later": ("waiting for a running agent to end", "実行中のエージェントの終了を待つ"),
    "deny.fits_reset": ("waiting for the reset at {time}", "{time} のリセットを待つ"),
    "deny.subagent": (
        "claude-task is for the main agent, which already tracks this work. Carry on without it.",
        "claude-task はメインのエージェント用で、この作業はすでに記録されています。使わずに続けてください。",
    ),
    "deny.too_many": (
        "claude-task denied this launch: with {running} running, one more passes max_agents. It fits when one has ended, or after a yes to `claude-task --approve`.",
        "claude-task はこの起動を拒否しました。{running}が実行中で、もう1体は max_agents を超えます。1体が終わるか、`claude-task --approve` が承認されれば起動できます。",
    ),
}
