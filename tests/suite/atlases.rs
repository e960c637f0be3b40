//! Aseprite and TexturePacker atlases.

use crate::support::Project;
use base64::{Engine, engine::general_purpose::STANDARD};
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
}

/// Frames of one pixel with these names, and the colours of `RGBWrgbw`. Each tag is a name and its frames.
fn exported(names: &[&str], tags: &[(&str, [u32; 2])], played: &str) -> Project {
    let frames: Vec<_> =
        (0..).zip(names).map(|(x, name)| json!({"filename": name, "frame": area([x, 0, 1, 1])})).collect();
    let tags: Vec<_> = tags.iter().map(|(name, [from, to])| json!({"name": name, "from": from, "to": to})).collect();
    let project = project([1, 1], 3, if played.is_empty() { json!({}) } else { json!({"animation": played}) });
    let atlas = json!({"frames": frames, "meta": {"frameTags": tags}}).to_string().replace('~', ".aseprite");
    project.draw("art/atlas.png", "RGBWrgbw").write("art/atlas.json", atlas);
    project
}

#[test]
fn a_tag_plays_its_own_frames_whatever_was_exported() {
    let idle_and_run = [("idle", [0, 1]), ("run", [2, 3])];
    for (case, names, tags, expected) in [
        ("whole", &["a 0~", "a 1~", "a 2~", "a 3~"][..], &idle_and_run[..], "BWB"),
        ("sorted since", &["a 3~", "a 2~", "a 1~", "a 0~"], &idle_and_run, "GRG"),
        ("counted from 1", &["a 1~", "a 2~", "a 3~", "a 4~"], &idle_and_run, "BWB"),
        ("names of its own", &["idle0", "idle1", "run0", "run1"], &idle_and_run, "BWB"),
        ("tags for titles", &["idle 0~", "idle 1~", "run 0~", "run 1~"], &idle_and_run, "BWB"),
        ("counted within tags", &["a idle 0~", "a idle 1~", "a run 0~", "a run 1~"], &idle_and_run, "BWB"),
        ("one layer", &["a (ink) 0~", "a (ink) 1~", "a (ink) 2~", "a (ink) 3~"], &idle_and_run, "BWB"),
        ("one tag", &["a #run 0~", "a #run 1~"], &idle_and_run, "RGR"),
        ("split tags", &["a #all 0~", "a #all 1~", "a #run~"], &[("all", [0, 1]), ("run", [1, 1])], "BBB"),
        ("untagged frames", &["a #run 0~", "a #run 1~", "a #die 2~"], &[("run", [1, 2]), ("die 2", [3, 3])], "RGR"),
        ("an empty frame before", &["a 0~", "a 2~", "a 3~"], &idle_and_run, "GBG"),
        ("two files", &["a 0~", "a 1~", "a 2~", "b 0~", "b 1~"], &[("idle", [1, 2]), ("run", [0, 1])], "WrW"),
        ("one name twice", &["a 0~", "a 1~", "a 2~"], &[("run", [0, 1]), ("run", [2, 2])], "RGR"),
    ] {
        assert_eq!(exported(names, tags, "run").frames().concat(), expected, "{case}");
    }
    let titled = [("a-run", [0, 1]), ("b-run", [0, 1])];
    assert_eq!(exported(&["a 0~", "a 1~", "b 0~", "b 1~"], &titled, "b-run").frames().concat(), "BWB");
}

#[test]
fn a_tag_whose_frames_are_unknown_is_refused_only_if_it_is_played() {
    let idle_and_run = [("idle", [0, 0]), ("run", [1, 2])];
    for (names, tags, option) in [
        (&["a #idle~"][..], &idle_and_run[..], "--tag"),
        (&["a 0~", "a 1~"], &[("run", [0, 1]), ("die", [2, 3])], "--frame-range"),
        (&["one", "two"], &idle_and_run, "--frame-range"),
        (&["a 0~", "a 2~", "a 3~"], &idle_and_run, "--ignore-empty"),
        (&["a #idle~", "a #run 1~"], &idle_and_run, "--ignore-empty"),
        (&["a (x) 0~", "a (x) 1~", "a (y) 0~", "a (y) 1~"], &[("run", [0, 1])], "--split-layers"),
        (&["a (x) #run~", "a (y) #run~"], &[("run", [0, 0])], "--split-layers"),
        (&["a 0~", "a 1~", "b 0~", "b 1~"], &[("run", [0, 1])], "--tagname-format"),
        (&["a 0~", "a 1~"], &[("run", [1, 0])], "ends before it starts"),
    ] {
        exported(names, tags, "run").run("scene.json --raw").exits(2).says("sprites[0].animation").says(option);
        assert_eq!(exported(names, tags, "").frames().concat(), "RRR");
    }
}

#[test]
fn a_tag_with_a_repeat_count_plays_out_within_another() {
    for (inner, expected) in [
        (json!({"from": 1, "to": 1, "repeat": "3"}), "RGGGBWRG"),
        (json!({"from": 1, "to": 3, "repeat": "2", "direction": "pingpong"}), "RGBWBGRG"),
        (json!({"from": 1, "to": 2, "direction": "reverse"}), "RGBWRGBW"),
        (json!({"from": 0, "to": 3, "repeat": "2", "direction": "reverse"}), "RGBWRGBW"),
    ] {
        let frames = [0, 1, 2, 3].map(|x| json!({"frame": area([x, 0, 1, 1])}));
        let mut tags = json!([{"name": "attack", "from": 0, "to": 3}, inner]);
        tags[1]["name"] = json!("inner");
        let project = project([1, 1], 8, json!({"animation": "attack"}));
        let atlas = json!({"frames": frames, "meta": {"frameTags": tags}});
        project.draw("art/atlas.png", "RGBW").write("art/atlas.json", atlas.to_string());
        assert_eq!(project.frames().concat(), expected, "{tags}");
    }
}

#[test]
fn frames_are_read_as_packers_write_them() {
    let source = json!({"w": 2, "h": 1});
    for (frame, expected) in [
        (json!({"frame": {"x": 1.5, "y": 0, "w": 2.5, "h": 1.5}, "rotated": null, "filename": 3}), "GB."),
        (json!({"frame": {"x": 1, "y": 0, "w": 0.5, "h": 0.5}}), "..."),
        (json!({"frame": area([1, 0, 1, 1]), "spriteSourceSize": {"x": 1, "y": 0}, "sourceSize": source}), ".G."),
        (json!({"frame": area([1, 0, 1, 1]), "spriteSourceSize": area([2, 0, 1, 1]), "trimmed": true}), "..G"),
        (json!({"frame": area([1, 0, 2, 1]), "spriteSourceSize": area([1, 0, 2, 1]), "sourceSize": source}), "GB."),
        (json!({"frame": area([1, 0, 1, 1]), "spriteSourceSize": area([1, 0, 1, 1]), "trimmed": false}), "G.."),
        (json!({"frame": area([1, 0, 2, 1]), "sourceSize": {"w": 0, "h": 0}}), "GB."),
    ] {
        let project = project([3, 1], 1, json!({}));
        let atlas = json!({"frames": [frame], "animations": {"lost": ["nothing"]}, "meta": null});
        project.draw("art/atlas.png", "RGBW").write("art/atlas.json", atlas.to_string());
        assert_eq!(project.frames(), [expected], "{frame}");
    }
}

#[test]
fn a_picture_may_be_embedded_and_a_name_used_twice() {
    let project = project([1, 1], 2, json!({"cell": ["twin", 1]}));
    let picture = STANDARD.encode(std::fs::read(project.draw("page.png", "RG").path("page.png")).unwrap());
    let [first, second] = [0, 1].map(|x| json!({"frame": area([x, 0, 1, 1])}));
    let atlas = |picture: &str| {
        let meta = json!({"image": format!("data:image/png;base64,{picture}")});
        format!(r#"{{"frames": {{"twin": {first}, "twin": {second}}}, "meta": {meta}}}"#)
    };
    assert_eq!(project.write("art/atlas.json", atlas(&picture)).frames(), ["R", "G"]);
    let refusal = project.write("art/atlas.json", atlas(&"AAAA".repeat(9999))).run("scene.json --raw").exits(2);
    assert!(refusal.says("the embedded image is not").stderr.len() < 1000);
}

#[test]
fn a_pivot_is_a_share_of_the_untrimmed_frame() {
    let trimmed =
        json!({"frame": area([0, 0, 1, 1]), "spriteSourceSize": area([1, 0, 1, 1]), "sourceSize": {"w": 4, "h": 1}});
    let slices = json!([{"keys": [{"frame": 0, "bounds": area([1, 0, 2, 1]), "pivot": {"x": 1, "y": 0}}]}]);
    for key in ["pivot", "anchor", "slices"] {
        let mut atlas = json!({"frames": [trimmed]});
        match key {
            "slices" => atlas["meta"] = json!({"slices": slices}),
            _ => atlas["frames"][0][key] = json!({"x": 0.5, "y": 0}),
        }
        let project = project([3, 1], 1, json!({"anchor": "pivot", "x": 2}));
        assert_eq!(project.draw("art/atlas.png", "R").write("art/atlas.json", atlas.to_string()).frames(), [".R."]);
    }
}
