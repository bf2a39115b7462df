"""`status`, `history`, `report` and `demo`."""

MESSAGES: dict[str, tuple[str, ...]] = {
    # status
    "status.no_reading": (
        "no reading yet; see `claude-task doctor`",
        "使用量は未取得です。`claude-task doctor` で確認できます",
    ),
    "status.label.turn": ("turn", "ターン"),
    "status.label.agent": ("agent", "エージェント"),
    "status.label.rates": ("rates", "換算率"),
    "status.label.learned": ("learned", "学習"),
    "status.turn": (
        "{usd} on {model} at {tokens} tokens of context",
        "{usd}({model}、コンテキスト {tokens} トークン)",
    ),
    "status.agent": ("{usd}, with its report", "{usd}(報告を含む)"),
    "status.rate": ("{window} {rate}% per dollar", "{window} 1ドルあたり {rate}%"),
    "status.learned": (
        "tasks: {tasks}; bad case ×{factor}; turns per declared minute {turns}",
        "タスク{tasks}件から: 悪い場合 ×{factor}、申告1分あたり {turns} ターン",
    ),
    # history
    "history.empty": ("No task has settled yet.", "確定したタスクはまだありません。"),
    "history.cut_off": ("Cut off by a limit: {count}.", "上限で中断されたタスク: {count}件。"),
    "history.ratio_columns": (
        "actual / estimate, {tasks} tasks|median|P90|least|greatest",
        "実績 / 見積もり({tasks}件)|中央値|P90|最小|最大",
    ),
    "history.cost": ("cost", "費用"),
    "history.turns": ("  from the turn count", "  ターン数による分"),
    "history.price_per_turn": ("  from the price of a turn", "  ターン単価による分"),
    "history.held": (
        "The bad case held for {held} of {tasks} tasks ({share}; it aims at 90%).",
        "{tasks}件中{held}件が、悪い場合の見込みに収まりました({share}、目標は90%)。",
    ),
    # report
    "report.scanning": ("Reading transcripts", "会話記録を読み込み中"),
    "report.empty": (
        "No usage in this period. Transcripts are read from {path}.",
        "この期間の利用はありません。会話記録は {path} から読み込みます。",
    ),
    "report.days": ("Last {days} days", "過去{days}日間"),
    "report.all": ("All history", "全期間"),
    "report.title": (
        "{period}: {usd} at list price, {responses} responses",
        "{period}: 定価換算で {usd}、応答{responses}回",
    ),
    "report.apart": (
        "Left out: {responses} responses on other models or from other config folders ({models}).",
        "集計対象外: 他のモデルや他の設定フォルダーの応答{responses}回({models})。",
    ),
    "report.weeks": ("That is {percent} of one weekly limit.", "週の上限の {percent} に相当します。"),
    "report.no_rate": (
        "Percent of the weekly limit appears once it has been measured.",
        "週の上限に対する割合は、換算率を計測できると表示されます。",
    ),
    "report.cost": ("cost", "費用"),
    "report.week": ("of a week", "週の上限比"),
    "report.others": ("{n} others", "その他{n}件"),
    "report.by.kind": ("By token kind", "トークンの種類別"),
    "report.by.project": ("By project", "プロジェクト別"),
    "report.by.model": ("By model", "モデル別"),
    "report.by.day": ("By day", "日別"),
    "report.by.role": ("Main and subagents", "メインとサブエージェント"),
    "report.row.input": ("input ({tokens:,})", "入力 ({tokens:,})"),
    "report.row.cache_write": ("cache write ({tokens:,})", "キャッシュ書込 ({tokens:,})"),
    "report.row.cache_read": ("cache read ({tokens:,})", "キャッシュ読込 ({tokens:,})"),
    "report.row.output": ("output ({tokens:,})", "出力 ({tokens:,})"),
    "report.row.web_search": ("web search", "ウェブ検索"),
    "report.row.main": ("main", "メイン"),
    "report.row.subagents": ("subagents", "サブエージェント"),
    "report.row.returns": ("main, re-reading their reports", "メイン(報告の再読み込み)"),
    "audit.columns": (
        "Cache audit: turns after|count|median rewritten|cost|on rewriting",
        "キャッシュ点検: 直前の出来事|回数|書き直し中央値|費用|書き直し分",
    ),
    "audit.switch": ("a model switch", "モデルの切り替え"),
    "audit.switch_back": ("a switch back", "元のモデルへの復帰"),
    "audit.idle": ("an idle gap", "休止"),
    "audit.compaction": ("a compaction", "会話の圧縮"),
    "audit.subagent": ("a subagent call", "サブエージェントの呼び出し"),
    "audit.ordinary": ("an ordinary turn", "通常のターン"),
    "audit.switch_to": ("a switch to {model}", "{model} への切り替え"),
    "audit.unnamed": (
        "{unnamed} of {calls} subagent calls named no model.",
        "サブエージェントの呼び出し{calls}回のうち{unnamed}回は、モデルの指定がありませんでした。",
    ),
    "audit.start_columns": (
        "Subagent start-ups, by gap since the last|count|cache hits",
        "サブエージェントの起動(前回からの間隔別)|回数|キャッシュヒット",
    ),
    "audit.gap.first": ("first in its session", "セッションで最初"),
    "audit.gap.under_5m": ("under 5 minutes", "5分未満"),
    "audit.gap.under_1h": ("5 minutes to an hour", "5分〜1時間"),
    "audit.gap.longer": ("over an hour", "1時間超"),
    # demo
    "demo.verdicts": (
        "Claude estimates each task, and you see one line. At first there are only dollars.",
        "Claude がタスクごとに見積もり、1行で表示されます。最初は金額だけです。",
    ),
    "demo.line": (
        "The status line follows the task. A point is one percent of a limit.",
        "ステータスラインがタスクを追います。1ポイントは上限の1%です。",
    ),
    "demo.refuse": ("Three subagents would not fit.", "サブエージェント3体は収まりません。"),
    "demo.confirm": ("This one is close. Claude reads:", "これは際どいところです。Claude はこう読みます:"),
    "demo.question": ("You are asked once.", "確認は一度だけです。"),
    "demo.wait": (
        "You choose to wait. After the reset, it starts by itself.",
        "待つことを選ぶと、リセット後に自動で始まります。",
    ),
    "demo.status": ("/limits shows where you stand.", "/limits で現状がわかります。"),
    "demo.page": ("For a month of such work as a page:", "1か月分の作業をページで見るには:"),
}
