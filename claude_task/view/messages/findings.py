"""What `report` found: what happened, the advice, and the page."""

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
    "happened.hours": ("{hours} h", "{hours}時間"),
    "happened.expired.one": (
        "{percent} of the week that ended {day} expired unused.",
        "{day} に終わった週は、{percent} が未使用のまま失効しました。",
    ),
    "happened.expired": (
        "Over {weeks} weeks, {mean} a week expired unused: {total} weeks' allowance in all.",
        "{weeks} 週間で、週平均 {mean} が未使用のまま失効しました (合計 {total} 週分)。",
    ),
    "happened.extra": (
        "Paid extra usage, past a full limit or in fast mode: {usd}.",
        "追加利用 (上限到達後または高速モード) の支払いは {usd} です。",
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
    "advice.line": ("{advice}: {amount}", "{advice}: {amount}"),
    "advice.delegate": (
        "Delegate to a subagent instead of switching models",
        "モデルを切り替えず、サブエージェントに任せる",
    ),
    "advice.clear_after_break": (
        "/clear a long conversation after a break",
        "休憩の後は、長い会話を続ける前に /clear する",
    ),
    "advice.compact_sooner": (
        "Put compact = true in `claude-task config`, or type /compact at 100k tokens",
        "`claude-task config` で compact = true にするか、100k トークンで /compact を入力する",
    ),
    "advice.explore_on_haiku": ("Run Explore on Haiku", "Explore を Haiku で動かす"),
    "advice.agents_on_sonnet": (
        "Run these subagents on Sonnet",
        "次のサブエージェントを Sonnet で動かす",
    ),
    "advice.main_on_sonnet": (
        "Run sessions like these on Sonnet, if it can do the work",
        "次のようなセッションは、Sonnet で足りるなら Sonnet で動かす",
    ),
    "advice.short_reports": (
        "Ask subagents for reports of 1,000 tokens",
        "サブエージェントの報告を 1,000 トークンまでにする",
    ),
    "advice.no_fast_mode": ("Turn fast mode off", "高速モードをオフにする"),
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
        "--full adds days, tokens and the cache audit; --html draws charts.",
        "--full で日別・トークン別・キャッシュ点検を、--html でグラフを表示します。",
    ),
    "help.report.full": ("Longer tables, and the cache audit.", "長い表とキャッシュ点検も表示します。"),
    "help.report.html": ("Print a page with charts.", "グラフ付きのページを出力します。"),
    "error.format": (
        "Give either --html or --json.",
        "--html と --json はどちらか一方だけ指定してください。",
    ),
    # The page
    "page.language": ("en", "ja"),
    "page.title": ("claude-task report", "claude-task レポート"),
    "page.made": ("Made {time}. Dollars are list prices.", "{time} 作成。金額は定価換算です。"),
    "page.empty": ("No usage in this period.", "この期間の利用はありません。"),
    "page.tables": ("Where it went", "内訳"),
    "page.weeks": ("The weeks", "週ごとの推移"),
    "page.weeks.none": (
        "No weekly reading yet. The status line records them on a subscription.",
        "週の使用率の記録はまだありません。サブスクリプションではステータスラインが記録します。",
    ),
    "page.week.open": ("{percent} so far", "現在 {percent}"),
    "page.week.unseen": ("{percent} or more", "{percent} 以上"),
    "page.key.used": ("7d used, 0 to 100%", "7d の使用率 (0〜100%)"),
    "page.key.pace": ("even pace", "均等なペース"),
    "page.key.cut_off": ("cut-off", "中断"),
    "page.cut_off": ("Cut off by the {window} limit at {time}", "{time} に {window} の上限で中断"),
    "page.spend.day": ("Spend by day and model", "日別・モデル別の支出"),
    "page.spend.week": ("Spend by week and model", "週別・モデル別の支出"),
    "page.forecasts": ("Forecast against actual", "予測と実績"),
    "page.forecasts.none": ("No task settled in this period.", "この期間に確定したタスクはありません。"),
    "page.axis.forecast": ("forecast →", "予測 →"),
    "page.axis.actual": ("↑ actual", "↑ 実績"),
    "page.key.exact": ("as forecast", "予測どおり"),
    "page.key.held": ("within its bad case", "悪い場合の見込み以内"),
    "page.key.missed": ("past its bad case", "悪い場合の見込みを超過"),
    "page.task": ("{task}: forecast {forecast}, actual {actual}", "{task}: 予測 {forecast}、実績 {actual}"),
    "page.misses": ("Furthest over|forecast|actual", "超過が大きいタスク|予測|実績"),
}
