"""Holds the scene schema to a real validator, such as editors use."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from support import ronin_render

SCENES = Path(__file__).resolve().parents[2] / "scenes"


@pytest.fixture(scope="module")
def validator() -> Draft202012Validator:
    """Build one from what the command prints."""
    schema = json.loads(ronin_render("schema"))
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_examples_are_valid(validator: Draft202012Validator) -> None:
    examples = sorted(SCENES.glob("*.json"))
    assert {"hello.json", "watch.json"} <= {example.name for example in examples}
    for example in examples:
        validator.validate(json.loads(example.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "sprite",
    [{"sheet": "a", "rotaton": 1}, {"sheet": "a", "x": {"keys": [[0, "left"]]}}, {"x": 1}],
)
def test_a_mistake_is_refused(validator: Draft202012Validator, sprite: dict[str, object]) -> None:
    assert validator.is_valid({"size": [1, 1], "sprites": [{"sheet": "a", "x": 1}]})
    assert not validator.is_valid({"size": [1, 1], "sprites": [sprite]})
