"""The LVGL kit, on the real library. `lvgl/dashboard.c` is the program."""

import json
from pathlib import Path

import numpy as np
import pygame
import pytest
from support import DASHBOARD_FRAMES, Frames, contents, dashboard, lines, parse_frames, pictures, rects

SIZE = (158, 120)


def flushes(out: Path) -> Frames:
    """Read what the program's flush callback was given."""
    return parse_frames((out / "flushes.txt").read_text())


def panel(out: Path, options: str) -> np.ndarray:
    """Read what the program's panel showed after each frame, as RGB."""
    memory = np.fromfile(out / "panel.raw", np.uint8).reshape(-1, SIZE[1], SIZE[0], 4).astype(int)
    if "888" in options:
        return memory[..., 2::-1]
    if options in ("l8", "i1"):
        return memory[..., [0, 0, 0]]
    low, high = (1, 0) if options == "swapped" else (0, 1)
    word = memory[..., low] + 256 * memory[..., high]
    return np.stack([(word >> 11) * 33 // 4, (word >> 5 & 63) * 65 // 16, (word & 31) * 33 // 4], axis=-1)


def recorded(out: Path) -> np.ndarray:
    return np.stack([pygame.surfarray.array3d(picture).swapaxes(0, 1) for picture in pictures(out / "shots")])


@pytest.mark.parametrize("options", ["", "rounder", "direct", "full", "swapped", "rgb888", "xrgb8888", "l8", "i1"])
def test_a_sound_program_is_recorded_as_its_driver_sees_it(tmp_path: Path, options: str) -> None:
    dashboard(tmp_path / "with", options)
    dashboard(tmp_path / "without", f"{options} no-kit")
    assert rects(tmp_path / "with/shots/rects.jsonl") == flushes(tmp_path / "without")
    differing = (recorded(tmp_path / "with") != panel(tmp_path / "without", options)).any(axis=-1)
    assert differing.sum(axis=(1, 2)).tolist() == [0] * DASHBOARD_FRAMES
    assert (tmp_path / "with/panel.raw").read_bytes() == (tmp_path / "without/panel.raw").read_bytes()


def test_a_change_that_is_never_invalidated_shows_though_lvgl_is_idle(tmp_path: Path) -> None:
    dashboard(tmp_path, "forgotten-lamp")
    assert rects(tmp_path / "shots/rects.jsonl")[11:14] == [[], [], []]
    assert recorded(tmp_path)[11:13, 8, 144].tolist() == [[0, 0, 255], [255, 0, 0]]
    assert panel(tmp_path, "")[12, 8, 144].tolist() == [0, 0, 255]


def test_invalidations_are_the_widgets_own_with_their_labels(tmp_path: Path) -> None:
    dashboard(tmp_path, "rounder needless-title moved-title")
    log = lines(tmp_path / "shots/invalidated.jsonl")
    assert set(log[8]["who"]) == {"lv_arc", "lv_bar", "lv_label", 'the "title"'}
    assert "lv_button" in log[6]["who"]
    # Neither the rounder's work nor the areas with which LVGL probes it are there.
    assert set(zip(log[12]["who"], map(tuple, log[12]["rects"]))) == {
        ("lamp", (140, 4, 12, 12)),
        ('the "title"', (1, 0, 88, 22)),
    }


def test_frame_0_is_whole_though_the_display_has_been_drawn_before(tmp_path: Path) -> None:
    dashboard(tmp_path, "late direct", frames=1)
    assert rects(tmp_path / "shots/rects.jsonl") == [[[0, 0, *SIZE]]]


def test_a_run_replaces_the_last_and_keeps_the_user_s_files(tmp_path: Path) -> None:
    shots = tmp_path / "shots"
    dashboard(tmp_path, frames=6)
    assert json.loads((shots / "capture.json").read_text()) == {"fps": 30}
    (shots / "capture.json").write_text('{"display": "spi-lcd"}')
    (shots / "frame_0003.bmp").unlink()
    dashboard(tmp_path, frames=2)
    after = contents(shots)
    assert after.keys() == {"capture.json", "frame_0000.bmp", "frame_0001.bmp", "invalidated.jsonl", "rects.jsonl"}
    assert after["capture.json"] == b'{"display": "spi-lcd"}'
    assert len(lines(shots / "rects.jsonl")) == len(lines(shots / "invalidated.jsonl")) == 2

    (shots / "rects.jsonl").unlink()
    assert "not a capture" in dashboard(tmp_path, frames=1, status=2)
    assert contents(shots)["frame_0001.bmp"] == after["frame_0001.bmp"]


def test_a_folder_that_cannot_be_written_stops_the_program(tmp_path: Path) -> None:
    (tmp_path / "shots").write_text("a file")
    assert "shots/rects.jsonl: Not a directory" in dashboard(tmp_path, status=2)
