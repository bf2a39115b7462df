"""Questions, their answers, waits and jobs."""

MESSAGES: dict[str, tuple[str, ...]] = {
    # A task
    "points": ("{n} points", "{n}ポイント"),
    "points.one": ("{n} point", "{n}ポイント"),
    "ask.heading": ("{description}: about {size}.", "{description}: 約{size}。"),
    "ask.chance": ("{n} in 10 that it ends before the limit.", "上限の前に終わる見込みは10回に{n}回です。"),
    "ask.chance_high": (
        "Over 9 in 10 that it ends before the limit.",
        "上限の前に終わる見込みは10回に9回以上です。",
    ),
    "ask.chance_low": (
        "Under 1 in 10 that it ends before the limit.",
        "上限の前に終わる見込みは10回に1回未満です。",
    ),
    "ask.goes_on": (
        "If it reaches the limit, it goes on at {time}.",
        "上限に達した場合は {time} に再開します。",
    ),
    "ask.stops_until": (
        "If it reaches the limit, all work stops until {time}.",
        "上限に達すると、{time} まですべての作業が止まります。",
    ),
    "ask.billed_past_it": (
        "Work past the limit is billed as extra usage.",
        "上限を超えた分は追加利用として請求されます。",
    ),
    "ask.at_your_line": (
        "At your line, it pauses and asks.",
        "設定した線に達すると、一時停止して確認します。",
    ),
    "ask.fits_model": (
        "It would fit on {name} (/model {value}).",
        "{name} なら収まります (/model {value})。",
    ),
    "ask.fits_compact": ("It would fit after /compact.", "/compact の後なら収まります。"),
    "ask.fits_clear": ("It would fit after /clear.", "/clear の後なら収まります。"),
    "ask.moved": (
        "Since you were asked, {window} has gone from {before} to {now}.",
        "前回の確認の後、{window} が {before} から {now} になりました。",
    ),
    "ask.less_room": (
        "Since you were asked, the room that is left for it has changed.",
        "前回の確認の後、使える余裕が変わりました。",
    ),
    "ask.starts_at": ("With no answer, it starts at {time}.", "答えがなければ {time} に始めます。"),
    "ask.start": ("Start now?", "今すぐ始めますか?"),
    "ask.launch": ("Let {amount} through the gate: about {usd}", "止めていた{amount}を通します: 約{usd}"),
    "ask.workflow": (
        "Let the waiting workflow go on, though it may not fit",
        "待機中のワークフローを、収まらなくても続けます",
    ),
    "ask.command": (
        "This command changes claude-task itself, so it needs your yes.",
        "このコマンドは claude-task 自体を変更するため、承認が必要です。",
    ),
    "ask.approve_alone": (
        "claude-task: run `claude-task --approve` by itself, with no --session, so that the user sees "
        "what it is for.",
        "claude-task: 何の承認かをユーザーが確認できるよう、`claude-task --approve` は "
        "--session を付けずに単独で実行してください。",
    ),
    "ask.no_dialog": (
        "claude-task: no dialog can show in this mode, so this is not approved. Stop, and tell the user that "
        "typing `! claude-task --approve` approves it.",
        "claude-task: このモードでは確認を表示できないため、承認されていません。作業を止め、"
        "`! claude-task --approve` と入力すれば承認できることをユーザーに伝えてください。",
    ),
    "ask.type_this": (
        "To say yes, type: ! claude-task --approve",
        "承認するには、次のように入力します: ! claude-task --approve",
    ),
    "choice.start": ("Start", "始める"),
    "choice.start_until_reset": ("Start, and don't ask again until {time}", "始める({time} まで確認しない)"),
    "choice.wait": ("Wait until {time}", "{time} まで待つ"),
    "choice.recommended": ("{choice} (recommended)", "{choice}(推奨)"),
    "choice.turns": ("Do a first part: {change}", "最初の一部だけ行う: {change}"),
    "choice.minutes": ("Do a first part: {change}", "最初の一部だけ行う: {change}"),
    "choice.turns_alone": ("Do a first part: {change}", "最初の一部だけ行う: {change}"),
    "choice.agents": ("Do it with {change}", "{change}で行う"),
    "choice.agent_model": ("Do it with {change}", "{change}で行う"),
    "choice.decline": ("Don't start", "始めない"),
    "answer.yes": (
        "claude-task: the user was asked, and said yes. Go ahead; do not run --approve.",
        "claude-task: ユーザーが承認しました。--approve は実行せずに進めてください。",
    ),
    "answer.changed": (
        "claude-task: the user chose a smaller task, which is approved: {size}. Go ahead within that. If work is left, stop where it can be taken up again, run --done, and say what remains.",
        "claude-task: ユーザーは小さくしたタスクを選び、承認しました: {size}。その範囲で進めてください。作業が残る場合は再開できる所で止め、--done を実行し、残りを伝えてください。",
    ),
    "answer.fits": (
        "claude-task: the task fits now, so there is nothing to ask. Go ahead.",
        "claude-task: 上限内に収まるようになったため、確認は不要です。進めてください。",
    ),
    "answer.reset": (
        "claude-task: nobody answered, the limit has reset, and the task fits now. Go ahead.",
        "claude-task: 答えがないまま上限がリセットされ、タスクが収まるようになりました。進めてください。",
    ),
    "answer.parked": (
        "claude-task: the user chose to wait until {time}. End your turn now; you will be woken then.",
        "claude-task: ユーザーは {time} まで待つことを選びました。ターンを終えてください。その時刻に再開されます。",
    ),
    "answer.declined": (
        "claude-task: the user said not to start, and the task is cancelled. End your turn.",
        "claude-task: ユーザーが始めないことを選び、タスクは取り消されました。ターンを終えてください。",
    ),
    "answer.dismissed": (
        "claude-task: the user closed the question without a yes. Do not start; end your turn.",
        "claude-task: ユーザーは承認せずに確認を閉じました。始めずに、ターンを終えてください。",
    ),
    "answer.typed": (
        "claude-task: the task is not approved. Asked whether to start, the user wrote: {words}",
        "claude-task: タスクは承認されていません。始めるかの確認に、ユーザーはこう答えました: {words}",
    ),
    # A workflow
    "workflow.heading": (
        "The workflow's next agent may not fit ({finished} finished, {running} running)",
        "ワークフローの次のエージェントは収まらないかもしれません(完了 {finished}、実行中 {running})",
    ),
    "choice.go_on": ("Go on", "続ける"),
    "choice.stop": ("Stop, and keep what is finished", "止める(完了した分は残す)"),
    "workflow.stopped": (
        "claude-task stopped this workflow short of the usage limit. Keep the finished results, and do not "
        "start it again unless the user asks.",
        "claude-task が上限の手前でワークフローを止めました。完了した結果は残し、"
        "ユーザーが求めない限り再開しないでください。",
    ),
    "workflow.stopped_with_words": (
        "claude-task stopped this workflow short of the usage limit. Asked whether to go on, the user wrote: "
        "{words}",
        "claude-task が上限の手前でワークフローを止めました。続けるかの確認に、ユーザーはこう答えました: {words}",
    ),
    # A cold prompt
    "cold.heading": (
        "The cache has gone cold: this prompt first rewrites {tokens} tokens, about {points} of {window}",
        "キャッシュが切れています。このプロンプトはまず {tokens} トークンを書き直し、{window} を約{points}使います",
    ),
    "cold.ask": (
        "/clear would save about {saved}. With no answer, it is sent at {time}. Send it?",
        "/clear すれば約{saved}節約できます。答えがなければ {time} に送ります。送りますか?",
    ),
    "cold.send": ("Send", "送る"),
    "cold.keep": ("Don't send", "送らない"),
    "cold.not_sent": (
        "claude-task: not sent. Send it again to go ahead, or /clear first.",
        "claude-task: 送っていません。もう一度送るか、先に /clear してください。",
    ),
    # Waits
    "wait.parked": (
        "{what} will start at {time}. To call it off: ! claude-task --cancel",
        "{what}は {time} に始まります。取り消すには: ! claude-task --cancel",
    ),
    "wait.several": (
        "{what} will start from {time}. To call off the latest: ! claude-task --cancel",
        "{what}は {time} から順に始まります。最後の1件を取り消すには: ! claude-task --cancel",
    ),
    "wait.title": ('"{description}"', "「{description}」"),
    "wait.titles": ('"{description}" and {more} more', "「{description}」ほか{more}件"),
    "wait.elsewhere": (
        "Parked in another session: {what}. To start it there: claude --resume {session}",
        "別のセッションで待機中: {what}。そちらで始めるには: claude --resume {session}",
    ),
    "wait.overdue": (
        "{what} was parked at {time}, and its wait is over. Start it now?",
        "{what}は {time} から待機していて、待ち時間は終わりました。今すぐ始めますか?",
    ),
    "wait.put_off": (
        "{what} may start: ask Claude for it, or type `! claude-task --cancel`.",
        "{what}は始められます。Claude に頼むか、`! claude-task --cancel` と入力してください。",
    ),
    "wait.woken_fit": (
        'claude-task: the wait is over, and "{description}" fits. Start it now.',
        'claude-task: 待機が終わり、"{description}" は収まります。今すぐ始めてください。',
    ),
    "wait.woken_ask": (
        'claude-task: the wait is over, but "{description}" may not fit. Do not start yet: estimate it again.',
        'claude-task: 待機は終わりましたが、"{description}" は収まらないかもしれません。まだ始めず、見積もり直してください。',
    ),
    "wait.workflow": (
        "The workflow goes on by itself at {time}. To stop it instead, type: ! claude-task --cancel",
        "ワークフローは {time} に自動で続きます。止めるには、次のように入力します: ! claude-task --cancel",
    ),
    "wait.workflow_cancelled": (
        "Stopped the waiting workflow. What it has finished is kept.",
        "待機中のワークフローを止めました。完了した分は残ります。",
    ),
    # Work that runs long
    "overrun.task": (
        'claude-task: "{description}" has passed its bad case, at {turns}. The rest could take '
        "{window} from {now} to {after}. Save your work, then estimate the rest afresh.",
        "claude-task: 「{description}」は{turns}で悪い場合の見込みを超えました。残りで {window} が {now} から "
        "{after} になりえます。作業を保存し、残りを見積もり直してください。",
    ),
    "overrun.unestimated": (
        "claude-task: this work has run {turns} with no estimate. The rest could take {window} "
        "from {now} to {after}. Save your work, then estimate the rest.",
        "claude-task: この作業は見積もりなしで{turns}続いています。残りで {window} が {now} から {after} に"
        "なりえます。作業を保存し、残りを見積もってください。",
    ),
    # Jobs
    "job.started": ("{verdict} Starting.", "{verdict} 開始します。"),
    "job.probing": (
        "The last reading is over an hour old. Starting, to get a new one.",
        "最後の読み取りから1時間以上たっています。新しい値を得るために開始します。",
    ),
    "job.queued": (
        "Waiting behind an earlier job, until {time} at the latest. Ctrl-C ends the wait.",
        "先のジョブを待っています(最長で {time} まで)。Ctrl-C で中止します。",
    ),
    "job.folder": (
        "Waiting for an earlier job in this folder to end, until {time} at the latest. Ctrl-C ends the wait.",
        "このフォルダーの先のジョブが終わるのを待っています(遅くとも {time} まで)。Ctrl-C で待機を終えます。",
    ),
    "job.no_room": ("{verdict} The reset is at {time}.", "{verdict} リセットは {time} です。"),
    "job.waiting": (
        "Waiting for room, until {time} at the latest. Ctrl-C ends the wait.",
        "空きを待っています(最長で {time} まで)。Ctrl-C で中止します。",
    ),
    "job.gave_up": (
        "Not started: there was no room within --max-wait.",
        "開始しませんでした: --max-wait の間に空きができませんでした。",
    ),
    "job.cancelled": ("This job was cancelled.", "このジョブは取り消されました。"),
    "job.held": (
        "{window} is at {percent}, so the job is held until {time}. Ctrl-C ends it.",
        "{window} が {percent} のため、{time} までジョブを止めています。Ctrl-C で終了します。",
    ),
    "job.halted": (
        "Ended this job: {window} is at {percent} until {time}, which is past --max-wait, or no plugin could pause it.",
        "ジョブを終了しました: {window} は {time} まで {percent} で、--max-wait を超えるか、一時停止できるプラグインがありません。",
    ),
    "job.ended": ("Spent {spent} in {turns}.", "{turns}で {spent} を使いました。"),
    "job.unheard": (
        "No Claude Code session was heard from, so nothing was paused or recorded. If one ran, it had no hooks and no plugin: see `claude-task doctor`.",
        "Claude Code のセッションから連絡がなかったため、一時停止も記録もしていません。実行されていた場合、フックもプラグインも動いていません。`claude-task doctor` を確認してください。",
    ),
    "job.part": (
        "This is part of a job, which settles when it ends.",
        "これはジョブの一部で、ジョブの終了時に確定します。",
    ),
    "off.until": (
        "Off until {time}. Reserves and budgets still hold. To undo: claude-task on",
        "{time} までオフです。予備と予算は引き続き有効です。戻すには: claude-task on",
    ),
    "off.here": (
        "Off in {folder}. Reserves and budgets still hold. To undo: claude-task on",
        "{folder} ではオフです。予備と予算は引き続き有効です。戻すには: claude-task on",
    ),
    "off.on": ("claude-task is on.", "claude-task はオンです。"),
    "off.elsewhere": ("It is still off in {folder}", "{folder} ではオフのままです"),
}
