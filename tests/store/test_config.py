from pathlib import Path

import pytest

CLEAN = "# Mine\nconfirm_at = 50\n\n[prices.claude-opus-5-6]\noutput = 200\n"


@pytest.mark.parametrize(
    "text", [CLEAN, "\ufeff" + CLEAN.replace("\n", "\r\n"), CLEAN.replace(" = ", "\t=\t").rstrip()]
)
def test_thresholds_and_prices_apply_however_the_file_was_saved(world, text):
    world.measured(50)
    before = world.estimate(2)
    world.configure(text)
    after = world.estimate(2)
    assert (before["verdict"], after["verdict"]) == ("ok", "confirm")
    assert after["usd"]["expected"] > 3 * before["usd"]["expected"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nconfirm_at = 85%", "line 2"),
        ("language = “ja”", "line 1"),
        ("confirm = 80", "unknown setting, confirm"),
        pytest.param("alpha = " + "1" * 5_000, "not valid TOML", id="endless number"),
        pytest.param("alpha = " + "[" * 3_000, "not valid TOML", id="endless nesting"),
        ("alpha = true", "alpha must be a number"),
        ("alpha = nan", "alpha must be a number"),
        ("confirm_at = 0.85", "confirm_at must be at least 1."),
        ('language = "fr"', "'en', 'ja'"),
        ("confirm_at = 95\nrefuse_at = 90", "confirm_at is above refuse_at"),
        ("[prices.opus]\ninput = 0", "prices.opus.input"),
        ("alpha = 0.3".encode("utf-16"), "not UTF-8"),
        ("alpha = 0.3".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_broken_config_is_named_in_one_line_and_changes_nothing(world, text, cause):
    world.configure(text)
    before = world.files()
    result = world.run("work", 5)
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert "config.toml" in result.err
    assert cause in result.err
    assert world.files() == before


def test_the_example_holds_the_defaults(world):
    world.measured(60)
    now = world.now
    before = world.estimate()
    world.now = now  # the week's pace moves with the clock
    world.configure((Path(__file__).parents[2] / "examples" / "config.toml").read_text())
    assert world.estimate() == before
