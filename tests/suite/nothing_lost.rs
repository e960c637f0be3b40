//! What a render may overwrite or delete, however it ends.

use crate::support::Project;
use serde_json::json;

fn blank(frames: u32) -> String {
    json!({"size": [2, 1], "frames": frames}).to_string()
}

#[test]
fn only_listed_frames_that_the_scene_has_lost_are_deleted() {
    let project = Project::new();
    project.write("long.json", blank(4)).write("short.json", blank(2)).run("long.json --out out").exits(0);
    project.write("out/notes.txt", "mine").write("out/frame_0099.png", "mine");
    project.run("short.json --out out --frames 1..2").exits(0);
    assert_eq!(
        project.names("out"),
        ["frame_0000.png", "frame_0001.png", "frame_0099.png", "notes.txt", "report.json"]
    );
}

#[test]
fn a_report_cannot_lead_to_other_files() {
    let project = Project::new();
    let listed = ["../frame_0005.png", project.path("frame_0005.png").to_str().unwrap(), "notes.txt", "frame_0007.png"]
        .map(|file| json!({"file": file}));
    project.write("scene.json", blank(1)).write("out/report.json", json!({"frames": listed}).to_string());
    project.write("frame_0005.png", "mine").write("out/notes.txt", "mine").write("out/frame_0007.png", "old");
    project.run("scene.json --out out").exits(0);
    assert_eq!(
        project.names("."),
        ["frame_0005.png", "out", "out/frame_0000.png", "out/notes.txt", "out/report.json", "scene.json"]
    );
}

#[test]
fn no_run_overwrites_its_own_inputs() {
    let project =
        Project::with_scene(&json!({"size": [2, 1], "frames": 2, "sheets": {"a": {"image": "art/frame_0001.png"}}}));
    project.draw("art/frame_0001.png", "RG").write("report.json", blank(1)).write("panel.json", "{}");
    let before = project.files(".");
    for words in [
        "scene.json --out art",
        "scene.json --out new/../art/.",
        "report.json --out .",
        "scene.json --apng art/frame_0001.png",
        "scene.json --out out --metrics ./scene.json",
        "scene.json --out out --display panel.json --html panel.json",
        "scene.json --out out --apng out/frame_0000.png",
        "scene.json --metrics out/report.json --out out",
        "check scene.json --golden golden --junit scene.json",
        "check scene.json --golden golden --html golden/scene/golden.json",
    ] {
        project.run(words).exits(2).says("would be overwritten");
        assert!(project.files(".") == before, "{words}");
    }
}

#[test]
fn a_stale_frame_that_is_now_an_input_stays() {
    let project =
        Project::with_scene(&json!({"size": [2, 1], "frames": 1, "sheets": {"a": {"image": "out/frame_0002.png"}}}));
    project.write("long.json", blank(3)).run("long.json --out out").exits(0);
    project.run("scene.json --out out").exits(0);
    assert_eq!(project.names("out"), ["frame_0000.png", "frame_0002.png", "report.json"]);
}

#[test]
fn bad_input_leaves_an_earlier_run_as_it_was() {
    let project = Project::new();
    project.write("scene.json", blank(2)).run("scene.json --out out").exits(0);
    let before = project.files("out");
    project.run("scene.json --out out --frames 1..3").exits(2).says("0..2");
    project.write("scene.json", "{").run("scene.json --out out").exits(2);
    assert!(project.files("out") == before);
}

#[test]
fn a_failed_write_stops_the_run_and_leaves_no_report() {
    let project = Project::new();
    project.write("scene.json", blank(500)).write("out/frame_0003.png/in the way", "");
    project.run("scene.json --out out").exits(3).says("frame_0003.png");
    assert!(project.names("out").iter().all(|name| name.starts_with("frame_")));
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::{
        os::unix::fs::symlink,
        process::{Child, Command, Stdio},
    };

    fn started(project: &Project) -> Child {
        project.write("scene.json", json!({"size": [640, 480], "frames": 1_000_000}).to_string());
        let child = project.command("scene.json --out out").stderr(Stdio::null()).spawn().unwrap();
        while !project.path("out/frame_000020.png").exists() {
            std::thread::yield_now();
        }
        child
    }

    #[test]
    fn a_killed_run_leaves_whole_frames_and_no_report() {
        for (signal, status) in [("-INT", Some(130)), ("-KILL", None)] {
            let project = Project::new();
            let mut child = started(&project);
            Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
            assert_eq!(child.wait().unwrap().code(), status);
            let files = project.files("out");
            let mut frames = files.iter().filter(|(name, _)| !name.starts_with('.'));
            assert!(frames.all(|(name, bytes)| name.starts_with("frame_") && *bytes == files["frame_000020.png"]));
        }
    }

    #[test]
    fn a_link_under_a_frames_name_is_replaced_not_followed() {
        let project = Project::new();
        project.write("scene.json", blank(1)).write("precious", "mine").write("out/.keep", "");
        ["frame_0000.png", "report.json"]
            .iter()
            .for_each(|name| symlink("../precious", project.path("out").join(name)).unwrap());
        project.run("scene.json --out out").exits(0);
        assert_eq!(project.files(".")["precious"], b"mine");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_disk_is_reported() {
        let project = Project::new();
        project.write("scene.json", blank(100_000)).run("scene.json --apng /dev/full").exits(3).says("No space left");
    }
}
