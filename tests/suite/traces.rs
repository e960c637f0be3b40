//! Recorded runs.

use crate::support::Project;
use serde_json::json;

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
