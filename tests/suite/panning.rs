//! A walking camera over views large enough for the buffers, the backdrop's cache, its decals and the encoder to reuse
//! their work, and over art of which it sees only a part.

use crate::{
    oracle::Oracle,
    support::{Project, record_with},
};
use image::{RgbImage, RgbaImage};
use ronin_render::{
    Buffering, Rect, RunOptions, Settings,
    engine::strategy::{Change, Strategy},
};
use serde_json::{Value, json};
use std::{num::NonZeroUsize, sync::Arc};

/// Steady legs along each axis and across both, one long enough to use up a surface's room, then stops and jumps.
const LEGS: [(usize, [i64; 2]); 11] = [
    (1, [0, 0]),
    (9, [2, 0]),
    (6, [0, 7]),
    (2, [0, 0]),
    (5, [-3, -9]),
    (1, [1, 0]),
    (1, [0, 0]),
    (3, [1, 1]),
    (1, [70, -9]),
    (1, [400, 0]),
    (2, [-420, 5]),
];

fn camera() -> Value {
    let steps = LEGS.into_iter().flat_map(|(frames, step)| std::iter::repeat_n(step, frames));
    let along = |axis: usize| {
        let advance = |place: &mut i64, step: [i64; 2]| {
            *place += step[axis];
            Some(*place)
        };
        steps.clone().scan(0, advance).collect::<Vec<_>>()
    };
    json!({"x": along(0), "y": along(1)})
}

fn frame_count() -> usize {
    LEGS.iter().map(|leg| leg.0).sum()
}

/// Ground of speckled tiles, one of which blinks, under `other` scenery and a walker.
fn walk(other: &Value) -> Project {
    let project = Project::with_scene(&json!({
        "size": [300, 130],
        "frames": frame_count(),
        "sheets": {
            "tiles": {"image": "tiles.png", "cell": [12, 12], "animations": {"blink": {"cells": [0, 3], "hold": 3}}},
            "cloud": {"image": "cloud.png"},
        },
        "backdrop": [
            {"sheet": "tiles", "tiles": [[0, 0, 1, 2, 1], [2, 0, 0, 1, 0]], "repeat": true},
            other,
            {"sheet": "tiles", "tiles": [[null, 3], ["blink", null]], "offset": [60, 50]},
        ],
        "camera": camera(),
        "sprites": [{"sheet": "tiles", "cell": 3, "x": {"keys": [[0, 10], [frame_count(), 100]]}, "y": 60}],
    }));
    let tiles = RgbaImage::from_fn(48, 12, |x, y| [(x * y * 37) as u8, x as u8 * 5, y as u8 * 20, 255].into());
    let cloud = RgbaImage::from_fn(150, 50, |x, y| {
        let alpha = (x.min(149 - x) * 60).saturating_sub(y * 30).min(255);
        [200, 200, if x > 120 { (x * y) as u8 } else { 255 }, alpha as u8].into()
    });
    tiles.save(project.path("tiles.png")).unwrap();
    cloud.save(project.path("cloud.png")).unwrap();
    project
}

/// The oracle's picture of each frame.
fn redrawn(project: &Project) -> Vec<RgbImage> {
    let oracle = Oracle::load(&project.path("scene.json"));
    (0..project.json("scene.json")["frames"].as_i64().unwrap()).map(|frame| oracle.picture(frame)).collect()
}

/// Each file in `folder` shows its picture, and the report counts the pixels that differ between those.
fn assert_shows(project: &Project, folder: &str, pictures: &[RgbImage], what: &dyn std::fmt::Display) {
    let report = project.json(&format!("{folder}/report.json"));
    for (frame, expected) in pictures.iter().enumerate() {
        assert!(project.picture(&format!("{folder}/frame_{frame:04}.png")) == *expected, "frame {frame} of {what}");
        let before = pictures[..frame].last();
        let is_new = |&(x, y, now): &(u32, u32, _)| before.is_none_or(|before| &before[(x, y)] != now);
        let changed = expected.enumerate_pixels().filter(is_new).count();
        assert_eq!(report["frames"][frame]["pixels"]["changed"], changed, "frame {frame} of {what}");
    }
}

#[test]
fn every_file_of_a_walk_shows_a_full_redraw_and_is_the_same_when_made_alone() {
    let sparse = json!({"sheet": "tiles", "tiles": [[3, null, null, 3]], "offset": [50, 20], "parallax": [1.5, 0.5]});
    let large = json!({"sheet": "cloud", "offset": [20, 30], "parallax": 0.5});
    let drifting = json!({"sheet": "cloud", "offset": {"keys": [[8, [20, 30]], [14, [26, 33]]]}, "parallax": -0.3});
    let rigid = json!({"sheet": "cloud", "offset": [20, 10]});
    for other in [sparse, large, drifting, rigid] {
        let project = walk(&other);
        project.run("scene.json --out all --threads 1").exits(0);
        assert_shows(&project, "all", &redrawn(&project), &other);
        let all = project.files("all");
        for frame in (3..frame_count()).step_by(5) {
            let name = format!("frame_{frame:04}.png");
            project.run(&format!("scene.json --out alone --frame {frame}")).exits(0);
            assert!(project.files("alone")[&name] == all[&name], "{name} of {other}");
        }
    }
}

#[test]
fn a_walk_is_the_same_in_every_buffer_mode_and_with_a_strategy_that_looks_at_pixels() {
    let project = walk(&json!({"sheet": "cloud", "offset": [20, 30], "parallax": 0.5}));
    let pictures = redrawn(&project);
    for (folder, flags) in [("a", "--buffer single"), ("b", "--buffer triple"), ("c", "--strategy trim")] {
        project.run(&format!("scene.json --out {folder} --threads 2 {flags}")).exits(0);
        assert_shows(&project, folder, &pictures, &flags);
    }
}

#[test]
fn a_pan_wipes_whatever_a_careless_strategy_left() {
    struct Idle;

    impl Strategy for Idle {
        fn name(&self) -> &str {
            "idle"
        }

        fn damage(&self, _change: &Change) -> Vec<Rect> {
            Vec::new()
        }

        fn erase_under_all(&self, _change: &Change) -> Option<Vec<Rect>> {
            Some(Vec::new())
        }
    }

    let project = walk(&json!({"sheet": "cloud"}));
    let pictures = redrawn(&project);
    let mut scene = project.scene();
    for buffering in [Buffering::Single, Buffering::Double] {
        scene.settings = Settings { buffering, strategy: Arc::new(Idle), ..Settings::default() };
        for shot in record_with(&scene, &RunOptions { threads: Some(NonZeroUsize::MIN), ..RunOptions::default() }) {
            assert_eq!(shot.picture == pictures[shot.number as usize], shot.refresh, "frame {}", shot.number);
        }
    }
}

/// The colour type in a PNG's header.
fn has_palette(file: &[u8]) -> bool {
    file[25] == png::ColorType::Indexed as u8
}

#[test]
fn colours_that_the_camera_never_comes_to_cost_no_palette() {
    // Stripes of a few colours, but for a translucent pixel and a patch of very many.
    let painting = RgbaImage::from_fn(900, 600, |x, y| match (x, y) {
        (700, 10) => [9, 9, 9, 128].into(),
        (..40, 500..) => [x as u8, y as u8, 7, 255].into(),
        _ => [(x / 7 % 9 * 20) as u8, (y / 5 % 11 * 20) as u8, 0, 255].into(),
    });
    let painted = json!({"sheet": "painting"});
    let tiled = json!({"sheet": "tiles", "tiles": [[0, 1, 2, 3, 4, 5, 6, 7], [9, 10, 11, 12, 13, 14, 15, 16]]});
    let edited = json!({"sheet": "tiles", "tiles": [[0, 1]], "edits": [{"frame": 2, "at": [0, 0], "tile": "glint"}]});
    let backwards = json!({"sheet": "painting", "parallax": -1});
    let cases = [
        (&painted, [640, 0], true),
        (&painted, [641, 0], false),
        (&painted, [0, 460], true),
        (&painted, [0, 470], false),
        (&tiled, [640, 0], true),
        (&tiled, [641, 0], false),
        (&edited, [0, 0], false),
        (&backwards, [-640, 0], true),
        (&backwards, [-641, 0], false),
    ];
    for (backdrop, [x, y], fits) in cases {
        let tiles = json!({"image": "painting.png", "cell": [100, 100], "animations": {"glint": {"cells": [0, 7]}}});
        let project = Project::with_scene(&json!({
            "size": [60, 40],
            "frames": 4,
            "sheets": {"painting": {"image": "painting.png"}, "tiles": tiles},
            "backdrop": backdrop,
            "camera": {"x": [0, x / 3, x, x], "y": [0, y / 2, y, y]},
        }));
        painting.save(project.path("painting.png")).unwrap();
        project.run("scene.json --out out").exits(0);
        assert_shows(&project, "out", &redrawn(&project), backdrop);
        assert_eq!(has_palette(&project.files("out")["frame_0000.png"]), fits, "{backdrop} up to {x}, {y}");
    }
}

#[test]
fn a_large_sprite_is_drawn_whole_however_it_is_flipped() {
    let project = Project::with_scene(&json!({
        "size": [280, 270],
        "frames": 4,
        "sheets": {"poster": {"image": "poster.png"}},
        "sprites": [{
            "sheet": "poster",
            "x": [-250, -10, -500, 3],
            "y": [-240, -255, 5, -300],
            "flip_x": [false, true, false, true],
            "flip_y": [false, false, true, true],
        }],
    }));
    let poster = RgbaImage::from_fn(700, 530, |x, y| {
        [x as u8, y as u8, (x / 256 + 3 * (y / 256)) as u8 * 25, (x + y) as u8].into()
    });
    poster.save(project.path("poster.png")).unwrap();
    project.run("scene.json --out out").exits(0);
    assert_shows(&project, "out", &redrawn(&project), &"the poster");
}
