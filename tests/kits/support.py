"""Makes captures, reads them, and runs ronin-render on them."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import pygame

KITS = Path(__file__).resolve().parents[2] / "kits"
EXAMPLES = Path(pygame.__file__).parent / "examples"
DASHBOARD_FRAMES = 28

# The rects of each frame, as x, y, width and height.
Frames = list[list[list[int]]]


def run(*command: object, status: int = 0, cwd: Path | None = None, given: str = "") -> str:
    """Run a program, demand its exit status, and return all that it printed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=given, capture_output=True, text=True, timeout=300, check=False, cwd=cwd)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def ronin_render(*arguments: object, status: int = 0, cwd: Path | None = None) -> str:
    """Run the binary under test."""
    return run(os.environ["RONIN_RENDER"], *arguments, status=status, cwd=cwd)


def record(game: Path, out: Path, frames: int, *options: object, arguments: str = "", status: int = 0) -> str:
    """Run a game under the pygame kit."""
    command = [sys.executable, KITS / "ronin_capture.py", "--out", out, "--frames", frames, *options, game]
    return run(*command, *arguments.split(), status=status)


def dashboard(out: Path, options: str = "", frames: int = DASHBOARD_FRAMES, status: int = 0) -> str:
    """Run `lvgl/dashboard.c`, which records itself into `out`/shots."""
    out.mkdir(exist_ok=True)
    return run(Path(os.environ["LVGL_PROGRAMS"]) / "dashboard", out, frames, *options.split(), status=status)


def lines(log: Path) -> list[dict[str, Any]]:
    """Read a .jsonl file, whose frames must count up from 0."""
    entries = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
    assert [entry["frame"] for entry in entries] == list(range(len(entries)))
    return entries


def rects(log: Path) -> Frames:
    """Read the rects of each frame."""
    return [entry["rects"] for entry in lines(log)]


def parse_frames(text: str) -> Frames:
    """Read what the tests' own programs print: a line for each frame, and x,y,w,h for each rect."""
    return [[json.loads(f"[{rect}]") for rect in line.split()] for line in text.splitlines()]


def pictures(capture: Path) -> list[pygame.Surface]:
    """Decode the frames with SDL."""
    return [pygame.image.load(path) for path in sorted(capture.glob("frame_*"))]


def contents(folder: Path) -> dict[str, bytes]:
    """Read every file of a folder."""
    return {path.name: path.read_bytes() for path in folder.iterdir()}
