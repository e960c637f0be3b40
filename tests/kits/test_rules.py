"""The `lvgl` and `slint` strategies give the rects that the real libraries do, in their order."""

import json
import os
import random
from pathlib import Path

import pytest
from support import Frames, dashboard, parse_frames, ronin_render, run

# Every alignment below divides both.
WIDTH = 96
HEIGHT = 72


def random_frames(seed: int) -> Frames:
    """Make the rects that change on each frame. Coarse ones often touch, tie and hold each other."""
    chance = random.Random(seed)
    frames: Frames = [[]]
    for _ in range(150):
        step = chance.choice([1, 1, 4, 12])
        longest = chance.choice([2, 4, 10, 60])
        count = chance.choice([chance.randrange(8), chance.randrange(24), chance.randrange(30, 45)])
        corners = [[chance.randrange(-step, WIDTH, step), chance.randrange(-step, HEIGHT, step)] for _ in range(count)]
        frames.append(
            [corner + [step * chance.randint(1, max(2, longest // step)) for _ in "wh"] for corner in corners]
        )
    return frames


def ours(folder: Path, frames: Frames, engine: dict[str, object]) -> Frames:
    """Render a scene in which a sprite appears for each rect, and return what each frame presents."""
    placed = [(frame, rect) for frame, rects in enumerate(frames) for rect in rects]
    scene = {
        "size": [WIDTH, HEIGHT],
        "frames": len(frames),
        "engine": engine,
        "sheets": {f"{w}x{h}": {"color": "#f00", "size": [w, h]} for _, (_, _, w, h) in placed},
        "sprites": [{"sheet": f"{w}x{h}", "x": x, "y": y, "from": frame} for frame, (x, y, w, h) in placed],
    }
    (folder / "scene.json").write_text(json.dumps(scene))
    ronin_render(folder / "scene.json", "--out", folder / "out")
    return [frame["present"] for frame in json.loads((folder / "out/report.json").read_text())["frames"]]


def theirs(frames: Frames, *command: object) -> Frames:
    lines = (" ".join(",".join(map(str, rect)) for rect in rects) for rects in frames)
    return parse_frames(run(*command, given="".join(f"{line}\n" for line in lines)))


@pytest.mark.parametrize("seed", range(16))
def test_lvgl(tmp_path: Path, seed: int) -> None:
    chance = random.Random(seed)
    across, down = [(1, 1), (2, 2), (8, 1), (1, 8), (3, 6), (WIDTH, 1), (1, 1), (4, 3)][seed % 8]
    rows = HEIGHT if seed == 0 else chance.randint(down, 20)
    display = {"whole_rows": True} if across == WIDTH else {"align": [across, down]}
    frames = random_frames(seed)
    expected = theirs(frames, Path(os.environ["LVGL_PROGRAMS"]) / "replay", WIDTH, HEIGHT, rows, across, down)
    assert ours(tmp_path, frames, {"strategy": "lvgl", "buffer_rows": rows, "display": display}) == expected
    if across * down == 1:
        # The 33rd area came up.
        assert expected[0] in expected[1:]


@pytest.mark.skipif("SLINT_REPLAY" not in os.environ, reason="set RONIN_SLINT=1 to build Slint")
@pytest.mark.parametrize("seed", range(6))
def test_slint(tmp_path: Path, seed: int) -> None:
    frames = random_frames(seed)
    expected = theirs(frames, os.environ["SLINT_REPLAY"], WIDTH, HEIGHT)
    assert ours(tmp_path, frames, {"strategy": "slint"}) == expected


def updates(capture: Path, strategy: str, *flags: object) -> list[int]:
    """Return the rects, pixels and cost of one row of `compare`."""
    rows = json.loads(ronin_render("compare", capture / "shots", "--json", *flags))["strategies"]
    (row,) = (row for row in rows if row["strategy"] == strategy)
    return [row["updates"][count] for count in ("rects", "screen", "cost")]


def test_one_capture_predicts_lvgl_s_reruns(tmp_path: Path) -> None:
    for options in ("usual", "small-buffer", "rounder"):
        dashboard(tmp_path / options, options)
    (tmp_path / "even.json").write_text('{"align": [2, 2]}')
    usual = tmp_path / "usual"
    assert updates(usual, "lvgl") == updates(usual, "recorded")
    assert updates(usual, "lvgl", "--buffer-rows", 2) == updates(tmp_path / "small-buffer", "recorded")
    assert updates(usual, "lvgl", "--display", tmp_path / "even.json") == updates(tmp_path / "rounder", "recorded")


def test_advice_to_skip_needless_rects_comes_true(tmp_path: Path) -> None:
    for options in ("usual", "needless-title"):
        dashboard(tmp_path / options, options, frames=20)
    advice = json.loads(ronin_render("compare", tmp_path / "needless-title/shots", "--json"))["advice"]
    (promised,) = (change["saves"] for change in advice if "title" in change["change"])
    assert promised == updates(tmp_path / "needless-title", "recorded")[2] - updates(tmp_path / "usual", "recorded")[2]
