"""Reads captures, and runs ronin-render on them."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import pygame

KITS = Path(__file__).resolve().parents[2] / "kits"

# The rects of each frame, as x, y, width and height.
Frames = list[list[list[int]]]


def run(*command: object, status: int = 0, cwd: Path | None = None, given: str = "") -> str:
    """Run a program, demand its exit status, and return all that it printed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=given, capture_output=True, text=True, timeout=300, check=False, cwd=cwd)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def ronin_render(*arguments: object, status: int = 0) -> str:
    """Run the binary under test."""
    return run(os.environ["RONIN_RENDER"], *arguments, status=status)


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
