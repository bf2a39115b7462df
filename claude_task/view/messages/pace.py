"""The week's pace."""

MESSAGES: dict[str, tuple[str, ...]] = {
    "label.pace": ("pace", "ペース"),
    "label.week_end": ("ends at", "週の終わり"),
    "label.week": ("week", "今週"),
    "pace.so_far": (
        "7d {today} today, {per_day} a day left; an even pace would be at {even}",
        "7d 今日 {today}、残りは1日あたり {per_day}。均等なペースなら現在 {even}",
    ),
    "pace.end": ("7d ~{expected} (likely {low} to {high})", "7d 約{expected} (おおむね {low}〜{high})"),
    "pace.runs_out": (
        "7d is likely to run out {day}; {per_day} a day would last until {time}",
        "7d は{day}に使い切る見込み。1日 {per_day} なら {time} まで持つ",
    ),
    "pace.expiring": (
        "about {unused} of 7d is likely to expire unused at {time}",
        "7d の約{unused} が未使用のまま {time} に失効する見込み",
    ),
    "pace.notice": ("claude-task: {warning}.", "claude-task: {warning}。"),
    "pace.mark": ("⚠ out {day}", "⚠ {day}まで"),
    "day.today": ("today", "今日"),
    "day.0": ("Mon", "月曜"),
    "day.1": ("Tue", "火曜"),
    "day.2": ("Wed", "水曜"),
    "day.3": ("Thu", "木曜"),
    "day.4": ("Fri", "金曜"),
    "day.5": ("Sat", "土曜"),
    "day.6": ("Sun", "日曜"),
}
