//! What bad scenes are told, and that scenes as people save them are not bad.

use crate::support::Project;
use ronin_render::scene::Scene;

const SHEETS: &str =
    r##""sheets": {"hero": {"image": "hero.png", "cell": [1, 1], "animations": {"walk": {"cells": [0, 1]}}}}"##;

fn refusal(scene: impl AsRef<[u8]>) -> String {
    let project = Project::new();
    let outcome = project.draw("hero.png", "RG").write("scene.json", scene).run("scene.json --out out").exits(2);
    assert!(!project.path("out").exists());
    outcome.stderr.replace("The system cannot find the file specified.", "No such file or directory")
}

#[test]
fn bad_files() {
    let scenes: [&[u8]; 14] = [
        b"",
        b"{\"size\": [4, 4]\n \"frames\": 1}",
        b"{/* two\nlines */ \"size\": [4, 4], \"frames\": 1, \"bakground\": \"#000\"}",
        b"{\"size\": [4, 4], \"frames\": 1, \"frames\": 2}",
        b"{\"size\": [4, 4]}",
        b"{\"size\": [4, 4], \"frames\": 2.5}",
        b"{\"size\": [4], \"frames\": 1}",
        b"{\"size\": [20000, 20000], \"frames\": 1}",
        b"{\"size\": [4, 4], \"frames\": 1e9}",
        b"{\"size\": [4, 4], \"frames\": 1, \"background\": \"red\"}",
        b"{\"novelty\": true, \"version\": 2, \"size\": [4, 4], \"frames\": 1}",
        b"{\"size\": [4, 4], \"frames\": 1, \"trace\": \"caf\xe9.jsonl\"}",
        b"{\"frames\": {}, \"meta\": {}}",
        b"{'size': [4, 4]}",
    ];
    insta::assert_snapshot!(scenes.map(refusal).join("\n"));
}

#[test]
fn bad_parts() {
    let parts = [
        r#""sheets": {"a": {"image": "gone.png"}}"#,
        r#""sheets": {"a": {"image": "scene.json"}}"#,
        r#""sheets": {"a": {"image": "hero.png"}, "a": {"image": "hero.png"}}"#,
        r#""sheets": {"a": {"image": "hero.png", "cell": [3, 1]}}"#,
        r#""sheets": {"a": {"image": "hero.png", "size": [1, 1]}}"#,
        r#""sheets": {"a": {"image": "hero.png", "animations": {"idle": {"cells": [0], "hold": [1, 2]}}}}"#,
        r#""sheets": {"a": {"image": "hero.png", "cell": [1, 1], "chars": "abc"}}"#,
        r#""sheets": {"a": {"image": "hero.png", "slice": 1}}"#,
        r#""sheets": {"a": {"font": "hero.png"}}"#,
        r#""engine": {"strategy": "merged"}"#,
        r#""engine": {"buffer": "dubble"}"#,
        r#""engine": {"display": "e-paper"}"#,
        r#""budget": {"frame": {"blited": 1}}"#,
        r#""layers": [{"name": "a"}, {"name": "a"}]"#,
        r#""layers": [{"tiles": [[0]]}]"#,
    ];
    insta::assert_snapshot!(
        parts.map(|part| refusal(format!("{{\"size\": [4, 4], \"frames\": 9,\n{part}}}"))).join("\n")
    );
}

#[test]
fn bad_sprites_and_scenery() {
    let parts = [
        r#""sprites": [{"sheet": "heor"}]"#,
        r#""sprites": [{"sheet": "hero", "rotaton": 9}]"#,
        r#""layers": [{"name": "world"}], "sprites": [{"sheet": "hero", "layer": "World"}]"#,
        r#""sprites": [{"sheet": "hero", "animation": ["walk", "wlak"]}]"#,
        r#""sprites": [{"sheet": "hero"}, {"sheet": "hero", "id": "hero#0"}]"#,
        r#""sprites": [{"sheet": "hero", "x": []}]"#,
        r#""sprites": [{"sheet": "hero", "x": {"keys": []}}]"#,
        r#""sprites": [{"sheet": "hero", "x": {"keys": [[4, 0], [4, 1]]}}]"#,
        r#""sprites": [{"sheet": "hero", "x": {"keys": [[0]]}}]"#,
        r#""sprites": [{"sheet": "hero", "x": 1e300}]"#,
        r#""sprites": [{"sheet": "hero", "scale": 200, "scale_y": [1, 300]}]"#,
        r#""sprites": [{"sheet": "hero", "cell": {"keys": [[0, 0], [2, 2]]}}]"#,
        r#""sprites": [{"sheet": "hero", "cell": {"keys": [[0, 0], [2, 1]], "repeat": "loop"}}]"#,
        r#""sprites": [{"sheet": "hero", "visible": {"keys": [[0, true]], "ease": "in"}}]"#,
        r#""sprites": [{"sheet": "hero", "from": 5, "until": 2}]"#,
        r#""backdrop": {"sheet": "hero", "tiles": [[0, 1], [1, 2]]}"#,
        r#""backdrop": {"sheet": "hero", "edits": [{"frame": 1, "at": [1, 0], "tile": 0}]}"#,
    ];
    insta::assert_snapshot!(
        parts.map(|part| refusal(format!("{{\"size\": [4, 4], \"frames\": 9, {SHEETS},\n{part}}}"))).join("\n")
    );
}

#[test]
fn deep_nesting_and_long_lines_get_short_messages() {
    let nested = format!("{{\"size\": [4, 4], \"frames\": 1, \"sprites\": {}", "[".repeat(100_000));
    let long = format!("{{\"size\": [4, 4], \"frames\": 1, \"camera\": {{\"x\": [{}true]}}}}", "0, ".repeat(100_000));
    assert!(refusal(nested).len() < 600);
    assert!(Some(refusal(long)).is_some_and(|message| message.len() < 600 && message.contains("camera.x[100000]")));
}

#[test]
fn scenes_as_people_save_them_give_the_same_frames() {
    let typed = r##"{ // 浪人
  "size": [2.0, 1], "frames": 2e0, /* both
  frames */ "background": "#00F", "$schema": "http://example.com//schema",
  "sheets": {"勇者": {"image": "my art\\勇者 é.png", "cell": [1, 1],},},
  "sprites": [{"sheet": "勇者", "cell": [0, 1.0,],},],
}"##;
    let utf16 =
        |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{typed}").encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    for file in [
        typed.into(),
        format!("\u{feff}{}", typed.replace('\n', "\r\n")).into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(Project::new().draw("my art/勇者 é.png", "RG").write("scene.json", file).frames(), ["RB", "GB"]);
    }
}

#[test]
fn a_file_cut_off_anywhere_is_refused_without_a_panic() {
    let project = Project::new();
    let whole = "{\"size\": [4, 4], /* é */ \"frames\": 1, \"é\"\n: {\"x\": [1e3]}}";
    for end in 0..=whole.len() {
        let refusal = Scene::load(project.write("scene.json", &whole.as_bytes()[..end]).path("scene.json")).err();
        assert!(refusal.is_some_and(|error| error.to_string().contains("scene.json:")), "{end}");
    }
}

#[test]
fn bad_texts_parents_and_cameras() {
    let parts = [
        r#""sprites": [{"x": 3}]"#,
        r#""sprites": [{"text": ["Hi", "Olé"]}]"#,
        r#""sprites": [{"sheet": "hero", "text": "Hi"}]"#,
        r#""sprites": [{"sheet": "hero", "reveal": 2}]"#,
        r#""sprites": [{"text": "Hi", "cell": 1}]"#,
        r#""sprites": [{"text": "HP", "number": 3}]"#,
        r#""sprites": [{"text": {"keys": [[0, "a"], [4, "b"]], "ease": "in"}}]"#,
        r#""sprites": [{"sheet": "hero", "width": 9}]"#,
        r#""sprites": [{"sheet": "hero", "anchor": "pivot"}]"#,
        r#""sprites": [{"sheet": "hero", "anchor": "centre"}]"#,
        r#""sprites": [{"sheet": "hero", "id": "hero"}, {"text": "", "parent": "heor"}]"#,
        r#""sprites": [{"id": "a", "parent": "b"}, {"id": "b", "parent": "a"}]"#,
        r#""camera": {"follow": "hero"}"#,
        r#""camera": {"bounds": [0, 0, 9, 9]}"#,
        r#""camera": {"follow": "a", "bounds": "backdrop"}, "sprites": [{"id": "a"}]"#,
        r#""camera": {"follow": "a"}, "sprites": [{"id": "a", "until": 0}]"#,
        r#""backdrop": {"sheet": "hero", "offset": [1, 2, 3]}"#,
        r#""backdrop": {"sheet": "hero", "offset": []}"#,
        r#""backdrop": {"sheet": "hero", "offset": [{"keys": []}, 0]}"#,
        r#""keep": ["9..3"]"#,
    ];
    insta::assert_snapshot!(
        parts.map(|part| refusal(format!("{{\"size\": [4, 4], \"frames\": 9, {SHEETS},\n{part}}}"))).join("\n")
    );
}
