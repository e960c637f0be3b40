//! Large jobs that must work, and larger ones that must be refused.

use crate::support::{Outcome, Project, letters, record};
use ronin_render::{engine::strategy, geometry::Rect};
use serde_json::{Value, json};
use std::process::Command;

#[test]
fn a_hundred_thousand_sprites_work_under_every_strategy() {
    let sprite = |index: u32| json!({"sheet": "dot", "x": [index % 400, index % 400 + 1], "y": index / 400 * 2});
    let sheets = json!({"dot": {"color": "#f00", "size": [1, 1]}});
    let project = Project::with_scene(
        &json!({"size": [401, 500], "frames": 2, "sheets": sheets, "sprites": (0..100_000).map(sprite).collect::<Value>()}),
    );
    let mut scene = project.scene();
    for strategy in strategy::all() {
        scene.settings.strategy = strategy;
        assert_eq!(record(&scene)[1].counts.pixels.changed, 500);
    }
}

#[test]
fn work_follows_the_view_and_not_a_sprites_size() {
    let sheets = json!({"wall": {"color": "#f00", "size": [32_768, 32_768]}});
    let sprites = json!([{"sheet": "wall", "x": 1, "scale": [1, 32_768], "rotation": [0, 0, -45]}]);
    let shots = record(
        &Project::with_scene(&json!({"size": [3, 1], "frames": 3, "sheets": sheets, "sprites": sprites})).scene(),
    );
    assert_eq!(shots.iter().map(|shot| letters(&shot.picture)).collect::<Vec<_>>(), [".RR", ".RR", ".RR"]);
}

#[test]
fn small_files_that_ask_for_too_much_are_refused() {
    let ragged: Value = [vec![0; 10_000]].into_iter().chain(vec![Vec::new(); 10_000]).collect();
    for (key, value) in [
        ("sprites", json!(vec![0; 1_000_001])),
        ("layers", json!(vec![json!({}); 4097])),
        ("backdrop", json!({"sheet": "dot", "tiles": ragged})),
        ("backdrop", json!({"sheet": "dot", "repeat": true})),
        ("layers", json!(vec![json!({"sheet": "dot", "repeat": [true, false]}); 600])),
    ] {
        let scene = json!({"size": [4000, 4000], "frames": 1, "sheets": {"dot": {"color": "#f00", "size": [1, 1]}}, key: value});
        Project::with_scene(&scene).run("scene.json --out out").exits(2).says(key).says("over the limit");
    }
}

/// Runs the command where the system gives it only so much address space.
#[cfg(target_os = "linux")]
fn run_within(megabytes: u32, project: &Project, words: &str) -> Outcome {
    let script = format!("ulimit -v {}; exec \"$0\" {words}", megabytes * 1024);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_ronin-render")]).current_dir(project.path(""));
    outcome(&mut shell)
}

fn outcome(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!stderr.contains("panicked"), "{stderr}");
    Outcome { status: output.status.code().expect("it aborted"), stdout, stderr }
}

#[test]
#[cfg(target_os = "linux")]
fn too_little_memory_is_an_error() {
    let sheets = json!({"veil": {"color": "#ff000080", "size": [40, 40]}});
    let scene = json!({"size": [16_384, 8192], "frames": 2, "sheets": sheets, "sprites": [{"sheet": "veil"}]});
    let project = Project::with_scene(&scene);
    run_within(1024, &project, "scene.json --apng a.png --buffer triple").exits(3).says("out of memory");
    assert_eq!(project.names(""), ["scene.json"]);
}

#[test]
fn every_command_works_when_no_thread_can_start() {
    let sheets = json!({"dot": {"color": "#f00", "size": [1, 1]}});
    let sprites = json!([{"sheet": "dot", "x": [0, 1, 2]}, {"sheet": "dot", "x": 3}]);
    let project = Project::with_scene(&json!({"size": [4, 1], "frames": 3, "sheets": sheets, "sprites": sprites}));
    for words in [
        "scene.json --out out --html page.html --threads 2",
        "scene.json --apng a.png --deadline 8ms",
        "check scene.json --golden golden --update",
        "check scene.json --golden golden",
        "compare scene.json",
        "audit out --rects out/report.json",
    ] {
        // No system has room for a stack of this size.
        outcome(project.command(words).env("RUST_MIN_STACK", (usize::MAX / 4).to_string())).exits(0);
    }
    assert_eq!(letters(&project.picture("out/frame_0002.png")), "..RR");
}

#[test]
fn too_many_changed_tiles_become_one_rect() {
    let edits = json!([{"frame": 1, "at": [0, 0], "tile": null}]);
    let layer = json!({"sheet": "dot", "repeat": [true, false], "offset": [0, 1], "edits": edits});
    let sheets = json!({"dot": {"color": "#f00", "size": [1, 1]}});
    let scene = json!({"size": [1025, 3], "frames": 2, "sheets": sheets, "backdrop": vec![layer; 1024]});
    let shots = record(&Project::with_scene(&scene).scene());
    assert_eq!(shots[1].erase, [Rect::from_xywh(0, 1, 1025, 1)]);
    assert_eq!(shots[1].counts.pixels.changed, 1025);
}

#[test]
fn too_many_parts_of_sprites_become_one_rect() {
    let edits = json!([{"frame": 1, "at": [0, 0], "tile": null}]);
    let project = Project::with_scene(&json!({
        "size": [4401, 1], "frames": 2,
        "sheets": {"dot": {"color": "#f00", "size": [1, 1]}, "glass": {"color": "#0000", "size": [4401, 1]}},
        "backdrop": {"sheet": "dot", "tiles": [[0, null]], "repeat": true, "edits": edits},
        "sprites": vec![json!({"sheet": "glass"}); 2000],
    }));
    let mut scene = project.scene();
    scene.settings.strategy = strategy::named("merge").unwrap();
    let shot = &record(&scene)[1];
    assert_eq!((&shot.erase[..], shot.draw.len()), (&[Rect::from_xywh(0, 0, 4401, 1)][..], 2000));
    assert_eq!([shot.counts.pixels.presented, shot.counts.pixels.changed], [2201; 2]);
}

#[test]
fn too_many_strips_become_those_of_one_rect() {
    let sheets = json!({"glass": {"color": "#0000", "size": [1, 2000]}});
    let scene =
        json!({"size": [1, 2000], "frames": 2, "sheets": sheets, "sprites": vec![json!({"sheet": "glass"}); 2100]});
    let mut scene = Project::with_scene(&scene).scene();
    scene.settings.buffer_rows = 1.try_into().ok();
    assert_eq!(record(&scene)[1].present, (0..2000).map(|y| Rect::from_xywh(0, y, 1, 1)).collect::<Vec<_>>());
}
