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
    assert!(project.names("out").iter().all(|name| name.starts_with("frame_") || name == ".ronin-unfinished"));

    project.write("scene.json", blank(1)).run("scene.json --out out").exits(0);
    assert_eq!(project.names("out"), ["frame_0000.png", "frame_0003.png", "frame_0003.png/in the way", "report.json"]);
}

#[test]
fn frames_that_shards_left_standing_go_when_the_scene_shrinks() {
    let project = Project::new();
    project.write("scene.json", blank(8)).run("scene.json --out out --frames 0..7").exits(0);
    project.draw("out/frame_0007.png", "RG");
    for shard in ["2..3", "3..5"] {
        project.run(&format!("scene.json --out out --frames {shard}")).exits(0);
    }
    assert_eq!(project.names("out").len(), 8 + 1);
    project.write("scene.json", blank(2)).run("scene.json --out out").exits(0);
    assert_eq!(project.names("out"), ["frame_0000.png", "frame_0001.png", "frame_0007.png", "report.json"]);
}

#[test]
fn an_overlay_goes_with_its_frame_unless_it_is_not_ours() {
    let project = Project::new();
    project.write("scene.json", blank(4)).run("scene.json --out out --overlay").exits(0);
    project.write("scene.json", blank(3)).run("scene.json --out out --overlay").exits(0);
    assert_eq!(project.names("out/overlay"), ["frame_0000.png", "frame_0001.png", "frame_0002.png"]);
    project.run("scene.json --out out --frames 1..2").exits(0);
    assert_eq!(project.names("out/overlay"), ["frame_0000.png", "frame_0002.png"]);
    project.run("scene.json --out out").exits(0);
    assert!(!project.path("out/overlay").exists());

    project.draw("out/overlay/frame_0000.png", "RG").run("scene.json --out out").exits(0);
    assert_eq!(project.names("out/overlay"), ["frame_0000.png"]);
}

#[test]
fn an_audits_overlays_go_with_their_pictures() {
    let project = Project::new();
    project.draw("shots/0.png", "RG").draw("shots/1.png", "GG").draw("shots/2.png", "BG");
    project.draw("marked/logo.png", "RG").run("audit shots --overlay marked").exits(0);
    std::fs::remove_file(project.path("shots/2.png")).unwrap();
    project.run("audit shots --overlay marked").exits(0);
    assert_eq!(project.names("marked"), ["frame_0000.png", "frame_0001.png", "logo.png"]);
}

#[test]
fn a_forgotten_flag_value_overwrites_no_work() {
    let project = Project::new();
    let utf16: Vec<u8> = format!("\u{feff}{}", blank(1)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("scene.json", blank(1)).write("other.json", blank(1)).write("wide.json", utf16);
    project.write("slip", "// Level 1\n{size: [2, 1]").write("level.xml", "<?xml version='1.0'?>\n<map/>");
    project.draw("art.png", "RG").write("hero.aseprite", [0x80, 0, 0, 0, 0xe0, 0xa5]);
    let before = project.files(".");
    for victim in ["other.json", "wide.json", "slip", "level.xml", "art.png", "hero.aseprite"] {
        for flag in ["--html", "--apng", "--out out --metrics", "check --golden g --html", "check --golden g --junit"] {
            project.run(&format!("{flag} {victim} scene.json")).exits(2).says("would be overwritten");
            assert!(project.files(".") == before, "{flag} {victim}");
        }
    }
}

#[test]
fn every_output_replaces_what_an_earlier_run_left() {
    let project = Project::new();
    project.write("scene.json", blank(1)).write("page.html", "<html><map></map>").write("metrics.json", "");
    for _ in 0..2 {
        project.run("scene.json --html page.html --apng all.png --metrics metrics.json").exits(0);
        project.run("check scene.json --golden g --update --html check.html --junit check.xml").exits(0);
    }
}

#[test]
fn control_characters_reach_the_terminal_as_text() {
    let sheets = json!({"a": {"image": "\u{1b}[2J\nok \u{9b}.png"}});
    let project = Project::with_scene(&json!({"size": [1, 1], "frames": 1, "sheets": sheets}));
    for words in ["scene.json --out out", "'\u{1b}[2J\nok \u{9b}.json' --out out", "--frames '\u{1b}[2J\nok \u{9b}'"] {
        let said = project.run(words).exits(2).says(r"\u{1b}[2J\nok \u{9b}").stderr;
        assert!(!said.contains(['\u{1b}', '\u{9b}']) && !said.contains("\nok"), "{said}");
    }
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::{
        io::Read,
        os::unix::{ffi::OsStrExt, fs::symlink},
        process::{Child, Command, Stdio},
        time::{Duration, Instant},
    };

    /// Runs a line of shell in which `$0` is the program.
    fn shell(project: &Project, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line, env!("CARGO_BIN_EXE_ronin-render")]).current_dir(project.path("."));
        command
    }

    /// A long run that is under way.
    fn started(project: &Project, line: &str) -> Child {
        project.write("scene.json", json!({"size": [64, 48], "frames": 1_000_000}).to_string());
        let child = shell(project, line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        wait_for(project, "out/frame_000020.png");
        child
    }

    fn wait_for(project: &Project, file: &str) {
        let start = Instant::now();
        while !project.path(file).exists() {
            assert!(start.elapsed() < Duration::from_secs(60), "no {file}");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn signal(child: &Child, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap();
    }

    #[test]
    fn a_killed_run_leaves_whole_frames_and_the_next_tidies_up() {
        for (name, status) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
            let project = Project::new();
            let mut child = started(&project, "exec $0 scene.json --out out --apng out/all.png");
            signal(&child, name);
            assert_eq!(child.wait().unwrap().code(), status);
            let files = project.files("out");
            let mut frames = files.iter().filter(|(name, _)| !name.starts_with('.'));
            assert!(frames.all(|(name, bytes)| name.starts_with("frame_") && *bytes == files["frame_000020.png"]));
            assert_eq!(files.keys().any(|name| name.contains("partial")), name == "KILL");

            project.write("scene.json", blank(1)).run("scene.json --out out").exits(0);
            assert_eq!(project.names("out"), ["frame_0000.png", "report.json"]);
        }
    }

    #[test]
    fn a_run_that_is_stuck_on_a_pipe_tidies_up_too() {
        let project = Project::new();
        project.write("scene.json", json!({"size": [640, 480], "frames": 100}).to_string());
        let mut command = project.command("scene.json --raw --html page.html");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        signal(&child, "TERM");
        assert_eq!(child.wait().unwrap().code(), Some(143));
        assert_eq!(project.names("."), ["scene.json"]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_hangup_stops_a_run_unless_it_is_under_nohup() {
        for (start, status) in [("env --default-signal=HUP", 129), ("nohup", 143)] {
            let project = Project::new();
            let mut child = started(&project, &format!("exec {start} $0 scene.json --out out"));
            signal(&child, "HUP");
            signal(&child, "TERM");
            assert_eq!(child.wait().unwrap().code(), Some(status));
        }
    }

    #[test]
    fn a_second_run_into_a_busy_folder_is_refused() {
        let project = Project::new();
        let mut first = started(&project, "exec $0 scene.json --out out");
        let second = project.write("short.json", blank(1)).run("short.json --out ./out/");
        signal(&first, "TERM");
        first.wait().unwrap();
        second.exits(2).says("in use by another run");
        assert!(project.path("out/frame_000020.png").exists() && !project.path("out/frame_0000.png").exists());
    }

    #[test]
    fn a_redirected_log_keeps_its_lines() {
        let project = Project::new();
        project.write("scene.json", blank(1));
        for line in [
            "{ echo earlier; $0 scene.json -q --html /dev/stdout; echo later; } > log",
            "{ echo earlier >&2; $0 scene.json -q --html /dev/stderr; echo later >&2; } 2> log",
            "echo earlier > log; { $0 scene.json -q --html /dev/fd/3; echo later >&3; } 3>> log",
            "mkfifo pipe; echo earlier > log; cat pipe >> log & $0 scene.json -q --html pipe; wait; echo later >> log",
        ] {
            assert!(shell(&project, line).status().unwrap().success());
            let log = std::fs::read_to_string(project.path("log")).unwrap();
            assert!(log.starts_with("earlier\n<!doctype html>") && log.ends_with("</html>\nlater\n"), "{line}");
        }
    }

    #[test]
    fn two_outputs_never_share_a_stream() {
        let project = Project::new();
        project.write("scene.json", blank(1));
        for flags in ["--raw --apng /dev/stdout", "--raw --html /dev/fd/1", "--apng /dev/stdout --metrics /dev/fd/1"] {
            assert_eq!(project.run(&format!("scene.json {flags}")).exits(2).says("two outputs").stdout, "");
        }
        let joined = shell(&project, "$0 scene.json --raw --metrics /dev/stderr > log 2>&1").status().unwrap();
        assert_eq!(joined.code(), Some(2));
        project.run("scene.json --apng /dev/null --html /dev/null").exits(0);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_suggested_command_keeps_every_byte_of_a_path() {
        let project = Project::new();
        let line = r#"ronin-render() { "$0" "$@"; }; eval "$("$0" init $'caf\xe9\n\e[1m it\'s' | tail -n 1)""#;
        let mut bash = Command::new("bash");
        bash.args(["-c", line, env!("CARGO_BIN_EXE_ronin-render")]).current_dir(project.path("."));
        assert!(bash.output().unwrap().status.success());
        let folder = project.path(".").join(std::ffi::OsStr::from_bytes(b"caf\xe9\n\x1b[1m it's"));
        assert!(folder.join("frames/report.json").exists());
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
