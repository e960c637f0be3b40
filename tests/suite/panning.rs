//! A walking camera over views large enough for the backdrop's cache, its decals and the encoder to reuse their work.

use crate::{oracle::Oracle, support::Project};
use image::RgbaImage;
use serde_json::{Value, json};

const FRAMES: u32 = 14;

/// Ground of speckled tiles under `sliding` scenery and a walker, with a camera that stops, turns and jumps.
fn walk(sliding: &Value) -> Project {
    let project = Project::with_scene(&json!({
        "size": [200, 90],
        "frames": FRAMES,
        "sheets": {"tiles": {"image": "tiles.png", "cell": [12, 12]}, "cloud": {"image": "cloud.png"}},
        "backdrop": [
            {"sheet": "tiles", "tiles": [[0, 0, 1, 2, 1], [2, 0, 0, 1, 0]], "repeat": true},
            sliding,
            {"sheet": "tiles", "tiles": [[null, 3], [3, null]], "offset": [60, 30]},
        ],
        "camera": {
            "x": [0, 2, 4, 6, 6, 6, 3, 0, -3, 70, 71, 72, 400, 12],
            "y": [0, 0, 1, 2, 2, 4, 3, 2, 2, -9, -9, -7, 0, 5],
        },
        "sprites": [{"sheet": "tiles", "cell": 3, "x": {"keys": [[0, 30], [FRAMES, 100]]}, "y": 40}],
    }));
    let tiles = RgbaImage::from_fn(48, 12, |x, y| [(x * y * 37) as u8, x as u8 * 5, y as u8 * 20, 255].into());
    let cloud = RgbaImage::from_fn(150, 40, |x, y| {
        let alpha = (x.min(149 - x) * 40).saturating_sub(y * 40).min(255);
        [200, 200, if x > 100 { (x * y) as u8 } else { 255 }, alpha as u8].into()
    });
    tiles.save(project.path("tiles.png")).unwrap();
    cloud.save(project.path("cloud.png")).unwrap();
    project
}

#[test]
fn every_file_of_a_walk_shows_a_full_redraw_and_is_the_same_when_made_alone() {
    let sparse = json!({"sheet": "tiles", "tiles": [[3, null, null, 3]], "offset": [50, 20], "parallax": [1.5, 0.5]});
    let large = json!({"sheet": "cloud", "offset": [20, 10], "parallax": 0.5});
    let rigid = json!({"sheet": "cloud", "offset": [20, 10]});
    for sliding in [sparse, large, rigid] {
        let project = walk(&sliding);
        let oracle = Oracle::load(&project.path("scene.json"));
        project.run("scene.json --out all --threads 1").exits(0);
        let all = project.files("all");
        for frame in 0..FRAMES {
            let name = format!("frame_{frame:04}.png");
            assert!(project.picture(&format!("all/{name}")) == oracle.picture(frame.into()), "{name} of {sliding}");
            if frame % 4 == 3 {
                project.run(&format!("scene.json --out alone --frames {frame}..{}", frame + 1)).exits(0);
                assert!(project.files("alone")[&name] == all[&name], "{name} of {sliding}");
            }
        }
    }
}
