//! `ronin-render audit`

use crate::support::{Project, example_word};
use serde_json::json;

/// Three frames whose natural order is not their alphabetical one.
fn shots() -> Project {
    let project = Project::new();
    project.draw("shots/2.png", "R.../....").draw("shots/9.png", ".R../....").draw("shots/10.PNG", ".R../...G");
    project.write("shots/notes.txt", "");
    project
}

#[test]
fn missed_and_wasted_pixels_are_counted() {
    let project = shots();
    project.write("rects.jsonl", "{\"frame\": 1, \"rects\": [[-5, -5, 7, 9], [1, 0, 1, 1]], \"fps\": 60}\n\n{\"frame\": 2, \"rects\": [[0, 0, 3, 2]]}");
    let audit = project.run("audit shots --rects rects.jsonl --json").exits(1).json();
    let totals = json!({"changed": 3, "optimal_cost": 259, "missed": 1, "wasted": 9, "screen": 11, "cost": 395});
    assert_eq!((&audit["totals"], &audit["frames"][1]["missed_box"]), (&totals, &json!([3, 1, 1, 1])));
    project
        .run("audit shots --rects rects.jsonl")
        .exits(1)
        .says("frame 2 (10.PNG): 1 pixel changed outside every rect, in [3, 1, 1, 1]");

    project.write(
        "rects.jsonl",
        "{\"frame\": 10, \"rects\": [[3, 1, 1, 1]]}\n{\"frame\": 9, \"rects\": [[0, 0, 2.0, 1]]}",
    );
    assert_eq!(project.run("audit shots --rects rects.jsonl --json").exits(0).json()["totals"]["wasted"], 0);
}

#[test]
fn without_rects_it_gives_the_floor_and_a_plan() {
    let audit = shots().run("audit shots --json").exits(0).json();
    assert_eq!(
        (&audit["totals"], &audit["frames"][0]["plan"]),
        (&json!({"changed": 3, "optimal_cost": 259}), &json!([[0, 0, 2, 1]]))
    );
}

#[test]
fn our_own_reports_pass_and_agree() {
    for buffer in ["single", "double"] {
        let project = Project::new();
        project
            .run(&format!(
                "{} --out out --frames 10..70 --buffer {buffer} --overlay --apng out/all_1.png",
                example_word("battle")
            ))
            .exits(0);
        let (audit, report) =
            (project.run("audit out --rects out/report.json --json").exits(0).json(), project.json("out/report.json"));
        assert_eq!(audit["frames"].as_array().unwrap().len(), 59);
        for (audited, entry) in
            audit["frames"].as_array().unwrap().iter().zip(&report["frames"].as_array().unwrap()[1..])
        {
            assert_eq!(
                [&audited["frame"], &audited["changed"], &audited["cost"]],
                [&entry["frame"], &entry["pixels"]["changed"], &entry["cost"]]
            );
        }
    }
}

#[test]
fn bad_input_is_named() {
    let project = shots();
    for (rects, complaint) in [
        ("{\"frame\": 1, \"rects\": []}\n{\"frame\": 2, \"rects\": [[0, 0, -1, 1]]}", "rects.jsonl:2:"),
        ("{\"frame\": 7, \"rects\": []}", "frame 7 is none"),
        (
            "{\"frame\": 1, \"rects\": []}\n{\"frame\": 2, \"rects\": []}\n{\"frame\": 1, \"rects\": []}",
            ":3:1: frame: frame 1 is here a second time",
        ),
        ("{\"frame\": 1, \"rects\": [], \"who\": [\"a\"]}", "0 rects, but 1 labels"),
        ("{\"frame\": 1}", "each line needs"),
        ("{\"frames\": [{\"frame\": 1}]}", "--report full"),
    ] {
        project.write("rects.jsonl", rects).run("audit shots --rects rects.jsonl").exits(2).says(complaint);
    }
    project.draw("shots/11.png", "R").run("audit shots").exits(2).says("11.png: is 1x1");
    project.run("audit .").exits(2).says("no PNG");
}

/// Two widgets that share a label are asked for on every frame. Only the one on the left ever changes.
fn two_labels() -> Project {
    let project = Project::new();
    let (mut sent, mut asked) = (String::new(), String::new());
    for (frame, picture) in ["R.....", "G.....", "G.....", "R....."].into_iter().enumerate() {
        project.draw(&format!("shots/frame_{}.png", frame + 1), picture);
        sent += &format!("{}\n", json!({"frame": frame + 1, "rects": [[0, 0, 2, 1], [3, 0, 3, 1]]}));
        let rects = json!([[0, 0, 2, 1], [3, 0, 3, 1], [4, 0, 1, 1]]);
        asked += &format!("{}\n", json!({"frame": frame + 1, "rects": rects, "who": ["label", "label", "label"]}));
    }
    project.write("shots/rects.jsonl", sent).write("shots/invalidated.jsonl", asked);
    project
}

#[test]
fn waste_is_ranked_by_label_and_place() {
    let project = two_labels();
    let audit = project.run("audit shots --json").exits(0).json();
    let place = |place, idle, pixels, wasted| json!({"label": "label", "place": place, "rects": 3, "idle_rects": idle, "pixels": pixels, "wasted": wasted});
    assert_eq!(audit["waste"], json!([place([3, 0, 3, 1], 3, 9, 9), place([0, 0, 2, 1], 1, 6, 4)]));
    assert_eq!([&audit["rects"], &audit["idle_rects"]], [6, 4]);
    project
        .run("audit shots")
        .exits(0)
        .says("4 rects changed nothing")
        .says("label at [3, 0, 3, 1] is redrawn without need");
}

#[test]
fn a_capture_states_its_display_and_budget() {
    let project = two_labels();
    project.write(
        "shots/capture.json",
        r#"{"display": {"rect_cost": 1, "align": [2, 1]}, "budget": {"frame": {"screen": 4}}}"#,
    );
    project
        .run("audit shots")
        .exits(1)
        .says("cost 24 for 15 pixels")
        .says("alignment, and priced as if grown to it: 4 rects, the first [3, 0, 3, 1] on frame 1")
        .says(r#"frame 2 has 5 (3 frames are over, from frame 2); most pixels drawn: "label" (5)"#);
    project.write("shots/capture.json", r#"{"budgt": {}}"#).run("audit shots").exits(2).says("did you mean \"budget\"");
}

#[test]
fn corners_that_were_given_for_sizes_are_pointed_out() {
    let project = shots();
    project
        .write("shots/rects.jsonl", r#"{"frame": 9, "rects": [[0, 0, 2, 1]]} {"frame": 10, "rects": [[3, 1, 4, 2]]}"#);
    project.run("audit shots").exits(0).says("1 rect, the first [3, 1, 4, 2] on frame 10").says("x1, y1, x2, y2");
    project
        .write("shots/rects.jsonl", r#"{"frame": 9, "rects": [[-1, 0, 3, 1]]} {"frame": 10, "rects": [[3, 1, 1, 1]]}"#);
    assert!(!project.run("audit shots").exits(0).says("Overhanging").stdout.contains("x1"));
}

#[test]
fn an_audit_writes_a_player_and_overlays_but_never_over_the_capture() {
    let project = two_labels();
    project.run("audit shots --html page.html --overlay").exits(0);
    assert_eq!(project.names("shots/overlay").len(), 4);
    assert_ne!(project.picture("shots/overlay/frame_0002.png"), project.picture("shots/frame_2.png"));
    let page = std::fs::read_to_string(project.path("page.html")).unwrap();
    assert!(page.matches(r#"class="frame""#).count() == 4 && page.contains(r#""label""#));

    project.draw("own/frame_0000.png", "R").run("audit own --overlay own").exits(2).says("is an input");
    project.run("audit shots --html shots/rects.jsonl").exits(2);
}

#[test]
fn overlays_and_frames_replace_no_other_capture_and_no_goldens() {
    let project = two_labels();
    project.draw("other/frame_0001.png", "B").write("scene.json", r#"{"size": [1, 1], "frames": 2}"#);
    project.run("check scene.json --golden g --update").exits(0);
    let before = project.files("");
    project.run("audit shots --overlay other").exits(2).says("other holds frame_0001.png");
    project.run("audit other --overlay shots").exits(2).says("shots holds rects.jsonl");
    project.run("audit shots --overlay g/scene").exits(2).says("holds a golden.json");
    project.run("scene.json --out g/scene").exits(2).says("holds a golden.json");
    assert!(project.files("") == before);
    for _ in 0..2 {
        project.run("audit shots --overlay marked").exits(0);
        project.run("scene.json --out out --overlay").exits(0);
        // As an earlier release left it, unsigned.
        project.draw("out/overlay/frame_0000.png", "R");
    }
}

#[test]
fn a_report_is_refused_for_enlarged_pictures() {
    let project = Project::with_scene(&json!({"size": [2, 1], "frames": 2}));
    project.run("scene.json --out out --scale 2").exits(0);
    project.run("audit out --rects out/report.json").exits(2).says("a view of 2x1, but the pictures are 4x2");
}

#[test]
fn two_pictures_with_the_number_of_one_frame_are_refused() {
    let project = two_labels();
    project.draw("shots/shot_1.png", "R.....");
    project.run("audit shots").exits(2).says("shot_1.png: this and frame_1.png could both be frame 1");
}

#[test]
fn a_frame_rate_out_of_range_is_told_the_range() {
    for fps in [0, 1001] {
        let project = shots();
        project.write("shots/capture.json", json!({"fps": fps}).to_string());
        project.write("scene.json", json!({"size": [1, 1], "frames": 1, "fps": fps}).to_string());
        for command in ["audit shots", "scene.json --out out"] {
            project.run(command).exits(2).says("a number from 0.001 to 1000");
        }
    }
}
