def test_the_demo_shows_everything_and_touches_nothing(world):
    before = world.files()
    shown = world.text("demo")
    verdicts = [line.split()[0] for line in shown.splitlines() if line[:2].isupper() and line[:2].isalpha()]
    assert verdicts == ["UNKNOWN", "OK", "CONFIRM", "REFUSE", "CONFIRM"]
    assert "It resets soon, and what is left would expire: go ahead." in shown
    assert "ratio     turns" in shown
    assert world.files() == before
