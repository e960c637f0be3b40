//! `ronin-render check --shots`, the recorder, and the assertions for Rust tests.

use crate::support::{Outcome, Project, drawing, letters};
use ronin_render::{
    capture::Recorder,
    geometry::{Rect, Size},
};
use serde_json::{Value, json};
use std::{env, fs, panic, process::Command};

fn check(project: &Project, flags: &str) -> Outcome {
    project.run(&format!("check --shots shots --golden g {flags}"))
}

fn failures(project: &Project) -> Value {
    check(project, "--json").exits(1).json()["scenes"][0]["failures"].clone()
}

fn screens() -> Project {
    let project = Project::new();
    project.draw("shots/title.png", "RG/B ").draw("shots/menus/main.bmp", "RRR").write("shots/notes.txt", "");
    check(&project, "").exits(1).says("missing golden");
    check(&project, "--update").exits(0);
    project
}

#[test]
fn new_missing_resized_and_changed_pictures_fail_until_accepted() {
    type Change = fn(&Project);
    let changes: [(&str, Change); 5] = [
        ("shots/menus/more.png is new", |project| _ = project.draw("shots/menus/more.png", "R")),
        ("shots/title.png is missing", |project| fs::remove_file(project.path("shots/title.png")).unwrap()),
        ("menus/main.bmp: the picture is 2x1, but the golden is 3x1", |project| {
            _ = project.draw("shots/menus/main.bmp", "RR")
        }),
        ("title.png: 1 pixel differs in [0, 0, 1, 1]", |project| _ = project.draw("shots/title.png", "GG/B ")),
        ("title.png: 1 pixel differs in [1, 1, 1, 1]", |project| _ = project.draw("shots/title.png", "RG/B.")),
    ];
    for (complaint, change) in changes {
        let project = screens();
        assert_eq!(project.names("g/shots"), ["golden.json", "menus", "menus/main.bmp.png", "title.png"]);
        check(&project, "").exits(0).says("ok   shots: 2 pictures");
        change(&project);
        check(&project, "").exits(1).says(complaint);
        check(&project, "--update").exits(0);
        check(&project, "").exits(0);
        assert_eq!(project.names("g/shots").len(), project.names("shots").len(), "{complaint}");
    }
}

#[test]
fn shots_are_compared_by_their_pixels_with_tolerances_and_diffs() {
    let project = screens();
    let mut resaved = fs::read(project.path("shots/title.png")).unwrap();
    resaved.push(0);
    project.write("shots/title.png", resaved);
    check(&project, "").exits(0);

    project.draw("shots/title.png", "RG/G ");
    check(&project, "--tolerate-pixels 1").exits(0);
    check(&project, "--diffs shots/diffs --html page.html").exits(1);
    let saved = |kind| image::open(project.path(&format!("shots/diffs/shots/title.{kind}.png"))).unwrap().into_rgba8();
    assert_eq!([saved("expected"), saved("actual")], [drawing("RG/B "), drawing("RG/G ")]);
    project.write("shots/capture.json", r#"{"ignore": [[0, 1, 1, 9]]}"#);
    check(&project, "").exits(0);
    check(&project, "--update").exits(0);
    project.write("shots/capture.json", "{}");
    check(&project, "").exits(1);
}

#[test]
fn a_spoiled_golden_fails_though_the_shot_is_as_it_was() {
    for project in [screens(), run(&[[1, 0, 1, 1]])] {
        check(&project, "--update").exits(0);
        let golden = project.names("g/shots").into_iter().rfind(|name| name.ends_with(".png")).unwrap();
        project.draw(&format!("g/shots/{golden}"), "W");
        check(&project, "").exits(1).says("the golden is 1x1");
    }
}

#[test]
fn checks_of_shots_that_could_not_fail_are_refused() {
    let project = screens();
    project.run("check --shots shots --golden .").exits(2).says("where its own goldens would be");
    let before = project.files("g");
    project.write("shots/title.png", "cut short").draw("shots/menus/main.bmp", "GGG");
    check(&project, "").exits(2).says("title.png").says("3 pixels differ");
    check(&project, "--update").exits(2);
    fs::remove_dir_all(project.path("shots")).unwrap();
    project.write("shots/notes.txt", "");
    check(&project, "--update").exits(2).says("holds no PNG");
    assert!(project.files("g") == before);
}

/// Records a lamp that lights on frame 1, for which `sent` is sent, and then stays lit.
fn record(project: &Project, sent: &[[i32; 4]]) {
    let view = Size::new(4, 1);
    let mut recorder = Recorder::create(project.path("shots"), view).unwrap();
    let rgb = |rows| image::DynamicImage::from(drawing(rows)).into_rgb8();
    recorder.labelled_frame(&rgb("B..."), [(view.rect(), "screen"), (Rect::from_xywh(1, 0, 1, 1), "lamp")]).unwrap();
    recorder
        .labelled_frame(&rgb("BR.."), sent.iter().map(|&[x, y, w, h]| (Rect::from_xywh(x, y, w, h), "lamp")))
        .unwrap();
    recorder.frame(&rgb("BR.."), []).unwrap();
    recorder.finish().unwrap();
}

fn run(sent: &[[i32; 4]]) -> Project {
    let project = Project::new();
    record(&project, sent);
    check(&project, "--update").exits(0);
    check(&project, "").exits(0).says("3 pictures");
    project
}

#[test]
fn a_rise_in_cost_a_missed_pixel_and_a_broken_budget_name_the_label() {
    let project = run(&[[1, 0, 1, 1]]);
    assert_eq!(letters(&project.picture("g/shots/frame_0001.png")), "BR..");
    record(&project, &[[1, 0, 3, 1]]);
    let rise = json!({"kind": "count_rose", "frame": 1, "picture": "frame_0001.png", "count": "cost", "expected": 129, "actual": 131, "sprites": ["lamp"]});
    assert_eq!(failures(&project), json!([rise]));
    check(&project, "--pixels-only").exits(0);
    record(&project, &[[1, 0, 1, 1]; 2]);
    assert_eq!(failures(&project)[0]["sprites"], json!(["lamp"]));

    record(&project, &[]);
    let missed = json!({"kind": "missed", "frame": 1, "picture": "frame_0001.png", "pixels": 1, "box": [1, 0, 1, 1], "sprites": ["lamp", "screen"]});
    assert_eq!(failures(&project), json!([missed]));
    check(&project, "--update").exits(1);
    check(&project, "").exits(1);

    let project = run(&[[1, 0, 3, 1]]);
    project.write("shots/capture.json", r#"{"budget": {"frame": {"screen": 2}}}"#);
    check(&project, "").exits(1).says(r#"frame 1 has 3; most pixels drawn: "lamp" (3)"#);
    project.write("shots/capture.json", "{}");
    check(&project, "--display spi-lcd").exits(1).says("rect_cost is 200, not 128");
}

#[test]
fn a_run_that_loses_its_rects_or_a_picture_fails() {
    for lost in ["shots/rects.jsonl", "shots/frame_0001.png"] {
        let project = run(&[[1, 0, 1, 1]]);
        fs::remove_file(project.path(lost)).unwrap();
        assert_eq!(failures(&project), json!([{"kind": "gone", "file": lost}]));
    }
}

#[test]
fn a_run_stores_the_frames_that_are_kept_and_guards_the_rest() {
    let project = run(&[[1, 0, 2, 1]]);
    check(&project, "--update --keep 0").exits(0);
    check(&project, "--update").exits(0);
    assert_eq!(project.names("g/shots"), ["frame_0000.png", "golden.json"]);
    project.draw("shots/frame_0001.png", "BG..").draw("shots/frame_0002.png", "BG..");
    check(&project, "").exits(1).says("frames 1 to 2: pixels changed");
}

#[test]
fn a_run_that_was_only_tolerated_fails_an_exact_check() {
    let project = run(&[[1, 0, 1, 1]]);
    project.draw("shots/frame_0001.png", "BG..").draw("shots/frame_0002.png", "BG..");
    check(&project, "--update --tolerate-pixels 1").exits(0);
    check(&project, "--tolerate-pixels 1").exits(0);
    assert!(!check(&project, "").exits(1).says("--tolerate-pixels 1").stdout.contains("--tolerate-levels"));
    check(&project, "--update").exits(0);
    assert!(project.json("g/shots/golden.json")["runs"][0]["passed"].is_string());
}

#[test]
fn an_animated_shot_is_refused() {
    let gif = |rows: &[&str]| {
        let mut file = Vec::new();
        let frames = rows.iter().map(|row| image::Frame::new(drawing(row)));
        image::codecs::gif::GifEncoder::new(&mut file).encode_frames(frames).unwrap();
        file
    };
    let project = Project::with_scene(&json!({"size": [1, 1], "frames": 2}));
    project.write("shots/still.gif", gif(&["R"])).draw("shots/still.webp", "R");
    check(&project, "--update").exits(0);
    project.write("shots/a.gif", gif(&["R", "G"])).write("shots/a.webp", b"RIFF\x14\0\0\0WEBPANMF\0\0\0\0ANMF\0\0\0\0");
    project.run("scene.json --apng shots/a.png").exits(0);
    let outcome = check(&project, "--update").exits(2);
    outcome.says("a.gif: is an animation").says("a.png: is an animation").says("a.webp: is an animation");
    project.draw("run/frame_0.png", "R").write("run/frame_1.gif", gif(&["R", "G"]));
    project.write("run/rects.jsonl", "{\"frame\": 0, \"rects\": []}\n{\"frame\": 1, \"rects\": []}\n");
    for command in ["audit", "compare"] {
        project.run(&format!("{command} run")).exits(2).says("frame_1.gif: is an animation");
    }
}

/// A run in `folder` whose frames have these numbers, and each send one pixel.
fn numbered_run(project: &Project, folder: &str, numbers: &[u32]) {
    let line = |number| {
        project.draw(&format!("{folder}/f{number}.png"), "R.");
        format!("{}\n", json!({"frame": number, "rects": [[0, 0, 1, 1]]}))
    };
    project.write(&format!("{folder}/rects.jsonl"), numbers.iter().map(line).collect::<String>());
}

#[test]
fn frames_are_kept_by_their_own_numbers_and_for_each_run() {
    let project = Project::new();
    numbered_run(&project, "shots/a", &[0, 10, 20, 30]);
    check(&project, "--update --keep 10,20").exits(0);
    check(&project, "--update --keep 1,500").exits(2).says("numbered from 0 to 30");
    numbered_run(&project, "shots/b", &[0, 1]);
    check(&project, "--update").exits(0);
    assert_eq!(project.names("g/shots"), ["a", "a/f10.png", "a/f20.png", "b", "b/f0.png", "b/f1.png", "golden.json"]);
}

#[test]
fn a_budget_holds_the_runs_below_it_and_must_hold_one() {
    let project = Project::new();
    let budget = |screen: u32| json!({"budget": {"total": {"screen": screen}}}).to_string();
    numbered_run(&project, "shots/run", &[0, 1, 2]);
    check(project.write("shots/capture.json", budget(9)), "--update").exits(0);
    check(project.write("shots/capture.json", budget(1)), "").exits(1).says("screen");
    check(project.write("shots/run/capture.json", "{}"), "").exits(1).says("screen");
    check(project.write("shots/run/capture.json", budget(9)), "").exits(2).says("applies to no run");
    check(screens().write("shots/capture.json", budget(1)), "").exits(2).says("applies to no run");
}

#[test]
fn shots_are_checked_beside_scenes_and_each_other() {
    let project = screens();
    project.draw("more/shots/title.png", "W").write("shots.json", r#"{"size": [1, 1], "frames": 1}"#);
    let all = "check shots.json --shots shots --shots more/shots --golden g";
    project.run(&format!("{all} --update")).exits(0);
    project.run(all).exits(0).says("3 passed");
    project.draw("more/shots/title.png", "R").run(all).exits(1).says("FAIL more/shots").says("2 passed");
}

#[test]
fn a_recorder_replaces_its_own_frames_and_no_others() {
    let project = run(&[[1, 0, 1, 1]]);
    let view = Size::new(1, 1);
    let mut recorder = Recorder::create(project.path("shots"), view).unwrap();
    assert!(recorder.frame(&[0; 4], []).unwrap_err().to_string().contains("has 3 bytes of RGB, not 4"));
    recorder.frame(&[0; 3], []).unwrap();
    recorder.finish().unwrap();
    assert_eq!(project.names("shots"), ["frame_0000.png", "rects.jsonl"]);
    project.draw("shots/frame_0005.png", "R");
    assert!(Recorder::create(project.path("shots"), view).is_err());
    assert_eq!(project.names("shots").len(), 3);
}

#[cfg(feature = "embedded-graphics")]
#[test]
fn an_embedded_display_is_recorded_as_it_is_drawn() {
    use embedded_graphics::{mock_display::MockDisplay, pixelcolor::Rgb565, prelude::*, primitives::Rectangle};
    let project = Project::new();
    let mut display = MockDisplay::<Rgb565>::new();
    display.set_allow_out_of_bounds_drawing(true);
    let mut target = ronin_render::capture::RecordingTarget::new(display, project.path("shots")).unwrap();
    let area = |x, y, width| Rectangle::new(Point::new(x, y), Size::new(width, 1));
    target.label("bar").fill_solid(&area(-1, 0, 3), Rgb565::RED).unwrap();
    target.label("icon").fill_contiguous(&area(2, 0, 2), [Rgb565::GREEN, Rgb565::BLUE]).unwrap();
    target.end_frame().unwrap();
    target.draw_iter([0, 1, 3].map(|x| Pixel(Point::new(x, 1), Rgb565::WHITE))).unwrap();
    target.end_frame().unwrap();
    target.finish().unwrap().assert_pattern(&["RRGB", "WW W"]);

    let corner = image::imageops::crop_imm(&project.picture("shots/frame_0001.png"), 0, 0, 4, 2).to_image();
    assert_eq!(letters(&corner), "RRGB/WW.W");
    assert_eq!(
        fs::read_to_string(project.path("shots/rects.jsonl")).unwrap(),
        "{\"frame\":0,\"rects\":[[0,0,2,1],[2,0,2,1]],\"who\":[\"bar\",\"icon\"]}\n{\"frame\":1,\"rects\":[[0,1,2,1],[3,1,1,1]]}\n"
    );
}

fn panic_of(assertion: impl FnOnce() + panic::UnwindSafe) -> String {
    *panic::catch_unwind(assertion).unwrap_err().downcast().unwrap()
}

#[test]
fn any_picture_is_held_to_a_named_golden() {
    let project = Project::new();
    let golden = project.draw("g/title.png", "W.").path("g/title.png");
    let grey = image::ImageBuffer::<image::Luma<u16>, _>::from_raw(2, 1, vec![u16::MAX, 0]).unwrap();
    assert!(
        panic_of(|| ronin_render::assert_picture(&drawing("WR"), &golden)).contains("1 pixel differs in [1, 0, 1, 1]")
    );
    assert_eq!(letters(&project.picture("g/title.actual.png")), "WR");
    ronin_render::assert_picture(&grey, &golden);
    assert_eq!(project.names("g"), ["title.png"]);
    assert!(panic_of(|| ronin_render::assert_picture(&grey, project.path("g/new.png"))).contains("RONIN_UPDATE=1"));
}

/// The variable would reach every test in this process, so this one starts itself again with it.
#[test]
fn the_assertions_update_when_the_environment_says_so() {
    const IN_CHILD: &str = "RONIN_TEST_IS_CHILD";
    if env::var_os(IN_CHILD).is_some() {
        ronin_render::assert_goldens("scene.json", "g");
        ronin_render::assert_shots("shots", "g");
        return ronin_render::assert_picture(&drawing("R "), "g/one.png");
    }
    let project = Project::with_scene(&json!({"size": [1, 1], "frames": 1}));
    project.draw("shots/a.png", "R");
    let passes = |update: &str| {
        let mut child = Command::new(env::current_exe().unwrap());
        child
            .arg("the_assertions_update_when")
            .current_dir(project.path(""))
            .env(IN_CHILD, "1")
            .env("RONIN_UPDATE", update);
        child.output().unwrap().status.success()
    };
    assert_eq!(["0", "1", ""].map(passes), [false, true, true]);
    assert_eq!(image::open(project.path("g/one.png")).unwrap().into_rgba8(), drawing("R "));
}
