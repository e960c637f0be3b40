"""Record an unmodified pygame game as a capture, for `ronin-render check --shots`, `audit` and `compare`.

    python ronin_capture.py --out shots --frames 300 game.py [the game's own arguments]

The game runs without a window or sound, on a simulated clock and with seeded random numbers, so two runs give the
same pictures. Each call of `display.flip` or `display.update` is a frame.

A file given to --input plays the game. Each line has the number of a frame, and what happens just before it:

    10 down right      # a key, named as in pygame.K_RIGHT
    40 up right
    50 move 120 80     # the mouse
    51 down mouse1     # its left, middle and right buttons are mouse1, mouse2 and mouse3
    52 up mouse1

This file is part of ronin-render, under the MIT or Apache-2.0 licence.
"""

from __future__ import annotations

import argparse
import asyncio
import contextlib
import importlib
import json
import os
import random
import re
import runpy
import struct
import subprocess
import sys
import threading
import time
import zlib
from collections import defaultdict, deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import pygame

if TYPE_CHECKING:
    from collections.abc import Callable

# Python reads the first of these as it starts. It fixes the order of a set of strings.
ENVIRONMENT = {"PYTHONHASHSEED": "0", "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
# The clock counts microseconds.
MILLISECOND = 1_000
SECOND = 1_000_000
# What `time.time` says at the start: noon on 1 January 2025, UTC.
START_DATE = 1_735_732_800 * SECOND
# A game that asks for the time or for events this often without a pause is waiting in a loop, and gets a millisecond.
CALLS_WHILE_WAITING = 100
# A game that looks for events this long without drawing is waiting for its player.
PATIENCE = 60 * SECOND
MODIFIERS = ("LSHIFT", "RSHIFT", "LCTRL", "RCTRL", "LALT", "RALT")


def fail(message: str) -> NoReturn:
    """Say what is wrong, and exit with status 2."""
    print(f"ronin_capture: {message}", file=sys.stderr)
    leave(2)


def leave(status: int) -> NoReturn:
    """Exit in a way that the game can neither catch nor answer by saving its state."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def patch(owner: object, **replacements: object) -> None:
    """Replace attributes of a module or a class."""
    for name, replacement in replacements.items():
        setattr(owner, name, replacement)


def seed_everything(seed: int) -> None:
    """Seed the shared generators, and any that the game makes or reseeds without a seed of its own."""
    seeds = random.Random(seed)
    real_seed = random.Random.seed

    def seed_one(generator: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(generator, seeds.getrandbits(64) if a is None else a, version)

    random.seed(seed)
    shared: random.Random = vars(random)["_inst"]
    patch(random.Random, seed=seed_one)
    patch(random, seed=shared.seed)
    with contextlib.suppress(ImportError):
        importlib.import_module("numpy.random").seed(seed % 2**32)
        patch(importlib.import_module("numpy.random.bit_generator"), randbits=seeds.getrandbits)


class Timeline:
    """Simulated time, which passes only when the game waits or draws."""

    def __init__(self, fps: float) -> None:
        self.now = 0
        self.fps = fps
        self.asked_fps: float | None = None
        # Rises whenever the game waits or looks for events, as it does between two passes of its loop.
        self.pauses = 0
        self._calls = 0
        self._has_waited = False

    def wait(self, duration: float) -> None:
        """Let some microseconds pass."""
        self.pauses += 1
        if duration >= 1:
            self.now += round(duration)
            self._has_waited = True
            self._calls = 0

    def read(self) -> int:
        """Tell the time."""
        if threading.current_thread() is threading.main_thread():
            self._calls += 1
            if self._calls >= CALLS_WHILE_WAITING:
                self.now += MILLISECOND
                self._calls = 0
        return self.now

    def end_frame(self) -> None:
        """Give a frame its share of time, unless the game has waited since the last one."""
        if not self._has_waited:
            self.now += round(SECOND / (self.asked_fps or self.fps))
        self._has_waited = False
        self._calls = 0

    def install(self) -> None:
        """Stand in for the clocks of pygame, `time` and `asyncio.sleep`."""
        real_sleep = time.sleep
        real_async_sleep = asyncio.sleep

        def delay(milliseconds: int) -> int:
            self.wait(milliseconds * MILLISECOND)
            return max(0, milliseconds)

        def sleep(seconds: float) -> None:
            if threading.current_thread() is threading.main_thread():
                self.wait(seconds * SECOND)
            else:
                real_sleep(seconds)

        async def async_sleep(delay: float, result: object = None) -> object:
            self.wait(delay * SECOND)
            return await real_async_sleep(0, result)

        Clock.timeline = self
        patch(pygame, Clock=Clock)
        patch(pygame.time, Clock=Clock, wait=delay, delay=delay, get_ticks=lambda: self.read() // MILLISECOND)
        # `LayeredDirty` redraws everything if it finds itself slow.
        patch(pygame.sprite, get_ticks=lambda: self.now // MILLISECOND)
        patch(asyncio, sleep=async_sleep)
        patch(time, sleep=sleep)
        for name, start in (("time", START_DATE), ("monotonic", 0), ("perf_counter", 0)):
            setattr(time, name, lambda start=start: (start + self.read()) / SECOND)
            setattr(time, f"{name}_ns", lambda start=start: (start + self.read()) * 1000)


class Clock:
    """`pygame.time.Clock`, on simulated time."""

    timeline: Timeline

    def __init__(self) -> None:
        self._last_tick = self.timeline.now
        self._elapsed = 0
        self._milliseconds = 0

    def tick(self, framerate: float = 0) -> int:
        """Wait until a frame's time has passed since the last tick, and return the milliseconds since then."""
        timeline = self.timeline
        if framerate > 0:
            timeline.asked_fps = framerate
        timeline.wait(self._last_tick + SECOND / (framerate if framerate > 0 else timeline.fps) - timeline.now)
        previous = self._last_tick
        self._last_tick = timeline.now
        self._elapsed = timeline.now - previous
        self._milliseconds = timeline.now // MILLISECOND - previous // MILLISECOND
        return self._milliseconds

    tick_busy_loop = tick

    def get_time(self) -> int:
        """Return what the last tick did."""
        return self._milliseconds

    get_rawtime = get_time

    def get_fps(self) -> float:
        """Return the rate of the last tick."""
        return SECOND / self._elapsed if self._elapsed else 0.0


@dataclass
class Step:
    """A line of the input script. It moves the mouse, or else presses or releases a key or a button."""

    frame: int
    position: tuple[int, int] | None = None
    down: bool = False
    key: int = 0
    button: int = 0


def parse_step(words: list[str]) -> Step:
    """Read a line of the input script, or raise `ValueError`."""
    if move := re.fullmatch(r"(\d+) move (\d+) (\d+)", " ".join(words)):
        return Step(int(move[1]), position=(int(move[2]), int(move[3])))
    press = re.fullmatch(r"(\d+) (down|up) (?:mouse([123])|(?:k_)?(\w+))", " ".join(words))
    if not press:
        raise ValueError("expected FRAME down KEY, FRAME up KEY or FRAME move X Y")
    if press[3]:
        return Step(int(press[1]), down=press[2] == "down", button=int(press[3]))
    key = getattr(pygame, f"K_{press[4]}", None) or getattr(pygame, f"K_{press[4].upper()}", None)
    if key is None:
        raise ValueError(f"pygame has no key K_{press[4].upper()}")
    return Step(int(press[1]), down=press[2] == "down", key=key)


def read_script(path: Path) -> list[Step]:
    """Read the input script, in the order of its frames."""
    steps = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig", errors="replace").splitlines(), start=1):
        if words := line.partition("#")[0].lower().split():
            try:
                steps.append(parse_step(words))
            except ValueError as cause:
                fail(f"{path}:{number}: {cause}")
    return sorted(steps, key=lambda step: step.frame)


class Player:
    """The keyboard and the mouse, as the input script works them."""

    def __init__(self) -> None:
        self.position = (0, 0)
        self._last_asked_position = (0, 0)
        # Keys are positive and buttons negative.
        self._held: set[int] = set()
        self._pressed: set[int] = set()
        self._released: set[int] = set()

    def start_pass(self) -> None:
        """Forget what was just pressed or released."""
        self._pressed.clear()
        self._released.clear()

    def perform(self, step: Step) -> None:
        """Change the state, and post the events that a real device would."""
        if step.position is not None:
            moved = (step.position[0] - self.position[0], step.position[1] - self.position[1])
            self.position = step.position
            post(pygame.MOUSEMOTION, pos=self.position, rel=moved, buttons=self._buttons(self._held), touch=False)
            return
        code = step.key or -step.button
        (self._held.add if step.down else self._held.discard)(code)
        (self._pressed if step.down else self._released).add(code)
        if step.button:
            kind = pygame.MOUSEBUTTONDOWN if step.down else pygame.MOUSEBUTTONUP
            post(kind, pos=self.position, button=step.button, touch=False)
            return
        text = chr(step.key) if step.key <= pygame.K_DELETE else ""
        text = text.upper() if self._modifiers() & pygame.KMOD_SHIFT else text
        kind = pygame.KEYDOWN if step.down else pygame.KEYUP
        post(kind, key=step.key, mod=self._modifiers(), unicode=text, scancode=0)
        if step.down and text and text.isprintable():
            post(pygame.TEXTINPUT, text=text)

    def _modifiers(self) -> int:
        return sum(getattr(pygame, f"KMOD_{name}") for name in MODIFIERS if getattr(pygame, f"K_{name}") in self._held)

    @staticmethod
    def _buttons(codes: set[int], count: int = 3) -> tuple[bool, ...]:
        return tuple(-button in codes for button in range(1, count + 1))

    def _relative_motion(self) -> tuple[int, int]:
        x, y = self._last_asked_position
        self._last_asked_position = self.position
        return (self.position[0] - x, self.position[1] - y)

    def install(self) -> None:
        """Answer the game's questions about keys and the mouse."""
        for name, codes in (
            ("pressed", self._held),
            ("just_pressed", self._pressed),
            ("just_released", self._released),
        ):
            count = 3 if codes is self._held else 5
            setattr(pygame.key, f"get_{name}", lambda codes=codes: Keys(bool, dict.fromkeys(codes, True)))
            setattr(
                pygame.mouse,
                f"get_{name}",
                lambda num_buttons=count, codes=codes, **_: self._buttons(codes, num_buttons),
            )
        # Without a window there is no cursor, and SDL refuses to make one.
        patch(pygame.mouse, set_cursor=lambda *_: None, set_system_cursor=lambda _: None)
        patch(pygame.key, get_mods=self._modifiers, get_focused=lambda: True)
        patch(pygame.mouse, get_pos=lambda **_: self.position, get_rel=self._relative_motion, get_focused=lambda: True)


class Keys(defaultdict[int, bool]):
    """What `key.get_pressed` returns: true for the code of each key that is down."""

    def __iter__(self) -> Any:
        """Go through the values, as `any(keys)` expects."""
        return iter(self.values())


def post(kind: int, **attributes: object) -> None:
    """Add an event to pygame's queue."""
    pygame.event.post(pygame.event.Event(kind, attributes))


@dataclass
class Timer:
    """What `pygame.time.set_timer` was asked for. With no loops left to count, it repeats for ever."""

    event: pygame.event.Event
    period: int
    due: int
    loops: int


class Events:
    """Posts the script's input and the timers' events whenever the game looks at its queue."""

    def __init__(self, script: list[Step], timeline: Timeline, recorder: Recorder) -> None:
        self._script = deque(script)
        self._timeline = timeline
        self._recorder = recorder
        self._player = Player()
        self._timers: dict[int, Timer] = {}
        self._frame = 0
        self._last_progress = 0

    def _set_timer(self, event: int | pygame.event.Event, millis: int, loops: int = 0) -> None:
        event = pygame.event.Event(event) if isinstance(event, int) else event
        self._timers.pop(event.type, None)
        if millis > 0:
            period = int(millis * MILLISECOND)
            self._timers[event.type] = Timer(event, period, self._timeline.now + period, loops)

    def _post_timers(self, now: int) -> None:
        while self._timers and (timer := min(self._timers.values(), key=lambda timer: timer.due)).due <= now:
            pygame.event.post(timer.event)
            timer.due += timer.period
            timer.loops -= 1
            if timer.loops == 0:
                del self._timers[timer.event.type]

    def _post_what_is_due(self) -> None:
        self._timeline.pauses += 1
        now = self._timeline.read()
        frame = self._recorder.next_frame()
        if frame != self._frame:
            self._frame = frame
            self._last_progress = now
            self._player.start_pass()
        elif now - self._last_progress > PATIENCE:
            # A game that draws only after input would never reach the frame that its input waits for.
            if not self._script:
                self._recorder.finish("the game is waiting for input")
            frame = self._script[0].frame
            self._last_progress = now
        elif now - self._last_progress > SECOND:
            self._timeline.wait(MILLISECOND)
        while self._script and self._script[0].frame <= frame:
            self._player.perform(self._script.popleft())
        self._post_timers(now)

    def _wait(self, timeout: int = 0) -> pygame.event.Event:
        start = self._timeline.now
        while (event := pygame.event.poll()).type == pygame.NOEVENT:
            if timeout > 0 and self._timeline.now - start >= timeout * MILLISECOND:
                break
            self._timeline.wait(MILLISECOND)
        return event

    def install(self) -> None:
        """Stand in front of pygame's event queue."""

        def after_posting(function: Callable[..., object]) -> Callable[..., object]:
            def wrapper(*args: object, **kwargs: object) -> object:
                self._post_what_is_due()
                return function(*args, **kwargs)

            return wrapper

        for name in ("get", "poll", "peek", "pump"):
            setattr(pygame.event, name, after_posting(getattr(pygame.event, name)))
        patch(pygame.event, wait=self._wait)
        patch(pygame.time, set_timer=self._set_timer)
        self._player.install()


def encode_png(pixels: bytes, size: tuple[int, int]) -> bytes:
    """Encode RGB rows, several times as fast as `pygame.image.save`."""
    stride = size[0] * 3
    rows = b"".join(b"\0" + pixels[start : start + stride] for start in range(0, len(pixels), stride))
    chunks = (b"IHDR" + struct.pack(">2I5B", *size, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows, 1), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def rects_of(arguments: tuple[Any, ...]) -> list[pygame.Rect]:
    """Read the arguments of `display.update`: one rect in any of its forms, or many, among which `None` is skipped."""
    if len(arguments) == 1 and arguments[0] is None:
        return []
    try:
        return [pygame.Rect(*arguments)]
    except TypeError:
        return [pygame.Rect(rect) for rect in arguments[0] if rect is not None]


@dataclass
class Sprites:
    """Where groups have erased and drawn their sprites, and the name of each one's class."""

    rects: list[pygame.Rect] = field(default_factory=list)
    names: list[str] = field(default_factory=list)

    def note(self, group: Any) -> None:
        """Add the places where a group last drew."""
        for sprite, rect in group.spritedict.items():
            if rect:
                self.rects.append(pygame.Rect(rect))
                self.names.append(type(sprite).__name__)

    def label(self, rect: pygame.Rect) -> str:
        """Name the sprite that covers most of a rect."""

        def overlap(index: int) -> int:
            shared = rect.clip(self.rects[index])
            return shared.width * shared.height

        best = max(rect.collidelistall(self.rects), key=overlap, default=None)
        return "display.update" if best is None else self.names[best]


@dataclass
class Frame:
    """What one call of `flip` or `update` showed."""

    pixels: bytes
    size: tuple[int, int]
    rects: list[pygame.Rect]
    labels: list[str]
    pauses: int


class Recorder:
    """Writes the capture. Each frame is held back until it is known whether more rects of it follow."""

    def __init__(self, folder: Path, limit: int, timeline: Timeline) -> None:
        self._folder = folder
        self._limit = limit
        self._timeline = timeline
        self._written = 0
        self._shown: Frame | None = None
        self._held: Frame | None = None
        self._drawing = Sprites()
        self._drawn = Sprites()

        folder.mkdir(parents=True, exist_ok=True)
        earlier = [path for path in folder.iterdir() if re.fullmatch(r"frame_\d+\.png", path.name)]
        if earlier and not (folder / "rects.jsonl").exists():
            fail(f"{folder} holds pictures but no rects.jsonl, so it is not a capture to replace")
        for path in earlier:
            path.unlink()
        self._log = (folder / "rects.jsonl").open("w", encoding="utf-8", newline="\n", buffering=1)

    def _record(self, surface: pygame.Surface, rects: list[pygame.Rect] | None) -> None:
        pixels = pygame.image.tobytes(surface, "RGB")
        if self._held and self._held.pauses == self._timeline.pauses and self._held.pixels == pixels:
            self._keep_to_rects(self._held)
        else:
            self._timeline.end_frame()
            self._drawn = self._drawing
            self._drawing = Sprites()
        self._write_held()

        view = surface.get_rect()
        if rects is None:
            rects = [view]
            labels = ["display.flip"]
        else:
            rects = [rect.clip(view) for rect in rects if rect.width > 0 and rect.height > 0 and rect.colliderect(view)]
            labels = [self._drawn.label(rect) for rect in rects]
        self._held = Frame(pixels, view.size, rects, labels, self._timeline.pauses)

    def _keep_to_rects(self, frame: Frame) -> None:
        """Show only the rects of a picture that is sent in several calls, so that the rest does not seem forgotten."""
        if self._shown and self._shown.size == frame.size:
            window = pygame.image.frombytes(self._shown.pixels, frame.size, "RGB")
            drawn = pygame.image.frombytes(frame.pixels, frame.size, "RGB")
            window.blits([(drawn, rect, rect) for rect in frame.rects])
            frame.pixels = pygame.image.tobytes(window, "RGB")

    def _write_held(self) -> None:
        if not (frame := self._held):
            return
        self._held = None
        self._shown = frame
        line = {"frame": self._written, "rects": [list(rect) for rect in frame.rects], "who": frame.labels}
        try:
            print(json.dumps(line), file=self._log)
            (self._folder / f"frame_{self._written:04}.png").write_bytes(encode_png(frame.pixels, frame.size))
        except OSError as cause:
            fail(f"{self._folder}: {cause.strerror}")
        self._written += 1
        if self._written == self._limit:
            self.finish()

    def next_frame(self) -> int:
        """Take the frame that is held as complete, and return the number of the one after it."""
        self._write_held()
        return self._written

    def finish(self, reason: str = "") -> NoReturn:
        """End the run, with the reason if it is short of its frames."""
        self._write_held()
        if self._written == 0:
            fail(f"{reason}, and has not called display.flip or display.update")
        # Once capture.json exists it is the user's.
        with contextlib.suppress(FileExistsError), (self._folder / "capture.json").open("x") as settings:
            print(json.dumps({"fps": max(1, round(self._timeline.asked_fps or self._timeline.fps))}), file=settings)
        print(f"ronin_capture: {self._written} frames in {self._folder}{reason and '; '}{reason}", file=sys.stderr)
        leave(0)

    def install(self) -> None:
        """Stand in for the calls that show a frame, and watch where groups draw their sprites."""

        def update(*arguments: Any) -> None:
            surface = pygame.display.get_surface()
            if surface is None:
                raise pygame.error("Display mode not set")
            # With `pygame.SCALED` a renderer shows the whole surface, whatever the rects.
            is_whole = not arguments or vars(pygame.display)["_get_renderer_info"]() is not None
            self._record(surface, None if is_whole else rects_of(arguments))

        def watched(draw: Callable[..., object]) -> Callable[..., object]:
            def wrapper(group: object, *args: object, **kwargs: object) -> object:
                self._drawing.note(group)
                rects = draw(group, *args, **kwargs)
                self._drawing.note(group)
                return rects

            return wrapper

        patch(pygame.display, flip=update, update=update)
        for group in (pygame.sprite.RenderUpdates, pygame.sprite.LayeredUpdates, pygame.sprite.LayeredDirty):
            patch(group, draw=watched(group.draw))
        if hasattr(pygame, "Window"):
            methods = {"flip": lambda window: self._record(window.get_surface(), None)}
            patch(pygame, Window=type("Window", (pygame.Window,), methods))


def parse_arguments() -> argparse.Namespace:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where to write; replaces an earlier run"
    )
    parser.add_argument("--frames", type=int, required=True, metavar="N", help="stop after this many frames")
    parser.add_argument("--input", type=Path, metavar="FILE", help="a script of keys and mouse movements")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for random numbers (default: 0)")
    parser.add_argument("--fps", type=int, default=60, metavar="N", help="for a game that sets no rate (default: 60)")
    parser.add_argument("-m", dest="is_module", action="store_true", help="the game is a module, as for python -m")
    parser.add_argument("game", help="its main file")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, default=[], help="passed on to the game")
    options = parser.parse_args()
    if options.frames < 1 or options.fps < 1:
        parser.error("--frames and --fps must be at least 1")
    if not options.is_module and not Path(options.game).exists():
        parser.error(f"there is no file {options.game}")
    return options


def main() -> NoReturn:
    """Run the game, and record it."""
    options = parse_arguments()
    if not ENVIRONMENT.items() <= os.environ.items():
        environment = {**os.environ, **ENVIRONMENT, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        sys.exit(subprocess.call([sys.executable, *sys.argv], env=environment))

    timeline = Timeline(options.fps)
    try:
        script = read_script(options.input) if options.input else []
        recorder = Recorder(options.out.resolve(), options.frames, timeline)
    except OSError as cause:
        fail(f"{cause.filename}: {cause.strerror}")
    seed_everything(options.seed)
    timeline.install()
    recorder.install()
    Events(script, timeline, recorder).install()

    sys.argv = [options.game, *options.arguments]
    try:
        if options.is_module:
            sys.path[0] = str(Path.cwd())
            runpy.run_module(options.game, run_name="__main__", alter_sys=True)
        else:
            sys.path[0] = str(Path(options.game).resolve().parent)
            runpy.run_path(str(Path(options.game).resolve()), run_name="__main__")
    except SystemExit as request:
        if request.code:
            raise
    recorder.finish("the game ended")


if __name__ == "__main__":
    main()
