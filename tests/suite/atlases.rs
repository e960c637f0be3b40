//! Aseprite and TexturePacker atlases.

use crate::support::Project;
use serde_json::{Value, json};

fn project(size: [u32; 2], frames: u32, mut sprite: Value) -> Project {
    sprite["sheet"] = json!("atlas");
    Project::with_scene(
        &json!({"size": size, "frames": frames, "fps": 10, "sheets": {"atlas": {"atlas": "art\\atlas.json"}}, "sprites": [sprite]}),
    )
}

fn area([x, y, w, h]: [i32; 4]) -> Value {
    json!({"x": x, "y": y, "w": w, "h": h})
}

#[test]
fn every_layout_keeps_the_order_of_the_file() {
    let [zebra, ant] =
        [("zebra", 0), ("ant", 1)].map(|(name, x)| json!({"filename": name, "frame": area([x, 0, 1, 1])}));
    let second = json!({"frames": [ant], "meta": {"image": "atlas.png", "related_multi_packs": ["atlas.json"]}});
    for atlas in [
        // As text, since `json!` would sort the names.
        format!(r#"{{"frames": {{"zebra": {zebra}, "ant": {ant}}}, "meta": {{"image": "G:\\gone\\atlas.png"}}}}"#),
        json!({"frames": [zebra, ant], "meta": {"image": "old name.png"}}).to_string(),
        json!({"textures": [{"image": "atlas.png", "frames": [zebra]}, {"image": "atlas.png", "frames": [ant]}]})
            .to_string(),
        json!({"frames": [zebra], "meta": {"related_multi_packs": ["second.json"]}}).to_string(),
    ] {
        let project = project([1, 1], 4, json!({"cell": [0, 1, "zebra", "ant"]}));
        project
            .draw("art/atlas.png", "RG")
            .write("art/atlas.json", &atlas)
            .write("art/second.json", second.to_string());
        assert_eq!(project.frames(), ["R", "G", "R", "G"], "{atlas}");
    }
}

#[test]
fn packed_frames_are_the_cells_that_they_were() {
    let source = json!({"w": 4, "h": 2});
    let frames = json!([
        {"frame": area([0, 0, 2, 1]), "rotated": true, "spriteSourceSize": area([0, 1, 2, 1]), "sourceSize": source},
        {"frame": area([1, 0, 3, 3]), "spriteSourceSize": area([2, 0, 1, 1]), "sourceSize": source},
    ]);
    let project = project([4, 2], 3, json!({"cell": [0, 0, 1], "flip_x": [false, true, false]}));
    project.draw("art/atlas.png", "R   /G B /    ").write("art/atlas.json", json!({"frames": frames}).to_string());
    assert_eq!(project.frames(), ["..../RG..", "..../..GR", "..B./...."]);
}

#[test]
fn tags_play_in_each_direction_with_their_own_durations() {
    for (direction, repeat, expected) in [
        ("forward", Value::Null, "RRGBRRGBRRGB"),
        ("reverse", Value::Null, "BGRRBGRRBGRR"),
        ("pingpong", Value::Null, "RRGBGRRGBGRR"),
        ("pingpong_reverse", Value::Null, "BGRRGBGRRGBG"),
        ("forward", json!("2"), "RRGBRRGBBBBB"),
        ("pingpong", json!("1"), "RRGBBBBBBBBB"),
        ("pingpong", json!(2), "RRGBGRRRRRRR"),
    ] {
        let frames = [(0, 200), (1, 100), (2, 100)]
            .map(|(x, duration)| json!({"frame": area([x, 0, 1, 1]), "duration": duration}));
        let tag = json!({"name": "play", "from": 0, "to": 2, "direction": direction, "repeat": repeat});
        let project = project([1, 1], 12, json!({"animation": "play"}));
        project
            .draw("art/atlas.png", "RGB")
            .write("art/atlas.json", json!({"frames": frames, "meta": {"frameTags": [tag]}}).to_string());
        assert_eq!(project.frames().concat(), expected, "{tag}");
    }
}

#[test]
fn faults_name_the_file_and_the_one_that_asked() {
    let project = project([1, 1], 1, json!({}));
    let refusal = || project.run("scene.json --out out").exits(2).says("scene.json:1:");
    refusal().says("art/atlas.json: cannot be read");
    project.write(
        "art/atlas.json",
        json!({"frames": [{"frame": area([1, 0, 2, 1])}], "meta": {"image": "page.png"}}).to_string(),
    );
    refusal().says("atlas.json:1:").says("page.png: cannot be read");
    project.draw("art/page.png", "RG");
    refusal().says("frames[0].frame: the frame at [1, 0, 2, 1] is not all inside the 2x1 image");
    project.write(
        "scene.json",
        json!({"size": [1, 1], "frames": 1, "sheets": {"a": {"atlas": "hero.aseprite"}}}).to_string(),
    );
    refusal().says("Export Sprite Sheet");
}
