//! Faults that other engines have had, each with its pictures worked out from the manual.

use crate::support::{Project, letters, record};
use ronin_render::engine::{Buffering, Settings, strategy};
use serde_json::{Value, json};

/// Holds every strategy and buffer mode to `frames`. The view is the size of the pictures.
#[track_caller]
fn assert_frames(mut scene: Value, frames: &[&str]) {
    scene["size"] = json!([frames[0].split('/').next().unwrap().len(), frames[0].split('/').count()]);
    scene["frames"] = json!(frames.len());
    scene["sheets"] = json!({
        "dot": {"color": "#f00", "size": [1, 1]},
        "bar": {"color": "#00f", "size": [3, 1]},
        "white": {"color": "#fff", "size": [1, 1]},
        "veil": {"color": "#00000080", "size": [5, 1]},
        "flag": {"image": "flag.png"},
        "inks": {"image": "flag.png", "cell": [1, 1], "animations": {"once": {"cells": [0, 1, 2], "repeat": "once"}}},
        "rows": {"image": "flag.png", "cell": [3, 1]},
    });
    let project = Project::with_scene(&scene);
    let mut scene = project.draw("flag.png", "RGB/WWR").scene();
    for buffering in [Buffering::Single, Buffering::Double, Buffering::Triple] {
        for strategy in strategy::all() {
            scene.settings = Settings { buffering, strategy, ..Settings::default() };
            let shown: Vec<String> = record(&scene).iter().map(|shot| letters(&shot.picture)).collect();
            assert_eq!(shown, frames, "{buffering:?}, {}", scene.settings.strategy.name());
        }
    }
}

#[test]
fn a_sprite_leaves_by_the_top_left_corner_at_an_even_pace() {
    let path = json!({"keys": [[0, 0.5], [3, -2.5]]});
    assert_frames(
        json!({"sprites": [{"sheet": "flag", "x": path, "y": path}]}),
        &[".../.RG", "RGB/WWR", "WR./...", ".../..."],
    );
}

#[test]
fn a_clipped_redraw_takes_the_right_part_of_its_cell() {
    let sprites = json!([{"sheet": "rows", "cell": 1, "x": 1}, {"sheet": "inks", "cell": 1, "x": [0, 1, 2, 3, 4]}]);
    assert_frames(json!({"sprites": sprites}), &["GWWR.", ".GWR.", ".WGR.", ".WWG.", ".WWRG"]);
}

#[test]
fn a_fade_out_reaches_every_buffer() {
    let sprites = json!([{"sheet": "white", "opacity": [1, 0.498, 0]}, {"sheet": "dot", "x": [1, 2, 1, 2, 1]}]);
    assert_frames(json!({"sprites": sprites}), &["WR.", "w.R", ".R.", "..R", ".R."]);
}

#[test]
fn a_fractional_scale_leaves_no_trail() {
    let sprites = json!([{"sheet": "rows", "scale_x": 1.5, "x": [0, 1, 2]}]);
    assert_frames(json!({"sprites": sprites}), &["RGGB...", ".RGGB..", "..RGGB."]);
}

#[test]
fn quarter_turns_of_odd_sizes_lose_no_pixel() {
    let sprites = json!([{"sheet": "flag", "anchor": [1, 1], "x": 2, "y": 2, "rotation": [0, 90, 180, -90]}]);
    let frames = ["..../.RGB/.WWR/....", "..../.WR./.WG./.RB.", "..../RWW./BGR./....", ".BR./.GW./.RW./...."];
    assert_frames(json!({"sprites": sprites}), &frames);
}

#[test]
fn loops_and_clocks_start_where_they_should() {
    let sprites = json!([
        {"sheet": "dot", "visible": {"keys": [[0, true], [1, false]], "repeat": "loop", "period": 3}},
        {"sheet": "inks", "x": 1, "cell": 3, "animation": {"keys": [[0, "once"], [4, "once"], [6, null]]}},
        {"sheet": "inks", "x": 2, "from": 2, "until": 6, "cell": [1, 2]},
        {"sheet": "white", "x": {"keys": [[1, 3], [3, 5]], "repeat": "loop"}},
    ]);
    assert_frames(json!({"sprites": sprites}), &["RR.W.", ".G.W.", ".BG.W", "RBBW.", ".RB.W", ".GBW.", "RW..W"]);
}

#[test]
fn an_edited_tile_changes_in_every_repeat_and_every_buffer() {
    let edits = json!([{"frame": 3, "at": [0, 0], "tile": null}, {"frame": 1, "at": [1, 0], "tile": 2}]);
    let backdrop = json!({"sheet": "inks", "tiles": [[0, 1]], "repeat": true, "edits": edits});
    assert_frames(json!({"backdrop": backdrop}), &["RGRG", "RBRB", "RBRB", ".B.B", ".B.B"]);
}

#[test]
fn a_pinned_layer_stays_while_the_world_moves() {
    let scene = json!({
        "camera": {"x": [20, 20, 21]},
        "layers": [{"name": "world"}, {"name": "hud", "parallax": 0}],
        "sprites": [{"sheet": "white", "layer": "hud", "tint": ["#f00", "#0f0"]}, {"sheet": "bar", "x": [99, 23, 23]}],
    });
    assert_frames(scene, &["R...", "G..B", "G.BB"]);
}

#[test]
fn a_removal_does_not_darken_a_veil_twice() {
    let sprites = json!([{"sheet": "veil"}, {"sheet": "dot", "x": 1, "until": 2}]);
    assert_frames(json!({"background": "#fff", "sprites": sprites}), &["wRw", "wRw", "www", "www"]);
}

#[test]
fn turning_round_keeps_the_anchor_and_flipping_keeps_the_place() {
    let sprites = json!([
        {"sheet": "rows", "x": 3, "anchor": [1, 0], "flip_x": [false, true]},
        {"sheet": "rows", "x": 3, "y": 1, "flip_x": [false, true]},
        {"sheet": "rows", "x": 3, "y": 2, "scale_x": [1, -1, 0]},
    ]);
    assert_frames(
        json!({"sprites": sprites}),
        &["..RGB./...RGB/...RGB", ".BGR../...BGR/BGR...", ".BGR../...BGR/......"],
    );
}

#[test]
fn a_veil_over_bridged_rects_blends_once() {
    let sprites = json!([
        {"sheet": "rows", "x": -1, "from": 1},
        {"sheet": "rows", "x": 3, "from": 1},
        {"sheet": "bar", "x": 1, "from": 1},
        {"sheet": "veil"},
    ]);
    assert_frames(json!({"background": "#fff", "sprites": sprites}), &["wwwww", "gbbbg", "gbbbg"]);
}

#[test]
fn a_swap_of_order_alone_is_repainted() {
    let sprites = json!([{"sheet": "dot", "x": 1, "z": [0, 0, 2]}, {"sheet": "bar", "z": 1}]);
    assert_frames(json!({"sprites": sprites}), &["BBB", "BBB", "BRB", "BRB"]);
}

#[test]
fn extreme_numbers_give_the_right_picture() {
    let scene = json!({
        "camera": {"x": [2_147_483_647_i64, -2_147_483_648_i64, 0, 0]},
        "backdrop": {"sheet": "inks", "tiles": [[0, 1]], "repeat": true},
        "sprites": [
            {"sheet": "white", "x": [2_147_483_649_i64, -2_147_483_648_i64, 1_000_000_000_000_i64]},
            {"sheet": "flag", "scale": 1e-12},
            {"sheet": "flag", "from": 3, "anchor": [2, 0], "x": 1, "scale": 32768},
        ],
    });
    assert_frames(scene, &["GRW", "WGR", "RGR", "GBB"]);
}
