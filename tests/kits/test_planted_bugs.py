"""Each bug that is planted in a real program fails `check` against the goldens of the sound one."""

import json
import shutil
from pathlib import Path

import pytest
from support import EXAMPLES, dashboard, record, ronin_render

# The frames, the arguments and the input script of each of pygame's examples.
GAMES = {
    "aliens": (30, "", "3 down right\n12 up right\n14 down space\n16 up space"),
    "testsprite": (8, "-width 200 -height 150 6", ""),
}
SEND = "pygame.display.update(rects)"
WRONG = "pixels differ"
MISSED = "changed outside every rect"


def check(folder: Path, *flags: str, status: int = 0) -> str:
    return ronin_render("check", "--shots", "shots", "--golden", "golden", *flags, status=status, cwd=folder)


def play(folder: Path, game: str, sound: str = "", planted: str = "") -> None:
    """Record a copy of an example in which one piece of the source is replaced."""
    source = (EXAMPLES / f"{game}.py").read_text()
    assert not sound or source.count(sound) == 1
    frames, arguments, script = GAMES[game]
    (folder / "game.py").write_text(source.replace(sound, planted))
    (folder / "input.txt").write_text(script)
    (folder / "data").symlink_to(EXAMPLES / "data")
    record(folder / "game.py", folder / "shots", frames, "--input", folder / "input.txt", arguments=arguments)


@pytest.fixture(scope="module")
def accepted(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Path]:
    """Accept each sound program's capture, and return its goldens."""
    folders = {program: tmp_path_factory.mktemp(program) for program in [*GAMES, "dashboard"]}
    for game in GAMES:
        play(folders[game], game)
    dashboard(folders["dashboard"])
    for folder in folders.values():
        check(folder, "--update")
    return {program: folder / "golden" for program, folder in folders.items()}


@pytest.mark.parametrize("program", [*GAMES, "dashboard"])
def test_a_sound_program_passes(tmp_path: Path, accepted: dict[str, Path], program: str) -> None:
    shutil.copytree(accepted[program], tmp_path / "golden")
    if program in GAMES:
        play(tmp_path, program)
    else:
        dashboard(tmp_path)
    check(tmp_path)


@pytest.mark.parametrize(
    ("game", "sound", "planted", "message"),
    [
        pytest.param("aliens", "all_sprites.draw(screen)", "pass", WRONG, id="no drawing"),
        pytest.param("aliens", "screen.blit(background, (0, 0))", "pass", WRONG, id="no erasing"),
        pytest.param("aliens", '"Score: %d"', '"score: %d"', WRONG, id="wrong text"),
        pytest.param("aliens", "speed = -11", "speed = -10", WRONG, id="slow shot"),
        pytest.param("aliens", "[img, pygame.transform.flip(img, True, False)]", "[img, img]", WRONG, id="no flip"),
        pytest.param("aliens", "keystate[pygame.K_SPACE]", "keystate[pygame.K_UP]", WRONG, id="wrong key"),
        pytest.param(
            "aliens", "while player.alive():", "for _ in range(20):", "frame_0021.png is missing", id="ends early"
        ),
        pytest.param("testsprite", SEND, "pygame.display.update(rects[1:])", MISSED, id="forgotten rect"),
        pytest.param("testsprite", SEND, "pygame.display.update([r.move(9, 0) for r in rects])", MISSED, id="offset"),
        pytest.param("testsprite", SEND, "pygame.display.update(rects * 2)", "cost rose", id="sent twice"),
        pytest.param(
            "testsprite", SEND, "pygame.display.update([r.inflate(4, 4) for r in rects])", "Thingy", id="wide"
        ),
        pytest.param("testsprite", SEND, "pygame.display.flip()", "cost rose", id="whole screen"),
        pytest.param("testsprite", "sprites.clear(screen, background)", "pass", WRONG, id="trails"),
    ],
)
def test_pygame(tmp_path: Path, accepted: dict[str, Path], game: str, sound: str, planted: str, message: str) -> None:
    shutil.copytree(accepted[game], tmp_path / "golden")
    play(tmp_path, game, sound, planted)
    assert message in check(tmp_path, status=1)


@pytest.mark.parametrize(
    ("bug", "message"),
    [
        ("moved-title", WRONG),
        ("wrong-colour", WRONG),
        ("frozen-label", WRONG),
        ("forgotten-lamp", "missed 144 pixels"),
        ("short-area", "missed 12 pixels"),
        ("needless-title", r'"the \"title\""'),
        ("whole-screen", "cost rose"),
        ("small-buffer", "cost rose"),
    ],
)
def test_lvgl(tmp_path: Path, accepted: dict[str, Path], bug: str, message: str) -> None:
    shutil.copytree(accepted["dashboard"], tmp_path / "golden")
    dashboard(tmp_path, bug)
    assert message in check(tmp_path, status=1)


def test_an_audit_names_the_widget_that_is_set_without_need(tmp_path: Path) -> None:
    dashboard(tmp_path, "needless-title", frames=20)
    worst = json.loads(ronin_render("audit", tmp_path / "shots", "--json"))["waste"][0]
    assert worst["label"] == 'the "title"'
