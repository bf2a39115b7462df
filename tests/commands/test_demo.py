import re


def test_the_demo_is_short_shows_every_verdict_and_a_wait_and_touches_nothing(world):
    before = world.files()
    shown = world.text("demo")
    verdicts = re.findall(r"^(?:claude-task: )?(OK|UNKNOWN|CONFIRM|REFUSE) ", shown, re.MULTILINE)
    assert verdicts == ["UNKNOWN", "OK", "REFUSE", "CONFIRM", "OK"]
    assert "With no answer, it starts at" in shown and "(recommended)" in shown
    assert "⏸ until" in shown
    assert len(re.findall(r"[A-Za-z]{2,}", shown)) < 300
    assert world.files() == before


def test_the_sample_page_has_every_chart_and_a_cut_off(world):
    before = world.files()
    page = world.text("demo", "--html")
    assert page.count("<svg") >= 3
    assert "Cut off" in page
    assert "Port the importer" in page
    assert world.files() == before
