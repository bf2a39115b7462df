"""Reserves, budgets and billed spend."""

MESSAGES: dict[str, tuple[str, ...]] = {
    "halt.halted": ("claude-task halted the work.", "claude-task が作業を止めました。"),
    "halt.unread_budget": (
        "claude-task halted this billed work, because its budget cannot be read. {problem}",
        "予算を読み取れないため、claude-task はこの有料の作業を停止しました。{problem}",
    ),
    "halt.dollars": (
        "The {window} is spent: {used} of {line}, until {time}.",
        "{window} を使い切りました: {used} / {line}({time} まで)。",
    ),
    "halt.points": (
        "{window} is at {used}, and your reserve begins at {line}, until {time}.",
        "{window} は {used} で、{line} から先は予備です({time} まで)。",
    ),
    "halt.type_this": (
        "To go on to {up_to}, type `! claude-task --approve` and send a prompt.",
        "{up_to} まで続けるには、`! claude-task --approve` と入力してからプロンプトを送ってください。",
    ),
    "halt.goes_on_at": ("With no answer, it goes on at {time}.", "答えがなければ {time} に続けます。"),
    "halt.ask": ("Go on now?", "今すぐ続けますか?"),
    "halt.go_on": ("Go on, up to {up_to}", "{up_to} まで続ける"),
    "halt.stop": ("Stop", "止める"),
    "halt.agent": ("This agent's work is unfinished.", "このエージェントの作業は途中です。"),
    "halt.lifted": (
        "Approved: work may go on until {window} is at {line}.",
        "承認しました: {window} が {line} になるまで続けられます。",
    ),
    "stop.paused": (
        "Paused at your line on {limits} until {time}. To go on now: Esc, then ! claude-task --approve",
        "{limits} の設定ラインで {time} まで一時停止中です。今すぐ続けるには Esc の後に ! claude-task --approve",
    ),
    "stop.put_off": (
        "Paused at your line on {limits}. You are asked again at {time}, or at your next prompt.",
        "{limits} の設定ラインで一時停止中です。{time} か次のプロンプトで、もう一度確認します。",
    ),
    "stop.resending": (
        "{limits} is full. The rejected request is sent again at {time}.",
        "{limits} が上限です。拒否されたリクエストは {time} に送り直します。",
    ),
    "stop.words": (
        "claude-task: work is stopped at the user's line. Asked whether to go on, the user wrote: {words}",
        "claude-task: 設定ラインで作業が止まっています。続けるかの確認に、ユーザーはこう答えました: {words}",
    ),
    "stop.turn_of_parked_task": (
        "claude-task ended this turn at your line. The parked task still starts by itself.",
        "設定ラインに達したため、claude-task がこのターンを終えました。待機中のタスクは自動で始まります。",
    ),
    "notice.near_line": (
        "claude-task: {window} is at {percent}, and reaches the user's line of {line} in about {turns} at this rate. Work stops there until {time}, and what is not saved by then stays half done.",
        "claude-task: {window} は {percent} で、このペースではあと約{turns}で設定した {line} に達します。そこで {time} まで作業は止まり、保存していない分は途中のままになります。",
    ),
    "notice.extra_usage": (
        "claude-task: the plan's limit is full, so further work is paid extra usage, within the budget: {levels}.",
        "claude-task: プランの上限に達したため、ここからは予算内の有料の追加利用です: {levels}。",
    ),
    "notice.problem": ("claude-task: {problem}", "claude-task: {problem}"),
    "notice.last_good": (
        "claude-task: {problem} The last good settings hold meanwhile.",
        "claude-task: {problem} 直るまでは、最後の正しい設定を使います。",
    ),
    "why.reserve": ("The rest is the user's reserve.", "残りは予備として設定されています。"),
    "note.set_a_budget": (
        "for verdicts in dollars, put `[budget]` and `day = 20` on two lines of {path}",
        "ドルで判定するには、{path} に `[budget]` と `day = 20` の2行を書きます",
    ),
    "note.extra_usage": (
        "the plan is full, so this is paid extra usage",
        "プランは上限に達しているため、有料の追加利用になります",
    ),
    "label.billed": ("billed", "請求分"),
    "billed.beside_plan": (
        "{usd} of it is paid for outside the plan",
        "うち {usd} はプラン外の有料分です",
    ),
    "billed.today": ("{usd} today, outside any plan", "本日 {usd}(プラン外)"),
}
