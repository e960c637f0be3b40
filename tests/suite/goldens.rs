//! The example scenes: held to their goldens, and the goldens to the oracle.

use crate::{
    oracle::Oracle,
    support::{Project, example, example_word, repository},
};
use image::RgbImage;
use ronin_render::analysis::check::assert_goldens;
use serde_json::json;
use std::fs;

const SELF_CONTAINED: [&str; 9] =
    ["battle", "hello", "layers", "thermostat", "tiles", "town", "tracks", "transforms", "watch"];

#[test]
fn scenes_match_their_goldens() {
    assert_goldens(repository().join("scenes"), repository().join("golden"));
}

#[test]
fn goldens_are_what_a_naive_redraw_gives() {
    for name in SELF_CONTAINED {
        let oracle = Oracle::load(&example(name));
        let folder = repository().join("golden").join(name);
        let index: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("golden.json")).unwrap()).unwrap();
        let frames = index["frames"].as_array().unwrap();
        assert!(frames.len() >= 6);
        for frame in frames.iter().map(|frame| frame.as_i64().unwrap()) {
            assert!(golden(name, frame) == oracle.picture(frame), "{name}, frame {frame}");
        }
    }
}

/// The oracle reads no imported files, so it is given the same scenes written out as tracks.
#[test]
fn goldens_of_imported_files_are_what_plain_tracks_give() {
    let atlas = json!({"sprites": [
        {"sheet": "ronin", "y": 8, "cell": [1, 1, 2, 3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1, 2, 3]},
        {"sheet": "ronin", "x": 32, "y": 8, "cell": {"keys": [[0, 0], [4, 4], [8, 5]]}},
        {"sheet": "ronin", "x": 64, "y": 8, "cell": {"keys": [[0, 0], [8, 6]]}},
    ]});
    let trace = json!({"camera": {"x": {"keys": [[5, 0], [8, 12]]}}, "sprites": [
        {"sheet": "ronin", "anchor": [14, 30], "x": {"keys": [[0, 20], [8, 52]]}, "y": 40, "cell": [1, 1, 2, 2, 3, 3, 2, 2, 5]},
        {"sheet": "arrow", "from": 3, "until": 9, "x": {"keys": [[3, 118], [8, 73]]}, "y": 22, "flip_x": true},
    ]});
    let art = |name: &str| repository().join("scenes/art").join(name);
    for (name, frames, mut scene) in [("atlas", 16, atlas), ("trace", 12, trace)] {
        scene["size"] = json!([96, 48]);
        scene["backdrop"] = json!({"sheet": "ground", "tiles": [[0, 1, 0, 3], [2, 0, 6, 0]], "repeat": true});
        scene["sheets"] = json!({
            "ground": {"image": art("ground.png"), "cell": [16, 16]},
            "ronin": {"image": art("ronin.png"), "cell": [32, 32]},
            "arrow": {"image": art("arrow.png")},
        });
        let oracle = Oracle::load(&Project::with_scene(&scene).path("scene.json"));
        (0..frames).for_each(|frame| assert!(golden(name, frame) == oracle.picture(frame), "{name}, frame {frame}"));
    }
}

fn golden(name: &str, frame: i64) -> RgbImage {
    image::open(repository().join(format!("golden/{name}/frame_{frame:04}.png"))).unwrap().into_rgb8()
}

#[test]
fn reports_are_as_recorded() {
    for name in SELF_CONTAINED {
        let project = Project::new();
        project.run(&format!("{} --out out --frames 3..6", example_word(name))).exits(0);
        insta::assert_snapshot!(name, fs::read_to_string(project.path("out/report.json")).unwrap());
    }
}

#[test]
fn the_golden_of_the_map_is_what_plain_tiles_give() {
    let sheet = |name: &str, cell: [u32; 2]| json!({"image": repository().join(format!("scenes/art/{name}.png")), "cell": cell});
    let mut water = sheet("water", [16, 16]);
    let mut ronin = sheet("ronin", [32, 32]);
    for cell in [1, 2, 3, 4, 8, 12] {
        water["animations"][cell.to_string()] = json!({"cells": [cell, cell + 16, cell + 32, cell + 48], "hold": 3});
    }
    ronin["animations"]["walk"] = json!({"cells": [1, 2, 3, 2], "hold": 2});
    let grass = [
        [0, 1, 0, 3, 0, 0, 1, 0],
        [2, 0, 0, 0, 6, 0, 0, 3],
        [0, 4, 0, 1, 0, 2, 0, 0],
        [0, 0, 3, 0, 0, 0, 1, 0],
        [1, 0, 0, 0, 2, 0, 0, 6],
        [0, 0, 6, 0, 0, 4, 0, 0],
    ];
    let scene = json!({
        "size": [128, 96],
        "sheets": {
            "water": water, "ronin": ronin, "ground": sheet("ground", [16, 16]), "canopy": sheet("canopy", [32, 32]),
            "trunk": sheet("trunk", [24, 22]), "bush": sheet("bush", [28, 18]), "props": sheet("props", [16, 20]),
        },
        "backdrop": [
            {"sheet": "ground", "tiles": grass},
            {"sheet": "water", "tiles": [["8", "12", "12", "4"], ["2", "3", "3", "1"]], "offset": [0, 64]},
        ],
        "layers": [{"name": "actors"}, {"sheet": "canopy", "tiles": [[0, 1, 2], [3, 4, 5]], "offset": [48, -8]}],
        "sprites": [
            {"sheet": "trunk", "x": 85, "y": 44},
            {"sheet": "bush", "x": 2, "y": 4},
            {"sheet": "bush", "x": 96, "y": 76, "flip_x": true},
            {"sheet": "props", "x": 68, "y": 72},
            {"sheet": "ronin", "anchor": [14, 30], "animation": "walk", "x": {"keys": [[0, 20], [15, 74]]}, "y": 60},
        ],
    });
    let oracle = Oracle::load(&Project::with_scene(&scene).path("scene.json"));
    (0..16).for_each(|frame| assert!(golden("map", frame) == oracle.picture(frame), "frame {frame}"));
}
