//! Cells that stretch to a box.

use crate::support::{Project, record};
use serde_json::{Value, json};

fn frames(size: [u32; 2], frames: u32, slice: Value, mut sprite: Value) -> Vec<String> {
    sprite["sheet"] = json!("box");
    let sheets = json!({"box": {"image": "box.png", "slice": slice}});
    let project = Project::with_scene(&json!({"size": size, "frames": frames, "sheets": sheets, "sprites": [sprite]}));
    project.draw("box.png", "RGBW/gwwb/WBGR").frames()
}

#[test]
fn corners_keep_their_size_and_the_rest_stretches() {
    assert_eq!(frames([7, 4], 1, json!(1), json!({"width": 6, "height": 4})), ["RGGBBW./gwwwwb./gwwwwb./WBBGGR."]);
    assert_eq!(frames([5, 3], 1, json!(1), json!({})), ["RGBW./gwwb./WBGR."]);
    assert_eq!(frames([6, 1], 1, json!([2, 0, 1, 0]), json!({"width": 6, "flip_x": true})), ["WBBBGR"]);
}

#[test]
fn a_bar_shrinks_to_nothing() {
    let bar = json!({"width": {"keys": [[0, 5], [6, -1]]}});
    assert_eq!(frames([5, 1], 7, json!(1), bar), ["RGBBW", "RGBW.", "RBW..", "RW...", "W....", ".....", "....."]);
}

#[test]
fn pieces_meet_without_gap_or_overlap_however_they_are_turned_and_scaled() {
    let scene = json!({
        "size": [90, 90], "frames": 40, "background": "#fff",
        "sheets": {"veil": {"color": "#00000080", "size": [7, 7], "slice": 3}},
        "sprites": [{
            "sheet": "veil", "width": 31, "height": 20, "anchor": [15, 10], "x": 45, "y": 45,
            "rotation": {"keys": [[4, 0], [28, 360], [39, 397]]},
            "scale": {"keys": [[0, 0.5], [4, 1.5], [28, 1.5], [39, 2.2]]},
        }],
    });
    for shot in record(&Project::with_scene(&scene).scene()) {
        assert_eq!(shot.picture[(45, 45)].0, [127; 3]);
        for row in shot.picture.rows() {
            let mut shades: Vec<u8> = row.map(|pixel| pixel[0]).collect();
            shades.dedup();
            assert!(shades == [255] || shades == [255, 127, 255], "frame {}: {shades:?}", shot.number);
        }
    }
}
