//! Texts: filling, breaking, aligning and revealing them, and what they cost.

use crate::support::{Project, letters, record};
use ronin_render::geometry::Rect;
use serde_json::{Value, json};

/// A font of one pixel for each character, so that a picture reads as its text. Its digits are 0, 1 and 2.
fn project(size: [u32; 2], frames: u32, mut sprite: Value) -> Project {
    sprite["sheet"] = json!("font");
    let project = Project::with_scene(&json!({
        "size": size, "frames": frames, "sprites": [sprite],
        "sheets": {"font": {"image": "font.png", "cell": [1, 1], "chars": "RGBW012-{}"}},
    }));
    project.draw("font.png", "RGBWrgbwww");
    project
}

fn picture(size: [u32; 2], sprite: Value) -> String {
    project(size, 1, sprite).frames().remove(0)
}

#[test]
fn lines_are_aligned_within_the_longest_or_within_the_wrap() {
    let aligned =
        |align: &str, wrap: Value| picture([6, 2], json!({"text": "R\r\nGGGG", "align": align, "wrap": wrap}));
    assert_eq!(aligned("left", json!(null)), "R...../GGGG..");
    assert_eq!(aligned("center", json!(null)), ".R..../GGGG..");
    assert_eq!(aligned("right", json!(null)), "...R../GGGG..");
    assert_eq!(aligned("center", json!(6)), "..R.../.GGGG.");
    assert_eq!(aligned("right", json!(6)), ".....R/..GGGG");
}

#[test]
fn lines_break_at_spaces_and_within_words_that_are_too_long() {
    assert_eq!(picture([5, 4], json!({"text": "RR G  BB WWWWWW R", "wrap": 4})), "RR.G./BB.../WWWW./WW.R.");
    assert_eq!(picture([4, 2], json!({"text": "RR   GGG", "wrap": 4, "align": "right"})), "..RR/.GGG");
}

#[test]
fn a_number_is_rounded_into_each_pair_of_braces() {
    let sprite = json!({"text": "{}W{:03}", "number": [1.5, -0.5, -1.6, 20.2]});
    assert_eq!(project([7, 1], 4, sprite).frames(), ["bWrrb..", "rWrrr..", "wbWwrb.", "brWrbr."]);
    assert_eq!(picture([3, 1], json!({"text": "{}R"})), "wwR");
}

#[test]
fn words_keep_their_places_as_they_are_revealed() {
    let sprite = json!({"text": "R GGG", "wrap": 4, "reveal": {"keys": [[0, 0], [5, 5]]}});
    assert_eq!(project([3, 2], 6, sprite).frames(), [".../...", "R../...", "R../...", "R../G..", "R../GG.", "R../GGG"]);
}

#[test]
fn a_text_flips_turns_and_scales_as_one() {
    assert_eq!(picture([4, 2], json!({"text": "RGB\nW", "flip_x": true})), "BGR./..W.");
    assert_eq!(picture([2, 3], json!({"text": "RGB\nW", "rotation": 90, "x": 2})), "WR/.G/.B");
    assert_eq!(picture([5, 2], json!({"text": "RG", "scale": 2, "anchor": [1, 0], "x": 3})), ".RRGG/.RRGG");
}

#[test]
fn a_number_needs_only_the_digits_that_it_passes() {
    project([1, 1], 3, json!({"text": "{}", "number": {"keys": [[0, 0], [2, 2]]}})).scene();
    project([1, 1], 3, json!({"text": "{}", "number": {"keys": [[0, 0], [2, 10]]}}))
        .run("scene.json --out out")
        .exits(2)
        .says("sprites[0].number: the font has no '3' (U+0033)");
}

#[test]
fn a_ticking_clock_damages_only_the_digit_that_changed() {
    for (align, numbers, left) in [("left", [8, 9], 24), ("right", [8, 9], 54)] {
        let clock = json!({"id": "clock", "text": "12:{:02}", "number": numbers, "wrap": 60, "align": align});
        let scene = json!({"size": [60, 10], "frames": 2, "sprites": [clock], "engine": {"strategy": "region"}});
        let shots = record(&Project::with_scene(&scene).scene());
        let digit = Rect::from_xywh(left, 0, 5, 9);
        assert_eq!(shots[1].present, [digit]);
        assert_eq!(shots[1].draw, [("clock".to_owned(), digit)]);
    }
}

#[test]
fn the_built_in_font_has_a_glyph_of_its_own_for_all_of_printable_ascii() {
    let texts: Vec<String> = (' '..='~').chain(['°']).map(String::from).collect();
    let scene = json!({"size": [6, 10], "frames": texts.len(), "sprites": [{"text": texts}]});
    let mut glyphs: Vec<String> =
        record(&Project::with_scene(&scene).scene()).iter().map(|shot| letters(&shot.picture)).collect();
    let tee = "WWWWW./..W.../..W.../..W.../..W.../..W.../..W.../....../....../......";
    assert_eq!(glyphs[usize::from(b'T' - b' ')], tee);
    glyphs.sort();
    glyphs.dedup();
    assert_eq!(glyphs.len(), texts.len());
}

#[test]
fn texts_past_the_limits_are_refused() {
    let run = |sprites: Vec<Value>| {
        Project::with_scene(&json!({"size": [8, 8], "frames": 1, "sprites": sprites})).run("scene.json --out out")
    };
    run(vec![json!({"text": "a".repeat(10_000), "wrap": 1})]).exits(0);
    run(vec![json!({"text": "a".repeat(10_001)})]).exits(2).says("10001 characters are over the limit of 10000");
    run(vec![json!({"text": "{}".repeat(5000), "number": 1e12}); 70]).exits(2).says("over the limit of 4194304");
}
