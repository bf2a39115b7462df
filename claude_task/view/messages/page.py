"""`report --html`."""

MESSAGES: dict[str, tuple[str, ...]] = {
    "page.language": ("en", "ja"),
    "page.title": ("claude-task report", "claude-task レポート"),
    "page.made": ("Made {time}. Dollars are list prices.", "{time} 作成。金額は定価換算です。"),
    "page.sample": (
        "A sample: all of its data is made up. For your own, run `claude-task report --html > report.html`.",
        "これは見本で、データはすべて架空です。自分のレポートは `claude-task report --html > report.html` で作れます。",
    ),
    "page.values": ("The chart's values", "グラフの数値"),
    "page.chart": ("{title}. Its values follow in a table.", "{title}。数値は後の表にあります。"),
    "page.tables": ("Where it went", "内訳"),
    "page.advice": (
        "The largest saving first, per week. The cases under each are totals for these dates.",
        "週あたりの節約が大きい順です。それぞれの下の事例は、この期間の合計です。",
    ),
    # With no usage
    "page.empty": ("No usage in this period.", "この期間の利用はありません。"),
    "page.next": ("What to do next", "次にすること"),
    "page.next.all": (
        "Look further back: `claude-task report --all --html > report.html`",
        "さらに過去を見る: `claude-task report --all --html > report.html`",
    ),
    "page.next.work": (
        "Work in Claude Code, then make this page again.",
        "Claude Code で作業してから、このページを作り直す。",
    ),
    "page.next.doctor": (
        "If you have, run `claude-task doctor`. Transcripts are read from {path}.",
        "作業済みなら `claude-task doctor` を実行する。トランスクリプトは {path} から読みます。",
    ),
    "page.next.demo": (
        "See a sample: `claude-task demo --html > sample.html`",
        "見本を見る: `claude-task demo --html > sample.html`",
    ),
    # The weeks
    "page.weeks": ("The weeks", "週ごとの推移"),
    "page.weeks.none": (
        "No weekly reading yet. The status line records them on a subscription.",
        "週の使用率の記録はまだありません。サブスクリプションではステータスラインが記録します。",
    ),
    "page.weeks.earlier": ("{n} earlier weeks", "それ以前の{n}週"),
    "page.weeks.values": ("The charts' values, and each cut-off", "グラフの数値と中断の一覧"),
    "page.weeks.levels": ("Percent used by the end of each day of the week", "週の各日の終わりの使用率 (%)"),
    "page.weeks.end": ("Week to", "週の終わり"),
    "page.week.ended": ("ended {day}", "{day} 終了"),
    "page.week.ends": ("ends {day}", "{day} 終了予定"),
    "page.week.open": ("{percent} so far", "現在 {percent}"),
    "page.week.partly_seen": ("{percent} or more", "{percent} 以上"),
    "page.week.partly_seen.why": ("not seen to its end", "最後までは未観測"),
    "page.week.unseen": ("not seen", "未観測"),
    "page.week.ran_out": ("ran out on {day}", "{day} に使い切り"),
    "page.week.ran_out_by": ("ran out by {day}", "{day} までに使い切り"),
    "page.key.used": ("7d used, 0 to 100%", "7d の使用率 (0〜100%)"),
    "page.key.pace": ("even pace", "均等なペース"),
    "page.key.weekly": ("locked out by a weekly limit", "週の上限による中断"),
    "page.key.short": ("cut off by the 5-hour limit", "5時間の上限による中断"),
    "page.cut_off": ("Cut off by the {window} limit at {time}", "{time} に {window} の上限で中断"),
    "page.cut_offs": ("Cut off at|limit|until", "中断した時刻|上限|再開"),
    # Spend
    "page.spend.day": ("Spend by day and model", "日別・モデル別の支出"),
    "page.spend.week": ("Spend by week and model", "週別・モデル別の支出"),
    "page.spend.month": ("Spend by month and model", "月別・モデル別の支出"),
    "page.spend.columns.day": ("Day|by model|cost", "日|モデル別|費用"),
    "page.spend.columns.week": ("Monday to Sunday|by model|cost", "月曜〜日曜|モデル別|費用"),
    "page.spend.columns.month": ("Month|by model|cost", "月|モデル別|費用"),
    # The days
    "page.days": ("Day by day", "日ごとの内訳"),
    "page.days.how": (
        "A day opens to its projects, sessions and tasks.",
        "日付を開くと、その日のプロジェクト、セッション、タスクが見られます。",
    ),
    "page.days.months": (
        "Earlier days are grouped by month. With --full, each of them opens too.",
        "それ以前の日は月ごとにまとめています。--full を付けると、1日ずつ開けます。",
    ),
    "page.day": ("{weekday} {day}", "{day} {weekday}"),
    "page.day.tasks": ("Task|forecast|actual", "タスク|予測|実績"),
    "page.day.no_sessions": (
        "Its transcripts are gone, so its sessions are not known.",
        "トランスクリプトが残っていないため、セッションはわかりません。",
    ),
    # Forecasts
    "page.forecasts": ("Forecast against actual", "予測と実績"),
    "page.forecasts.none": (
        "No task in this period can be compared with its forecast.",
        "この期間には、予測と比べられるタスクがありません。",
    ),
    "page.forecasts.latest": (
        "The chart and its tables have the latest {tasks}: {dates}.",
        "グラフと表は、直近の{tasks} ({dates}) が対象です。",
    ),
    "page.bad_case": (
        "A task's bad case is the cost that it should stay under 9 times in 10. Whether it may start is decided on that, not on the forecast.",
        "「悪い場合」とは、10回中9回はそれ以下に収まると見込んだ費用です。タスクを始めてよいかは、予測ではなくこの値で判定します。",
    ),
    "page.axis.forecast": ("forecast →", "予測 →"),
    "page.axis.actual": ("↑ actual", "↑ 実績"),
    "page.key.exact": ("as forecast", "予測どおり"),
    "page.key.held": ("within its bad case", "悪い場合の見込み以内"),
    "page.key.missed": ("past its bad case", "悪い場合の見込みを超過"),
    "page.task": ("{task}: forecast {forecast}, actual {actual}", "{task}: 予測 {forecast}、実績 {actual}"),
    "page.tasks": ("Task|forecast|bad case|actual", "タスク|予測|悪い場合|実績"),
    "page.misses": ("Furthest over|forecast|bad case|actual", "超過が大きいタスク|予測|悪い場合|実績"),
    "page.misses.none": ("No task passed its bad case.", "悪い場合の見込みを超えたタスクはありません。"),
}
