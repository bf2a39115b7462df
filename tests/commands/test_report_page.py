"""`report --html`, as markup. tests/e2e/test_page.py has it in a browser."""

import re
import time
from html import unescape
from xml.etree import ElementTree

import pytest

from claude_task.model.days import Day, Row, Terms, day_around
from claude_task.store.days import save_days
from claude_task.store.home import home_in
from tests.months import HOSTILE, limit_row, live_through
from tests.world import DAY, HOUR, OPUS, SONNET, START, reply_row


def charts(page):
    """The body is well-formed XML too."""
    return ElementTree.fromstring(page[page.index("<body>") : page.index("</html>")])


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def section(world, title, *args):
    sections = charts(world.text("report", "--html", *args)).iter("section")
    return next(one for one in sections if one.find(".//h2").text.startswith(title))


def rows(element):
    return [[words(cell) for cell in row] for row in element.findall(".//tbody/tr")]


def day(at, pattern="%m-%d"):
    return time.strftime(pattern, time.localtime(at))


def usd(text):
    return float(text.strip("$").replace(",", ""))


def run_out(world):
    world.measured(seven=100)
    world.write(limit_row(world.now, world.resets["seven_day"], "seven_day"))


def use_two_accounts(world):
    other = (
        {"five_hour": 0.0, "seven_day": 0.0},
        {"five_hour": START + 3 * HOUR, "seven_day": START + 5 * DAY},
    )
    run_out(world)
    world.used, world.resets = other
    world.work(30, session="s2")


def keep_years(world, years):
    days = []
    for age in range(40, 365 * years):
        bounds = day_around(START - age * DAY, [])
        terms = [
            Terms("", f"/work/project{project}", model, by_agent, False, False, False, False)
            for project in range(4)
            for model, by_agent in ((OPUS, False), (SONNET, True))
        ]
        days.append(Day(bounds.date, bounds.start, bounds.end, [Row(one, 9, output=50_000) for one in terms]))
    save_days(home_in(str(world.state), str(world.claude)), days)


def test_the_charts_show_what_json_has(world):
    live_through(world, 16)
    report, body = world.json("report"), charts(world.text("report", "--html"))
    assert len(body.findall(".//line[@class='cut_off short']")) == len(report["cut_offs"]) > 0
    assert len(body.findall(".//figure")) == len(report["weeks"]) + 1
    assert len(body.findall(".//circle")) == world.json("history")["score"]["tasks"]
    heights = {}
    for bar in body.findall(".//rect"):
        day = bar.find("title").text.split()[0]
        heights[day] = heights.get(day, 0) + float(bar.get("height").rstrip("%"))
    scale = report["totals"]["usd"] / sum(heights.values())
    for day, spend in report["by_day"].items():
        assert heights[day] * scale == pytest.approx(spend["usd"], rel=0.01)


def test_names_stay_text(world):
    live_through(world, 2, projects=[f"/{HOSTILE}"], tasks=[HOSTILE])
    page = world.text("report", "--html")
    assert "<img" not in page
    assert HOSTILE in unescape(page)


def test_japanese_is_written_in_ascii(world, monkeypatch):
    monkeypatch.setenv("LANG", "ja_JP.UTF-8")
    page = world.text("report", "--html")
    assert page.isascii()
    assert '<html lang="ja">' in page
    assert "この期間の利用はありません" in unescape(page)


def test_a_long_period_has_a_bar_for_each_week(world):
    world.write(*(reply_row(str(age), START - age * DAY) for age in range(140)))
    assert len(charts(world.text("report", "--html", "--all")).findall(".//rect")) in (20, 21)


def test_a_week_that_ran_out_says_on_which_day(world):
    run_out(world)
    ran_out = world.now
    world.now += 4 * DAY
    caption = words(section(world, "The weeks").find(".//figcaption"))
    assert caption == f"ended {day(START + 3 * DAY)} 100% ran out on {day(ran_out, '%a %m-%d')}"


def test_so_does_one_that_extra_usage_carried_on(world):
    world.measured(seven=100)
    world.turn(seconds=600)
    weeks = section(world, "The weeks")
    assert f"ran out by {day(world.now, '%a %m-%d')}" in words(weeks)
    assert weeks.find(".//rect") is None


def test_a_models_own_limit_does_not_run_the_week_out(world):
    world.measured()
    world.write(limit_row(world.now, world.resets["seven_day"], "seven_day_opus"))
    world.now += 60
    weeks = section(world, "The weeks")
    assert "ran out" not in words(weeks)
    assert weeks.find(".//rect[@class='weekly']") is not None


def test_the_two_kinds_of_cut_off_differ_in_shape_and_are_listed(world):
    world.measured(five=100)
    world.now += 6 * HOUR
    run_out(world)
    weeks = section(world, "The weeks")
    short, weekly = (weeks.find(f".//line[@class='cut_off {kind}']") for kind in ("short", "weekly"))
    assert short.get("y1") != weekly.get("y1")
    assert {key.get("class") for key in weeks.iter("i")} >= {"short", "weekly"}
    assert [row[1] for row in rows(weeks.find(".//table[@class='times']"))] == ["5h", "7d"]


def test_weeks_are_grouped_by_account(world):
    use_two_accounts(world)
    accounts = section(world, "The weeks").findall("div[@class='account']")
    text = world.text("report")
    assert [account.find(".//h3").text in text for account in accounts] == [True, True]
    names = {account.find(".//figcaption/span").text: "ran out" in words(account) for account in accounts}
    assert names == {f"ends {day(START + 3 * DAY)}": True, f"ends {day(START + 5 * DAY)}": False}


def test_weeks_that_were_not_seen_appear_under_the_dates_of_the_text(world):
    world.measured(seven=40)
    world.now, world.used["seven_day"] = START + 18 * DAY, 30
    world.resets["seven_day"] = START + 24 * DAY
    world.turn()
    ends = [day(START + days * DAY) for days in (3, 10, 17)]
    assert f"The weeks that ended {', '.join(ends)} were not seen" in world.text("report")
    assert [words(caption) for caption in section(world, "The weeks").iter("figcaption")] == [
        f"ended {ends[0]} 40% or more not seen to its end",
        f"ended {ends[1]} not seen",
        f"ended {ends[2]} not seen",
        f"ends {day(START + 24 * DAY)} 30% so far",
    ]


def test_every_chart_has_its_values_in_a_table(world):
    live_through(world, 16)
    report = world.json("report")
    weeks, spend, dots = (
        section(world, title).find(".//details[@class='values']/table")
        for title in ("The weeks", "Spend by day", "Forecast")
    )
    *ended, present = rows(weeks)
    assert [row[0] for row in ended] == [day(START + days * DAY) for days in (7, 14)]
    assert all(float(row[1]) <= float(row[7]) for row in ended)
    assert present[1] != "-" == present[7]
    by_day = {date: pytest.approx(cost["usd"], abs=0.006) for date, cost in report["by_day"].items()}
    assert {row[0]: usd(row[2]) for row in rows(spend)} == by_day
    assert len(rows(dots)) == world.json("history")["score"]["tasks"]


def test_a_day_opens_to_its_projects_sessions_and_tasks(world):
    world.write(reply_row("old", START - 2 * DAY, cwd="/work/shop"), session="earlier")
    world.turn()
    world.task(5, 5)
    today, before = section(world, "Day by day").findall("details[@class='day']")
    assert words(before.find("summary")).startswith(day(START - 2 * DAY, "%a %m-%d"))
    (project,), (session,) = map(rows, before.iter("table"))
    assert (project[0], session[0].split()[0]) == ("/work/shop", "earlier")
    assert project[1] == session[1] == before.find("summary")[1].text
    assert [table.find(".//th").text for table in today.iter("table")] == ["By project", "By session", "Task"]
    assert world.history()[0]["description"] in words(today)


def test_models_past_the_last_colour_share_it(world):
    for version in ("5-6", "5-5", "5", "4-8", "4-7", "4-6", "4-5"):
        world.turn(model=f"claude-opus-{version}", shown=False)
    spend = section(world, "Spend by day")
    assert [bar.get("class") for bar in spend.iter("rect")] == [f"model{n}" for n in range(5)]
    [(_, by_model, total)] = rows(spend)
    assert "3 others" in by_model
    assert usd(total) == pytest.approx(world.json("report")["totals"]["usd"], abs=0.006)


def test_a_month_opens_to_the_projects_of_all_its_days(world):
    keep_years(world, 1)
    month = section(world, "Day by day", "--all").findall(".//details[@class='day']")[-2]
    projects = rows(month.find(".//table"))
    assert sum(usd(row[1]) for row in projects) == pytest.approx(usd(month.find("summary")[1].text), abs=0.03)


def test_a_day_on_which_a_task_began_is_listed_though_it_has_no_spend(world):
    world.now = START + 16 * HOUR - 5
    world.task(5, 5)
    _, began = section(world, "Day by day").findall("details[@class='day']")
    assert words(began.find("summary")).startswith(day(START, "%a %m-%d"))
    assert [table.find(".//th").text for table in began.iter("table")] == ["Task"]


def test_a_day_outlasts_its_transcripts_and_each_section_has_its_own_dates(world):
    keep_years(world, 1)
    world.turn()
    body = charts(world.text("report", "--html", "--days", 60))
    covered = {one.find(".//h2").text: one.find(".//h2/../p").text for one in body.iter("section")}
    assert len(covered) == 7 and all(covered.values())
    assert covered["What happened"] == f"{day(START - 60 * DAY)} to {day(START)}"
    assert covered["What would have saved most"] == day(START)
    assert [caption.text for caption in section(world, "Where", "--days", 60).iter("caption")] == [
        day(START)
    ] * 2
    assert "Its transcripts are gone" in words(body)


def test_full_opens_the_others(world):
    for n in range(20):
        world.write(reply_row(str(n), START - n * DAY, cwd=f"/work/p{n:02}"), session=f"s{n}")
    for args, is_open in (([], False), (["--full"], True)):
        body = charts(world.text("report", "--html", *args))
        assert {"open" in fold.attrib for fold in body.findall(".//details[@class='others']")} == {is_open}
        assert len(set(re.findall(r"/work/p\d\d", words(body)))) == 20
    assert "17 others" in world.text("report")
    text = world.text("report", "--full")
    assert "others" not in text
    assert len(set(re.findall(r"/work/p\d\d", text))) == 20


def test_furthest_over_lists_the_marked_misses_with_date_and_project(world):
    world.turn()
    for actual in (7, 40, 90):  # the first is over its forecast, but within its bad case
        world.task(5, actual)
    forecasts = section(world, "Forecast")
    misses = rows(forecasts.find(".//div[@class='misses']"))
    assert len(misses) == len(forecasts.findall(".//circle[@class='missed']")) == 2
    assert usd(misses[0][3]) > usd(misses[1][3]) > usd(misses[1][2])
    assert day(START) in misses[0][0] and misses[0][0].endswith("project")
    assert "bad case is the cost that it should stay under 9 times in 10" in words(forecasts)


def test_the_chart_says_when_it_has_only_the_latest_tasks(world, monkeypatch):
    monkeypatch.setattr("claude_task.view.page.forecasts.MOST_DOTS", 2)
    world.turn()
    for _ in range(3):
        world.task(5, 5)
    forecasts = section(world, "Forecast")
    assert len(forecasts.findall(".//circle")) == 2
    for sentence in ("3 of 3 tasks", "the latest 2 tasks", "No task passed its bad case"):
        assert sentence in words(forecasts)


def test_advice_is_in_order_of_its_saving_per_week(world):
    live_through(world, 16)
    savings = re.findall(r"([\d.]+)% of a week, each week", words(section(world, "What would")))
    assert len(savings) > 1
    assert savings == sorted(savings, key=float, reverse=True)


def test_the_empty_page_says_what_to_do_next(world):
    steps = words(section(world, "What to do next"))
    for step in ("report --all --html", "claude-task doctor", "demo --html", str(world.claude / "projects")):
        assert step in steps
    assert "--all" not in words(section(world, "What to do next", "--all"))


def test_a_period_spent_locked_out_says_so(world):
    run_out(world)
    world.now += 2.5 * DAY
    assert "Cut off once" in words(section(world, "What happened", "--days", 1))
    assert "Cut off once" in world.text("report", "--days", 1)


def test_only_the_demo_says_that_its_data_is_made_up(world):
    sample = world.text("demo", "--html")
    assert "made up" in sample and "ran out on" in sample
    assert "made up" not in world.text("report", "--html")


def test_one_of_anything_is_singular(world):
    world.turn()
    page = words(charts(world.text("report", "--html", "--days", 1)))
    assert "Last 1 day " in page and "1 response " in page
    world.task(5, 5)
    page += words(charts(world.text("report", "--html", "--days", 1)))
    assert not re.search(r"\b1 (days|responses|tasks|others|weeks|turns|times)", page)


def test_five_years_make_a_small_page_that_loses_no_dollar(world):
    keep_years(world, 5)
    world.turn()
    page = world.text("report", "--html", "--all")
    assert len(page) < 600_000
    total = world.json("report", "--all")["totals"]["usd"]
    bars = rows(section(world, "Spend by month", "--all"))
    assert sum(usd(row[2]) for row in bars) == pytest.approx(total, abs=1)
    folds = charts(page).findall(".//details[@class='day']/summary")
    assert sum(usd(summary[1].text) for summary in folds) == pytest.approx(total, abs=1)
    every_day = section(world, "Day by day", "--all", "--full").findall(".//details[@class='day']")
    assert len(every_day) == 5 * 365 - 40 + 1 > 10 * len(folds)
