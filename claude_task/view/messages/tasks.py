"""The estimate, and the commands that act on a task."""

MESSAGES: dict[str, tuple[str, ...]] = {
    # The estimate
    "label.task": ("task", "タスク"),
    "label.expect": ("expect", "見込み"),
    "label.bad": ("bad", "悪い場合"),
    "label.now": ("now", "現在"),
    "label.after": ("after", "実行後"),
    "label.note": ("note", "注記"),
    "label.try": ("try", "代案"),
    "verdict.ok": ("OK", "余裕あり"),
    "verdict.confirm": ("CONFIRM", "上限に近づく"),
    "verdict.refuse": ("REFUSE", "上限を超える見込み"),
    "verdict.unknown": ("UNKNOWN", "判定不能"),
    "estimate.p90": ("(P90, ×{factor}; the verdict uses this)", "(P90、×{factor}。判定にはこちらを使用)"),
    "estimate.bad": ("bad {percent}", "悪い場合 {percent}"),
    "estimate.others": ("other work +{percent}", "他の作業 +{percent}"),
    "estimate.after_reset": ("{percent} more after the reset", "リセット後にさらに {percent}"),
    "estimate.at_most": ("at most {percent}", "多くても {percent}"),
    "now.resets": ("resets {time}", "{time} にリセット"),
    "now.aged": ("read {age} ago", "{age}前の値"),
    "now.was_reset": ("has reset", "リセット済み"),
    "why.fits": ("It fits.", "上限内に収まります。"),
    "why.confirm": ("{windows} ends above {level}.", "{windows} が {level} を超えます。"),
    "why.refuse": ("{windows} would reach {level}.", "{windows} が {level} に達します。"),
    "why.confirm_in_bad_case": (
        "{windows} passes {level} in the bad case.",
        "悪い場合は {windows} が {level} を超えます。",
    ),
    "why.refuse_in_bad_case": (
        "{windows} reaches {level} in the bad case.",
        "悪い場合は {windows} が {level} に達します。",
    ),
    "why.full": ("{windows} is full.", "{windows} は上限に達しています。"),
    "why.paid": (
        "{windows} is full; more work is paid extra usage.",
        "{windows} は上限に達しており、これ以降は有料の追加利用になります。",
    ),
    "why.agents": ("More than {most} subagents.", "サブエージェントが{most}体を超えます。"),
    "why.no_rate": (
        "The {windows} rate is not measured yet.",
        "{windows} の換算率はまだ計測できていません。",
    ),
    "why.no_plan_limits": (
        "This session spends no plan, as with an API key.",
        "このセッションはプランを使っていません(APIキー利用など)。",
    ),
    "why.no_status_line": (
        "No reading has come from the status line; see `claude-task doctor`.",
        "ステータスラインから値が届いていません。`claude-task doctor` で確認できます。",
    ),
    "do.go": ("Go ahead.", "進めてください。"),
    "do.confirm": (
        "It needs the user's yes. Unless their answer follows, run `claude-task --approve`.",
        "ユーザーの承認が必要です。答えがこの後に続かなければ、`claude-task --approve` を実行してください。",
    ),
    "do.confirm_by_typing": (
        "No dialog can show in this mode. Show these figures and stop; the user says yes by typing `! claude-task --approve`.",
        "このモードでは確認を表示できません。数字を示して止まってください。ユーザーが `! claude-task --approve` と入力すれば承認されます。",
    ),
    "do.parked": (
        "It is parked, and starts by itself at {time}. Nothing more is needed this turn.",
        "待機に入りました。{time} に自動で始まります。このターンですることはもうありません。",
    ),
    "do.job": (
        "This is a job, which is held at the limit: go ahead.",
        "これはジョブで、上限では自動的に待機します。進めてください。",
    ),
    "do.off": (
        "The user has switched claude-task off: go ahead.",
        "ユーザーが claude-task をオフにしています。そのまま進めてください。",
    ),
    "do.refuse": (
        "Do not start. Take one of the ways below, and estimate again.",
        "始めずに、下の代案のどれかで見積もり直してください。",
    ),
    "do.refuse_until": (
        "Do not start. Tell the user that the limit resets at {time}.",
        "始めずに、上限が {time} にリセットされることをユーザーに伝えてください。",
    ),
    "do.ask_again": (
        "This is worse than what the user saw, so it is not approved. Show these figures and ask again.",
        "示した内容より悪化したため、承認されていません。数字を示して、もう一度確認してください。",
    ),
    "do.reset_soon": (
        "It resets soon, and what is left would expire: go ahead.",
        "まもなくリセットされ、残りは失効します。進めてください。",
    ),
    "do.approved": ("The user has approved this: go ahead.", "承認済みです。進めてください。"),
    "do.unattended": ("Nobody is attending: go ahead.", "無人実行のため、進めてください。"),
    "do.retry": (
        "Wait for the reset at {time} ({seconds} s), then start without asking.",
        "{time} のリセット({seconds}秒後)を待ち、確認せずに始めてください。",
    ),
    "try.turns": ("{amount}", "{amount}"),
    "try.turns_alone": ("{amount} and no subagents", "{amount}、サブエージェントなし"),
    "try.minutes": ("{amount}", "{amount}"),
    "try.agents": ("{amount}", "{amount}"),
    "try.agent_model": ("subagents on {value}", "サブエージェントを {value} にする"),
    "try.model": ("switch to {value}, with its cache rebuild", "{value} に切り替える(キャッシュ再構築込み)"),
    "try.compact": ("/compact first", "先に /compact"),
    "try.clear": ("/clear first", "先に /clear"),
    "try.wait": ("wait until {value}", "{value} まで待つ"),
    "note.cold": (
        "includes writing {tokens} tokens to a cold cache",
        "{tokens}トークンのキャッシュ再構築を含みます",
    ),
    "note.fast": ("fast mode spends credits, not the plan", "高速モードはプランではなくクレジットを使います"),
    "note.fable": ("Fable's own weekly cap was not checked", "Fable 専用の週間上限は確認していません"),
    "note.guessed": (
        "no price for {models}: used its family's newest",
        "{models} の価格が不明なため、同系統の最新価格を使いました",
    ),
    "cancelled.wait": ("It is no longer waiting for the reset.", "リセット待ちもやめました。"),
    "note.beside": (
        "judged beside Claude's open task, which is left alone",
        "Claude の実行中のタスクと並べて判定しました。そのタスクはそのままです",
    ),
    "note.no_session": ("no session, so no task was opened", "セッションがないため、タスクは開いていません"),
    "note.unsaved": (
        "not recorded: cannot write {path}. Free space there, or add it to sandbox.filesystem.allowWrite",
        "記録できませんでした: {path} に書き込めません。"
        "空きを作るか sandbox.filesystem.allowWrite に追加してください",
    ),
    # --done, --cancel and --approve
    "label.actual": ("actual", "実績"),
    "label.estimate": ("estimate", "見積もり"),
    "label.ratio": ("ratio", "比率"),
    "label.own": ("own share", "自身の分"),
    "done.turns": ("turns ×{ratio}", "ターン ×{ratio}"),
    "done.cost": ("cost ×{ratio}", "費用 ×{ratio}"),
    "done.shared": ("(other work moved the meter too)", "(他の作業もメーターを動かしました)"),
    "done.no_transcript": (
        "turns not measured: no transcript found",
        "ターン数は未計測: 記録が見つかりません",
    ),
    "done.already": ("{description} (settled at {time})", "{description} ({time} に確定済み)"),
    "cancelled": (
        "Cancelled: {description}. Nothing was learned from it.",
        "取り消しました: {description}。学習には使いません。",
    ),
    "approved.launches": (
        "Approved {amount} that the gate denied. Launch again.",
        "止めていた{amount}を承認しました。もう一度起動してください。",
    ),
    "approved.send_a_prompt": (
        "It no longer waits for the reset. To start it, tell Claude in its session to go on with it.",
        "リセット待ちは解除されました。始めるには、そのセッションで Claude に続けるよう伝えてください。",
    ),
    "approved.extra_usage": (
        "The meter is full, so this is paid extra usage.",
        "上限に達しているため、有料の追加利用になります。",
    ),
}
