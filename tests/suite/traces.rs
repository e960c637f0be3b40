//! Recorded runs.

use crate::{
    oracle::Oracle,
    random_scene::{self, FRAMES},
    support::{Project, record},
};
use serde_json::{Value, json};

fn project(lines: &[&str]) -> Project {
    let project = Project::with_scene(&json!({
        "size": [4, 1], "trace": "run.jsonl",
        "sheets": {
            "inks": {"image": "inks.png", "cell": [1, 1], "animations": {"up": {"cells": [0, 1, 2]}, "down": {"cells": [2, 1, 0]}}},
            "pair": {"image": "inks.png", "cell": [2, 1]},
        },
        "layers": [{"name": "world"}, {"name": "hud", "parallax": 0}],
        "sprites": [{"id": "post", "sheet": "inks", "cell": 3, "x": 3}],
    }));
    project.draw("inks.png", "RGBW").write("run.jsonl", lines.join("\r\n"));
    project
}

#[test]
fn lines_come_in_any_order_and_values_carry_over() {
    let mut lines = vec![
        r#"{"frame": 0, "id": 7, "sheet": "inks", "x": 1, "cell": 2, "hp": {"now": [3]}}"#,
        r#"{"frame": 1, "id": 7, "x": 2.0}"#,
        "",
        r#"{"frame": 3, "id": 7, "offset_x": 1}"#,
        r#"{"frame": 4, "camera": [1, 0]}"#,
        r#"{"frame": 5, "id": 7, "sheet": "pair", "cell": 0, "layer": "hud", "x": -1, "flip_x": true}"#,
    ];
    for _ in 0..2 {
        assert_eq!(project(&lines).frames(), [".B.W", "..BW", "...W", "...B", "..W.", "GRW."]);
        lines.reverse();
    }
}

#[test]
fn an_animation_starts_again_when_its_name_changes() {
    let names = [r#""up""#, r#""up""#, r#""down""#, r#""down""#, "null", r#""down""#];
    let line = |(frame, name)| format!(r#"{{"frame": {frame}, "id": "a", "sheet": "inks", "animation": {name}}}"#);
    let lines: Vec<String> = names.into_iter().enumerate().map(line).collect();
    let frames = project(&lines.iter().map(String::as_str).collect::<Vec<_>>()).frames();
    assert_eq!(frames.iter().map(|frame| &frame[..1]).collect::<String>(), "RGBGRB");
}

#[test]
fn a_long_trace_is_read_across_its_slices() {
    let line = |frame: usize| {
        format!(
            r#"{{"frame": {frame}, "id": "s{}", "sheet": "inks", "cell": {}, "pad": "{:2000}"}}"#,
            frame % 5,
            frame % 3,
            ""
        )
    };
    let lines: Vec<String> = (0..1500).map(line).collect();
    let frames = project(&lines.iter().map(String::as_str).collect::<Vec<_>>()).frames();
    assert_eq!(frames.iter().map(|frame| &frame[..1]).collect::<String>(), "RGB".repeat(500));
}

#[test]
fn faults_name_their_line() {
    let first = r#"{"frame": 0, "id": "a", "sheet": "inks"}"#;
    for (second, complaint) in [
        (r#"{"frame": 0, "id": "a"}"#, r#""a" already has a line for frame 0"#),
        (r#"{"frame": 1, "id": "b"}"#, r#"the first line of "b" needs a "sheet""#),
        (r#"{"frame": 1, "id": "post"}"#, "already that of sprites[0]"),
        (r#"{"frame": 1, "id": "a", "cell": 4}"#, "cell: there is no cell 4"),
        (r#"{"frame": 1, "id": "a", "animation": "dwn"}"#, r#"did you mean "down"?"#),
        (r#"{"frame": 1, "id": "a", "x": "3"}"#, r#"x: found string "3""#),
        (r#"{"frame": 1, "id": "a", "scale": 1e9}"#, "over the limit"),
        (r#"{"frame": 1, "id": "a", "parent": "a"}"#, "on frame 1, its chain of parents leads back to itself"),
        (r#"{"frame": 1, "id": "b", "text": "浪"}"#, "the built-in font has no '浪'"),
        (r#"{"frame": 1, "x": 3}"#, r#"missing key "id""#),
        (r#"{"frame": 1, "id": "a", "x"#, "the line ends early"),
    ] {
        project(&[first, second])
            .run("scene.json --out out")
            .exits(2)
            .says("run.jsonl:2:")
            .says(complaint)
            .says("named by scene.json");
    }
}

#[test]
fn keys_that_are_passed_over_are_named_once_with_the_nearest_real_key() {
    let project = project(&[
        r#"{"frame": 0, "id": "a", "sheet": "inks", "hp": 3}"#,
        r#"{"frame": 1, "id": "a", "hp": 2, "flipX": true}"#,
        r#"{"frame": 2, "id": "a", "flipX": true, "rotaton": 90}"#,
    ]);
    let stderr = project.run("scene.json --out out").exits(0).stderr;
    let notes: Vec<&str> = stderr.lines().filter(|line| line.starts_with("note: ")).collect();
    assert_eq!(
        notes,
        [
            r#"note: run.jsonl:2: the key "flipX" is passed over; did you mean "flip_x"?"#,
            r#"note: run.jsonl:3: the key "rotaton" is passed over; did you mean "rotation"?"#,
            r#"note: run.jsonl:1: the key "hp" is passed over"#,
        ]
    );
}

#[test]
fn a_games_own_data_under_our_words_changes_nothing() {
    let project = project(&[
        r#"{"frame": 0, "id": "a", "sheet": "inks", "width": 32, "text": "浪", "number": "A7", "parent": {"hp": 1}}"#,
        r#"{"frame": 1, "id": "a", "x": 1, "width": 30, "wrap": true, "reveal": [], "align": 3}"#,
        r#"{"frame": 1, "height": 480}"#,
    ]);
    assert_eq!(project.frames(), ["R..W", ".R.W"]);
    let notes = project.scene().notes().join("\n");
    for key in ["width", "text", "number", "parent", "wrap", "reveal", "align", "height"] {
        assert_eq!(notes.matches(&format!("the key {key:?} is passed over")).count(), 1, "{key} in {notes}");
    }
}

#[test]
fn a_value_that_is_none_of_ours_is_passed_over_with_the_reason() {
    let line =
        r#"{"frame": 0, "id": "a", "sheet": "inks", "parent": "pots", "align": "rigth", "flash": "hit", "wrap": 0}"#;
    let project = project(&[line]);
    assert_eq!(project.frames(), ["R..W"]);
    let notes = project.scene().notes().join("\n");
    for reason in [r#"did you mean "post"?"#, r#"did you mean "right"?"#, "is not a colour", "from 1 to"] {
        assert!(notes.contains(reason), "{reason} in {notes}");
    }
}

#[test]
fn parents_and_the_camera_reach_between_a_scene_and_its_trace() {
    let project = Project::with_scene(&json!({
        "size": [5, 1], "trace": "run.jsonl", "camera": {"follow": "hat", "bounds": [0, 0, 9, 1]},
        "sheets": {"inks": {"image": "inks.png", "cell": [1, 1]}},
        "sprites": [{"id": "hat", "sheet": "inks", "cell": 1, "parent": "hero", "x": 1}, {"id": "post", "sheet": "inks", "cell": 3, "x": 4}],
    }));
    let lines = [
        r#"{"frame": 0, "id": "hero", "sheet": "inks"}"#,
        r#"{"frame": 0, "id": "bird", "sheet": "inks", "cell": 2, "parent": "hat", "x": 1}"#,
        r#"{"frame": 1, "id": "hero", "x": 2}"#,
        r#"{"frame": 1, "id": "bird", "parent": "post"}"#,
        // The hero is gone, and with him the hat. The camera waits.
        r#"{"frame": 2, "id": "bird", "parent": null}"#,
        r#"{"frame": 3, "id": "bird", "parent": "hat"}"#,
    ];
    project.draw("inks.png", "RGBW").write("run.jsonl", lines.join("\n"));
    assert_eq!(project.frames(), ["RGB.W", ".RGWB", "B..W.", "...W."]);
}

#[test]
fn a_random_scene_logged_as_a_trace_gives_the_same_pictures() {
    for seed in 0..24 {
        let project = random_scene::project(seed);
        let oracle = Oracle::load(&project.path("scene.json"));
        let mut scene = project.json("scene.json");
        let mut lines = Vec::new();
        for sprite in scene["sprites"].take().as_array().unwrap() {
            lines.extend((0..FRAMES).filter_map(|frame| oracle.log(sprite, frame)).map(|line| line.to_string()));
        }
        scene["sprites"] = Value::Array(Vec::new());
        scene["trace"] = json!("run.jsonl");
        project.write("run.jsonl", lines.join("\n")).write("scene.json", scene.to_string());
        for shot in record(&project.scene()) {
            assert!(shot.picture == oracle.picture(shot.number.into()), "seed {seed}, frame {}", shot.number);
        }
    }
}
