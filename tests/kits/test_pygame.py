"""The pygame kit, on pygame-ce's own examples and on games that each use one part of it."""

import json
import sys
import textwrap
from pathlib import Path

import pygame
import pytest
from support import EXAMPLES, KITS, contents, lines, pictures, record, rects, run

PRELUDE = """
import pygame
pygame.init()
screen = pygame.display.set_mode((40, 30))
"""


def play(folder: Path, source: str, frames: int, *options: object, script: str = "", status: int = 0) -> list[str]:
    """Record a game into `folder`/shots, and return the lines that it or the kit printed."""
    (folder / "game.py").write_text(PRELUDE + textwrap.dedent(source))
    (folder / "input.txt").write_text(script, encoding="utf-8")
    printed = record(
        folder / "game.py", folder / "shots", frames, "--input", folder / "input.txt", *options, status=status
    )
    return [line for line in printed.splitlines() if not line.startswith("pygame-ce")]


@pytest.mark.parametrize(
    ("example", "arguments"),
    [("aliens", ""), ("chimp", ""), ("liquid", ""), ("stars", ""), ("testsprite", "-layered_dirty -static 8")],
)
def test_two_runs_of_an_example_are_alike(tmp_path: Path, example: str, arguments: str) -> None:
    for out in ("first", "second"):
        record(EXAMPLES / f"{example}.py", tmp_path / out, 20, arguments=arguments)
    first = contents(tmp_path / "first")
    assert first == contents(tmp_path / "second")
    assert len(first) == 22
    assert first["frame_0010.png"] != first["frame_0019.png"]


def test_a_frame_is_the_surface_and_the_rects_of_each_call(tmp_path: Path) -> None:
    source = """
        update = pygame.display.update
        for number, call in enumerate([
            pygame.display.flip,
            update,
            lambda: update(None),
            lambda: update(1, 2, 3, 4),
            lambda: update((1, 2), (3, 4)),
            lambda: update([(1, 2, 3, 4), (5, 6, 7, 8)]),
            lambda: update(rect for rect in [None, pygame.FRect(-2, 25, 5, 10), (50, 0, 5, 5), (9, 9, 0, 4)]),
        ]):
            screen.set_at((3, 2), (number, 100, 200))
            call()
    """
    assert play(tmp_path, source, 10)[-1].endswith("the game ended")
    whole = [[0, 0, 40, 30]]
    one = [[1, 2, 3, 4]]
    assert rects(tmp_path / "shots/rects.jsonl") == [whole, whole, [], one, one, [*one, [5, 6, 7, 8]], [[0, 25, 3, 5]]]
    assert [picture.get_at((3, 2))[:3] for picture in pictures(tmp_path / "shots")] == [(n, 100, 200) for n in range(7)]


def test_a_picture_sent_in_two_calls_appears_as_it_is_sent(tmp_path: Path) -> None:
    source = """
        pygame.display.flip()
        left = screen.fill("red", (0, 0, 5, 5))
        right = screen.fill("red", (10, 0, 5, 5))
        screen.fill("red", (20, 0, 5, 5))
        pygame.display.update(left)
        pygame.display.update(right)
    """
    play(tmp_path, source, 3)
    reds = [[picture.get_at((x, 0)).r for x in (0, 10, 20)] for picture in pictures(tmp_path / "shots")]
    # The square that is never sent still shows in the end.
    assert reds == [[0, 0, 0], [255, 0, 0], [255, 255, 255]]


def test_scaled_displays_and_windows_are_sent_whole(tmp_path: Path) -> None:
    source = """
        pygame.display.quit()
        pygame.display.set_mode((40, 30), pygame.SCALED)
        pygame.display.update((0, 0, 1, 1))
        window = pygame.Window(size=(40, 30))
        window.get_surface().fill("blue")
        window.flip()
    """
    play(tmp_path, source, 2)
    assert rects(tmp_path / "shots/rects.jsonl") == [[[0, 0, 40, 30]]] * 2
    assert pictures(tmp_path / "shots")[1].get_at((0, 0)) == pygame.Color("blue")


def test_rects_are_labelled_by_the_class_of_their_sprite(tmp_path: Path) -> None:
    source = """
        class Ball(pygame.sprite.Sprite):
            image = pygame.Surface((4, 4))
            rect = pygame.Rect(0, 0, 4, 4)
        class Bat(Ball):
            rect = pygame.Rect(0, 20, 4, 4)
        group = pygame.sprite.RenderUpdates(Ball(), Bat())
        while True:
            Ball.rect.x += 10
            drawn = group.draw(screen)
            pygame.event.get()
            pygame.display.update([*drawn, (30, 10, 2, 2)])
    """
    play(tmp_path, source, 2)
    assert lines(tmp_path / "shots/rects.jsonl")[1]["who"] == ["Ball", "Ball", "Bat", "display.update"]


def test_every_clock_follows_the_game_s_waits(tmp_path: Path) -> None:
    source = """
        import asyncio, time
        start = time.time()
        clock = pygame.Clock()
        def show():
            print(pygame.time.get_ticks(), round((time.time() - start) * 1000), round(time.perf_counter() * 1000))
            pygame.display.flip()
        assert clock.tick(20) == 50 and clock.get_fps() == 20
        show()
        pygame.time.wait(3_600_000)
        show()
        time.sleep(1)
        asyncio.run(asyncio.sleep(1))
        show()
        while pygame.time.get_ticks() < 3_602_100:
            pass
        show()
    """
    assert play(tmp_path, source, 4)[:4] == [f"{time} {time} {time}" for time in (50, 3600050, 3602050, 3602100)]
    assert json.loads((tmp_path / "shots/capture.json").read_text()) == {"fps": 20}


@pytest.mark.parametrize("tick", ["clock.tick()", "pass"])
def test_a_game_with_no_rate_runs_at_the_one_given(tmp_path: Path, tick: str) -> None:
    source = f"""
        clock = pygame.Clock()
        while True:
            pygame.event.get()
            print(pygame.time.get_ticks())
            pygame.display.flip()
            {tick}
    """
    assert play(tmp_path, source, 3, "--fps", 10)[:3] == ["0", "100", "200"]


def test_timers_fire_on_simulated_time(tmp_path: Path) -> None:
    source = """
        pygame.time.set_timer(pygame.USEREVENT, 250, loops=2)
        while True:
            if pygame.event.wait().type == pygame.USEREVENT:
                print(pygame.time.get_ticks())
                pygame.display.flip()
    """
    printed = play(tmp_path, source, 5)
    assert printed[:2] == ["250", "500"]
    assert printed[2].endswith("the game is waiting for input")


def test_all_chance_follows_the_seed(tmp_path: Path) -> None:
    source = """
        import random, numpy
        print(random.random())
        random.seed()
        print(random.random())
        print(random.Random().random())
        print(numpy.random.random())
        print(numpy.random.default_rng().random())
        print(list(set("abcdefghijkl")), random.Random(5).random())
        pygame.display.flip()
    """
    first, again, other = (play(tmp_path, source, 1, "--seed", seed)[:6] for seed in (1, 1, 2))
    assert first == again
    assert [ours == theirs for ours, theirs in zip(first, other)] == [False] * 5 + [True]


def test_the_script_works_keys_and_mouse_as_events_and_as_state(tmp_path: Path) -> None:
    source = """
        pygame.mouse.set_cursor(pygame.SYSTEM_CURSOR_HAND)
        while True:
            events = [event for event in pygame.event.get() if hasattr(event, "key") or hasattr(event, "pos")]
            print(
                [getattr(event, "unicode", None) or getattr(event, "button", 0) for event in events],
                int(pygame.key.get_pressed()[pygame.K_a]),
                int(pygame.key.get_just_pressed()[pygame.K_a]),
                pygame.mouse.get_pos(),
                int(pygame.mouse.get_pressed()[2]),
            )
            pygame.display.flip()
    """
    script = "\ufeff# walk\r\n3 UP a\r\n1 down K_a  # hold\r\n\r\n3 move 7 8\r\n3 down mouse3\r\n"
    assert play(tmp_path, source, 4, script=script)[:4] == [
        "[] 0 0 (0, 0) 0",
        "['a'] 1 1 (0, 0) 0",
        "[] 1 0 (0, 0) 0",
        "['a', 0, 3] 0 0 (7, 8) 1",
    ]


def test_a_game_that_draws_only_after_input_gets_it(tmp_path: Path) -> None:
    source = """
        while True:
            if pygame.event.get(pygame.KEYDOWN):
                pygame.display.flip()
    """
    assert "2 frames" in play(tmp_path, source, 9, script="100 down a\n200 down b")[-1]


@pytest.mark.parametrize(
    ("source", "script", "status", "message"),
    [
        ("", "1 down a\n2 down rigth", 2, "input.txt:2: pygame has no key K_RIGTH"),
        ("", "down a", 2, "input.txt:1: expected FRAME down KEY"),
        ("", "", 2, "has not called display.flip"),
        ("pygame.display.flip()\n1 / 0", "", 1, "ZeroDivisionError"),
        ("pygame.display.flip()\nraise SystemExit('no save file')", "", 1, "no save file"),
    ],
)
def test_what_goes_wrong_is_said(tmp_path: Path, source: str, script: str, status: int, message: str) -> None:
    assert message in play(tmp_path, source, 5, script=script, status=status)[-1]


def test_a_run_replaces_the_last_and_keeps_the_user_s_files(tmp_path: Path) -> None:
    source = "while True:\n  try: pygame.display.flip()\n  except BaseException: pass"
    play(tmp_path, source, 5)
    own = {"capture.json": b'{"ignore": [[0, 0, 4, 4]]}', "notes.png": b"mine"}
    for name, text in own.items():
        (tmp_path / "shots" / name).write_bytes(text)
    play(tmp_path, source, 2)
    after = contents(tmp_path / "shots")
    assert after.keys() == {*own, "frame_0000.png", "frame_0001.png", "rects.jsonl"}
    assert own.items() <= after.items()
    assert len(lines(tmp_path / "shots/rects.jsonl")) == 2

    (tmp_path / "shots/rects.jsonl").unlink()
    assert "not a capture" in play(tmp_path, source, 1, status=2)[-1]
    assert contents(tmp_path / "shots")["frame_0001.png"] == after["frame_0001.png"]


def test_a_game_may_be_a_package_that_changes_its_folder(tmp_path: Path) -> None:
    (tmp_path / "game").mkdir()
    (tmp_path / "game/start.py").write_text(PRELUDE)
    main = "import os, sys\nfrom .start import pygame\nos.chdir('game')\nprint(sys.argv[1:])\npygame.display.flip()"
    (tmp_path / "game/__main__.py").write_text(main)
    command = [sys.executable, KITS / "ronin_capture.py", "--out", "a/b", "--frames", 1, "-m", "game", "--fps", "x"]
    assert "['--fps', 'x']" in run(*command, cwd=tmp_path)
    assert len(pictures(tmp_path / "a/b")) == 1
