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


def check(shots: Path, golden: Path, *flags: str, status: int = 0) -> str:
    return ronin_render("check", "--shots", shots, "--golden", golden, *flags, status=status)


def play(folder: Path, game: str, sound: str = "", planted: str = "") -> Path:
    """Record a copy of an example in which one piece of the source is replaced."""
    source = (EXAMPLES / f"{game}.py").read_text()
    assert not sound or source.count(sound) == 1
    frames, arguments, script = GAMES[game]
    (folder / "game.py").write_text(source.replace(sound, planted))
    (folder / "input.txt").write_text(script)
    (folder / "data").symlink_to(EXAMPLES / "data")
    record(folder / "game.py", folder / "shots", frames, "--input", folder / "input.txt", arguments=arguments)
    return folder / "shots"


@pytest.fixture(scope="module")
def goldens(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Accept each sound program's capture into a folder of its name."""
    goldens = tmp_path_factory.mktemp("goldens")
    for game in GAMES:
        check(play(tmp_path_factory.mktemp(game), game), goldens / game, "--update")
    sound = tmp_path_factory.mktemp("dashboard")
    dashboard(sound)
    check(sound / "shots", goldens / "dashboard", "--update")
    return goldens


@pytest.fixture
def golden(goldens: Path, tmp_path: Path) -> Path:
    """Copy the goldens, since a failed check writes beside them."""
    return Path(shutil.copytree(goldens, tmp_path / "goldens"))


def test_the_sound_programs_pass(tmp_path: Path, golden: Path) -> None:
    for game in GAMES:
        (tmp_path / game).mkdir()
        check(play(tmp_path / game, game), golden / game)
    dashboard(tmp_path)
    check(tmp_path / "shots", golden / "dashboard")


@pytest.mark.parametrize(
    ("game", "sound", "planted", "message"),
    [
        pytest.param("aliens", "all_sprites.draw(screen)", "pass", "differ", id="no drawing"),
        pytest.param("aliens", "screen.blit(background, (0, 0))", "pass", "differ", id="no erasing"),
        pytest.param("aliens", '"Score: %d"', '"score: %d"', "differ", id="wrong text"),
        pytest.param("aliens", "speed = -11", "speed = -10", "differ", id="slow shot"),
        pytest.param("aliens", "[img, pygame.transform.flip(img, True, False)]", "[img, img]", "differ", id="no flip"),
        pytest.param("aliens", "keystate[pygame.K_SPACE]", "keystate[pygame.K_UP]", "differ", id="wrong key"),
        pytest.param("aliens", "while player.alive():", "for _ in range(20):", "missing", id="ends early"),
        pytest.param("testsprite", SEND, "pygame.display.update(rects[1:])", "missed", id="forgotten rect"),
        pytest.param("testsprite", SEND, "pygame.display.update([r.move(9, 0) for r in rects])", "missed", id="offset"),
        pytest.param("testsprite", SEND, "pygame.display.update(rects * 2)", "Thingy", id="sent twice"),
        pytest.param("testsprite", SEND, "pygame.display.flip()", "cost rose", id="whole screen"),
        pytest.param("testsprite", "sprites.clear(screen, background)", "pass", "differ", id="trails"),
    ],
)
def test_pygame(tmp_path: Path, golden: Path, game: str, sound: str, planted: str, message: str) -> None:
    assert message in check(play(tmp_path, game, sound, planted), golden / game, status=1)


@pytest.mark.parametrize(
    ("bug", "message"),
    [
        ("moved-title", "differ"),
        ("wrong-colour", "differ"),
        ("frozen-label", "differ"),
        ("forgotten-lamp", "missed 144 pixels"),
        ("short-area", "missed 12 pixels"),
        ("needless-title", r'"the \"title\""'),
        ("whole-screen", "cost rose"),
        ("small-buffer", "cost rose"),
    ],
)
def test_lvgl(tmp_path: Path, golden: Path, bug: str, message: str) -> None:
    dashboard(tmp_path, bug)
    assert message in check(tmp_path / "shots", golden / "dashboard", status=1)


def test_an_audit_names_the_widget_that_is_set_without_need(tmp_path: Path) -> None:
    dashboard(tmp_path, "needless-title", frames=20)
    worst = json.loads(ronin_render("audit", tmp_path / "shots", "--json"))["waste"][0]
    assert worst["label"] == 'the "title"'
