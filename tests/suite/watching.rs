//! `--watch`. `tests/browser` has an open page follow it.

use crate::support::{Project, letters};
use serde_json::json;
use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

/// The command, which is killed when this is dropped, and the lines that it prints.
struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(project: &Project, words: &str) -> Self {
        let mut child = project.command(words).stderr(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(child.stderr.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || said.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// Waits until it has said `text`, and is watching again.
    fn says(&self, text: &str) {
        for wanted in [text, "Watching"] {
            while !self.lines.recv_timeout(Duration::from_secs(60)).unwrap().contains(wanted) {}
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn scene(image: &str, frames: u32) -> String {
    json!({"size": [2, 1], "frames": frames, "sheets": {"a": {"image": image}}, "backdrop": {"sheet": "a"}}).to_string()
}

#[test]
fn it_follows_the_scene_and_its_art_through_broken_saves() {
    let project = Project::new();
    let shown = || letters(&project.picture("out/frame_0000.png"));
    project.draw("a.png", "RG").write("scene.json", "{");
    let watcher = Watcher::start(&project, "scene.json --out out --watch");
    watcher.says("error: scene.json:1");

    project.write("scene.json", scene("a.png", 1));
    watcher.says("Rendered 1 frame");
    assert_eq!(shown(), "RG");

    project.draw("a.png", "BW");
    watcher.says("Rendered 1 frame");
    assert_eq!(shown(), "BW");

    project.write("scene.json", scene("not yet.png", 2));
    watcher.says("not yet.png");
    assert_eq!(shown(), "BW");
    project.draw("not yet.png", "GG");
    watcher.says("Rendered 2 frames");
    assert_eq!(shown(), "GG");
}

#[test]
fn a_save_cuts_a_long_run_short() {
    let project = Project::new();
    project.draw("a.png", "RG").write("scene.json", scene("a.png", 1));
    let watcher = Watcher::start(&project, "scene.json --out out --watch");
    watcher.says("Rendered 1 frame");
    project.write("scene.json", scene("a.png", 10_000_000));
    while !project.path("out/frame_0000009.png").exists() {
        assert!(watcher.lines.recv_timeout(Duration::from_millis(5)).is_err());
    }
    project.write("scene.json", scene("a.png", 2));
    watcher.says("Rendered 2 frames");
    assert_eq!(project.names("out"), ["frame_0000.png", "frame_0001.png", "report.json"]);
}

#[test]
fn a_command_that_no_save_could_mend_is_refused() {
    let project = Project::new();
    project.run("scene.json --out out --watch").exits(2).says("cannot be read");
    project.draw("a.png", "RG").write("scene.json", scene("a.png", 1));
    project.run("scene.json --html a.png --watch").exits(2).says("would be overwritten");
    project.run("scene.json --raw --watch").exits(2);
}
