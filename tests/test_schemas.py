import json
import tomllib

import pytest
from jsonschema import ValidationError, validate

from scripts.write_schemas import FOLDER, config_schema
from tests.contracts import contract, published
from tests.world import SONNET

RESULTS = sorted({path.stem for path in FOLDER.iterdir()} - {"config"})


def checked(world, name, *args):
    result = json.loads(world.run(*args, "--json").out)
    contract(name).validate(result)
    return result


def test_the_config_schema_is_up_to_date():
    assert published("config") == config_schema(), "run `make schemas`"


def test_a_result_with_a_field_that_is_not_published_does_not_fit(world):
    result = world.json("status")
    result["model"]["priced_at"]["new"] = 1
    assert not contract("status").is_valid(result)


@pytest.mark.parametrize("name", ["config", *RESULTS])
def test_every_field_is_described(name):
    schema = published(name)
    fields = []
    for record in [schema, *schema.get("$defs", {}).values()]:
        fields += record.get("properties", {}).items()
    assert fields
    assert [field for field, about in fields if not about.get("description")] == []


def test_results_before_any_work_fit_their_schemas(world):
    assert checked(world, "estimate", "work", 10)["verdict"] == "unknown"
    for command in ("status", "history", "report", "doctor"):
        checked(world, command, command)
    assert checked(world, "done", "--done")["description"] == "work"


def test_results_through_a_task_fit_their_schemas(world):
    world.measured(five=70)
    assert checked(world, "estimate", "work", "--turns", 20, "--agent", "Explore")["alternatives"]
    assert checked(world, "approve", "--approve")["windows"]
    world.work(3)
    world.agent("helper")
    world.work(2, model=SONNET)
    assert checked(world, "status", "status")["tasks"]
    checked(world, "done", "--done")
    world.task(2, 2)
    assert checked(world, "history", "history")["accuracy"]
    assert checked(world, "report", "report")["savings"]
    world.plugin().json("more", "--turns", 1)
    assert checked(world, "wait", "--wait")
    assert checked(world, "cancel", "--cancel")["cancelled"] == "more"


def test_approving_a_launch_with_no_task_fits_the_schema(world):
    world.measured(five=99)
    assert world.launch("call")
    assert checked(world, "approve", "--approve")["approved_launches"] == 1


def test_a_result_that_lacks_any_field_does_not_fit(world):
    result = world.json("status")
    for missing in result:
        with pytest.raises(ValidationError):
            validate({key: result[key] for key in result if key != missing}, published("status"))


def test_the_config_schema_takes_the_example_and_refuses_a_typo():
    example = FOLDER.parent.parent / "examples" / "config.toml"
    validate(tomllib.loads(example.read_text()), published("config"))
    with pytest.raises(ValidationError):
        validate({"confirm_a": 80}, published("config"))
