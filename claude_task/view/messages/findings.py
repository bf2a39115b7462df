"""What `report` found: what happened, and the advice."""

MESSAGES: dict[str, tuple[str, ...]] = {
    # What happened
    "happened.title": ("What happened", "起きたこと"),
    "happened.no_cut_off": ("No cut-off by a limit is on record.", "上限による中断の記録はありません。"),
    "happened.cut_off": (
        "Cut off once, by the {window} limit at {time}, and locked out for {length}.",
        "{time} に {window} の上限で1回中断され、{length}使えませんでした。",
    ),
    "happened.cut_offs": (
        "Cut off {count} times ({windows}), last at {time}; locked out for {length} in all.",
        "上限で {count} 回中断され ({windows})、合計 {length}使えませんでした。直近は {time} です。",
    ),
    "happened.locked_out": ("Locked out for {length}.", "{length}使えませんでした。"),
    "happened.hours": ("{hours} h", "{hours}時間"),
    "happened.expired.one": (
        "{percent} of the week that ended {day} expired unused.",
        "{day} に終わった週は、{percent} が未使用のまま失効しました。",
    ),
    "happened.expired": (
        "Over {weeks} weeks that ended {dates}, {mean} a week expired unused: {total} weeks' allowance in all.",
        "{dates} に終わった{weeks}週間で、週あたり {mean} が未使用のまま失効しました。合計 {total} 週分です。",
    ),
    "happened.unseen.many": (
        "{weeks} weeks that ended {dates} were not seen, or not to their end.",
        "{dates} に終わった{weeks}週間は、観測できていないか、最後まで観測できていません。",
    ),
    "happened.unseen": (
        "The weeks that ended {days} were not seen, or not to their end.",
        "{days} に終わった週は、観測できていないか、最後まで観測できていません。",
    ),
    "happened.unseen.one": (
        "The week that ended {day} was not seen to its end.",
        "{day} に終わった週は、最後まで観測できていません。",
    ),
    "happened.extra": (
        "Paid extra usage, past a full limit or on credits: {usd}.",
        "上限超過またはクレジットによる有料の追加利用は {usd} です。",
    ),
    "happened.billed": ("Billed outside any plan: {usd}.", "プラン外の請求は {usd} です。"),
    "happened.own": (
        "claude-task's own calls took {turns}: {amount}, or {share} of the spend.",
        "claude-task 自体の呼び出しは {turns}、{amount} で、支出の {share} でした。",
    ),
    "happened.compacted": (
        "Compacted between tasks {times}, which saved an estimated {saved} after its own cost of {cost}. The loss of detail is not measured.",
        "タスクの合間に{times}圧縮し、その費用 {cost} を引いて推定 {saved} を節約しました。失われた詳細は測っていません。",
    ),
    "happened.compacted_in_vain": (
        "Compacted between tasks {times}. By our estimate that has not yet won back its own cost of {cost}. The loss of detail is not measured.",
        "タスクの合間に{times}圧縮しましたが、推定ではその費用 {cost} をまだ取り戻していません。失われた詳細は測っていません。",
    ),
    "happened.points": ("{percent} of a week", "週の {percent}"),
    # Advice
    "advice.title": ("What would have saved most", "効果の大きい節約方法"),
    "advice.none": ("Nothing large enough to be worth a change.", "変えるほどの無駄はありません。"),
    "advice.line": ("{advice}: {amount}, each week", "{advice}: 毎週 {amount}"),
    "advice.line.so_far": ("{advice}: {amount}, so far", "{advice}: これまでに {amount}"),
    "advice.delegate": (
        'Instead of /model, type "have a subagent on that model do this"',
        "/model で切り替える代わりに「そのモデルのサブエージェントに任せて」と入力する",
    ),
    "advice.clear_after_break": (
        "Type /clear in a long conversation after a break",
        "休憩の後、長い会話では /clear を入力する",
    ),
    "advice.compact_sooner": (
        "Put compact = true in `claude-task config`, or type /compact at 100k tokens",
        "`claude-task config` で compact = true にするか、100k トークンで /compact を入力する",
    ),
    "advice.explore_on_haiku": (
        "Make ~/.claude/agents/Explore.md with `model: haiku`, as in examples/agents",
        "examples/agents を参考に、`model: haiku` を書いた ~/.claude/agents/Explore.md を作る",
    ),
    "advice.agents_on_sonnet": (
        "Put `model: sonnet` in ~/.claude/agents/TYPE.md for these subagents",
        "これらのサブエージェントの ~/.claude/agents/TYPE.md に `model: sonnet` を書く",
    ),
    "advice.main_on_sonnet": (
        "Type /model sonnet in sessions like these, if it can do the work",
        "作業に足りるなら、こうしたセッションで /model sonnet を入力する",
    ),
    "advice.short_reports": (
        'Add "Subagents report in under 700 words" to CLAUDE.md',
        "CLAUDE.md に「サブエージェントの報告は1,000トークン以内」と書き足す",
    ),
    "advice.no_fast_mode": ("Type /fast to turn fast mode off", "/fast と入力して高速モードを切る"),
    "case.session": ("session {session}: {amount}", "セッション {session}: {amount}"),
    "case.prompt": (
        "cold prompt at {time} in {project}: {amount}",
        "{time} の {project} でのキャッシュ切れ: {amount}",
    ),
    "case.agents": ("{type} ×{count}: {amount}", "{type} ×{count}: {amount}"),
    "case.untyped": ("subagents of unknown type", "種類が不明なサブエージェント"),
    "case.more": ("{case} (+{count} more)", "{case} (ほか {count} 件)"),
    # Tables
    "report.by.session": ("By session", "セッション別"),
    "report.by.window": ("By 5-hour window", "5時間枠別"),
    "report.window.used": ("{span}, to {percent}", "{span}、{percent} まで"),
    "report.more": (
        "--full adds the others, days, tokens and the cache audit; --html draws charts.",
        "--full で全行・日別・トークン別・キャッシュ点検を、--html でグラフを表示します。",
    ),
    "help.report.full": ("Longer tables, and the cache audit.", "長い表とキャッシュ点検も表示します。"),
    "help.report.html": ("Print a page with charts.", "グラフ付きのページを出力します。"),
    "error.format": (
        "Give either --html or --json.",
        "--html と --json はどちらか一方だけ指定してください。",
    ),
}
