//! `compare` on captures, time on a bus, and budgets on it.

use crate::support::Project;
use image::{Rgb, RgbImage};
use serde_json::{Value, json};
use std::{fs, path::PathBuf};

/// A byte for each pixel, and a pixel in each tenth of a millisecond.
const SLOW_BUS: &str = r#"{"rect_cost": 10, "bits_per_pixel": 8, "bus_hz": 80000}"#;

/// What LVGL would record with a buffer of 4 rows, in a view of 20x12. A dial's one pixel changes on frames 1 and 3,
/// and a label is set without need on frames 1 and 2.
fn dashboard() -> Project {
    let project = Project::new();
    let dial = [[0, 0, 4, 4], [1, 1, 4, 4]];
    let label = [10, 0, 10, 12];
    let strips = [[10, 0, 10, 8], [10, 8, 10, 4]];
    let asked = [
        json!({"frame": 1, "rects": [dial[0], label, dial[1]], "who": ["dial", "label", "dial"]}),
        json!({"frame": 2, "rects": [label], "who": ["label"]}),
        json!({"frame": 3, "rects": [dial[0]], "who": ["dial"]}),
    ];
    let sent = [
        json!({"frame": 0, "rects": [[0, 0, 20, 4], [0, 4, 20, 4], [0, 8, 20, 4]]}),
        json!({"frame": 1, "rects": [[0, 0, 5, 5], strips[0], strips[1]]}),
        json!({"frame": 2, "rects": strips}),
        json!({"frame": 3, "rects": [dial[0]]}),
    ];
    let lines = |entries: &[Value]| entries.iter().map(|entry| format!("{entry}\n")).collect::<String>();
    project.write("shots/invalidated.jsonl", lines(&asked)).write("shots/rects.jsonl", lines(&sent));
    project.write("shots/capture.json", format!(r#"{{"fps": 60, "display": {SLOW_BUS}}}"#));
    for (frame, level) in [0, 1, 1, 2].into_iter().enumerate() {
        let mut picture = RgbImage::new(20, 12);
        picture[(2, 2)] = Rgb([level; 3]);
        picture.save(project.path(&format!("shots/{frame}.png"))).unwrap();
    }
    project
}

fn rows<'a>(comparison: &'a Value, strategy: &str) -> Vec<&'a Value> {
    comparison["strategies"].as_array().unwrap().iter().filter(|row| row["strategy"] == strategy).collect()
}

/// Of each of a strategy's rows, the rects and the pixels after the first frame.
fn sent(comparison: &Value, strategy: &str) -> Value {
    rows(comparison, strategy).iter().map(|row| json!([row["updates"]["rects"], row["updates"]["screen"]])).collect()
}

#[test]
fn a_capture_is_replayed_under_each_rule_with_the_buffer_that_it_had() {
    let project = dashboard();
    let comparison = project.run("compare shots --json").exits(0).json();
    assert_eq!(comparison["reproduced_by"], json!({"strategy": "lvgl", "buffer_rows": 4}));
    assert_eq!(sent(&comparison, "recorded"), json!([[6, 281]]));
    assert_eq!(rows(&comparison, "lvgl")[0]["totals"], rows(&comparison, "recorded")[0]["totals"]);
    assert_eq!(sent(&comparison, "ronin"), json!([[7, 288]]));
    assert_eq!(sent(&comparison, "full"), json!([[9, 720]]));
    assert_eq!(sent(&comparison, "trim"), json!([[2, 2]]));
    assert_eq!(sent(&comparison, "optimal"), json!([[2, 2]]));
    insta::assert_snapshot!(project.run("compare shots").exits(0).stdout);
}

#[test]
fn a_capture_and_a_scene_have_the_same_rows_and_keys() {
    let project = dashboard();
    project.write("scene.json", format!(r#"{{"size": [8, 8], "frames": 2, "engine": {{"display": {SLOW_BUS}}}}}"#));
    let shape = |input: &str| {
        let comparison = project.run(&format!("compare {input} --json --buffer-rows 2")).exits(0).json();
        let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
        let rows = comparison["strategies"].as_array().unwrap().iter().filter(|row| row["strategy"] != "recorded");
        rows.map(|row| (row["strategy"].clone(), keys(row), keys(&row["updates"]))).collect::<Vec<_>>()
    };
    assert_eq!(shape("shots"), shape("scene.json"));
}

#[test]
fn each_size_of_buffer_gets_a_row() {
    let project = dashboard();
    let comparison = project.run("compare shots --json --buffer-rows 1,12,1").exits(0).json();
    assert_eq!(sent(&comparison, "lvgl"), json!([[15, 281], [4, 281]]));
    assert_eq!(rows(&comparison, "lvgl")[1]["buffer_rows"], 12);
    assert!(comparison["advice"][0]["change"].as_str().unwrap().ends_with("screen, and use a buffer of 1 row"));

    project.write("scene.json", r#"{"size": [8, 8], "frames": 2, "engine": {"strategy": "full"}}"#);
    let comparison = project.run("compare scene.json --json --buffer-rows 2,4").exits(0).json();
    assert_eq!(sent(&comparison, "full"), json!([[4, 64], [2, 64]]));
    let advice = &comparison["advice"][2];
    assert_eq!([&advice["change"], &advice["saves"]], [&json!("use --strategy full --buffer-rows 4"), &json!(256)]);
    project.run("scene.json --out out --buffer-rows 2,4").exits(2);
}

#[test]
fn advice_is_the_changes_that_save_most() {
    let comparison = dashboard().run("compare shots --json").exits(0).json();
    let advice = comparison["advice"].as_array().unwrap();
    // Of 341: all but two pixels and their rects; the label's 120 pixels and two strips, twice; one strip, twice.
    assert_eq!(advice.iter().map(|change| &change["saves"]).collect::<Vec<_>>(), [319, 280, 20]);
    for (change, words) in advice.iter().zip(["trim", "\"label\"", "8 rows"]) {
        assert!(change["change"].as_str().unwrap().contains(words), "{change}");
    }
}

#[test]
fn either_log_will_do_but_not_none() {
    let project = dashboard();
    let asked = project.path("shots/invalidated.jsonl");
    fs::rename(&asked, project.path("kept")).unwrap();
    let comparison = project.run("compare shots --json").exits(0).json();
    assert_eq!(sent(&comparison, "ronin"), sent(&comparison, "recorded"));
    assert_eq!(comparison.get("reproduced_by"), None);
    assert_eq!(comparison["advice"][1]["saves"], 280);

    fs::remove_file(project.path("shots/rects.jsonl")).unwrap();
    project.run("compare shots").exits(2).says("nothing to replay");

    fs::rename(project.path("kept"), &asked).unwrap();
    let comparison = project.run("compare shots --json").exits(0).json();
    assert_eq!([sent(&comparison, "recorded"), sent(&comparison, "lvgl")], [json!([]), json!([[4, 281]])]);
}

#[test]
fn what_cannot_apply_to_a_capture_is_refused() {
    let project = dashboard();
    for flag in ["--buffer single", "--strategy merge", "--deadline 5", "--frames 0..2"] {
        project.run(&format!("compare shots {flag}")).exits(2).says(flag.split(' ').next().unwrap());
    }
    RgbImage::new(5, 5).save(project.path("shots/2.png")).unwrap();
    project.run("compare shots").exits(2).says("2.png").says("5x5");
}

#[test]
fn audit_and_compare_time_the_frames_on_the_bus() {
    let project = dashboard();
    // The frames cost 175, 140 and 26, and 60 fps leaves each 16.7 ms.
    let timing = json!({
        "mean_ms": 11.367, "worst_ms": 17.5, "worst_frame": 1, "bus_fps": 87.977, "fps": 60.0, "late_frames": [1],
    });
    assert_eq!(rows(&project.run("compare shots --json").json(), "recorded")[0]["timing"], timing);
    let audit = project.run("audit shots --json").exits(0).json();
    assert_eq!([&audit["timing"], &audit["optimal_timing"]["worst_ms"]], [&timing, &json!(1.1)]);
    project.run("audit shots").says("11.37 ms a frame").says("1 frame late for 60 fps: 1");
    assert!(!project.run("audit shots --display remote").stdout.contains(" ms"));
}

#[test]
fn budgets_limit_bytes_and_milliseconds() {
    let project = dashboard();
    let audit = |budget: Value| {
        project.write("shots/capture.json", format!(r#"{{"display": {SLOW_BUS}, "budget": {budget}}}"#));
        project.run("audit shots")
    };
    audit(json!({"frame": {"bytes": 145, "estimated_ms": 17.5}, "total": {"estimated_ms": 61.1}})).exits(0);
    audit(json!({"frame": {"bytes": 144}})).exits(1).says("frame.bytes allows 144, but frame 1 has 145");
    audit(json!({"frame": {"estimated_ms": 17.4}})).exits(1).says("allows 17.4, but frame 1 has 17.5");
    audit(json!({"total": {"estimated_ms": 61}})).exits(1).says("the run has 61.1");

    let scene = json!({"size": [100, 100], "frames": 2, "budget": {"frame": {"estimated_ms": 4}}});
    project.write("scene.json", scene.to_string());
    project.run("scene.json --out out").exits(2).says("no bus_hz");
    project.run("scene.json --out out --strategy full --display spi-lcd").exits(1).says("frame 1 has 4.08");
}

fn real_capture(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("RONIN_CORPUS").expect("RONIN_CORPUS names the corpus")).join("captures").join(name)
}

fn run_on(command: &str, capture: &str, flags: &str) -> Value {
    let project = Project::new();
    let folder = real_capture(capture);
    let folder = shlex::try_quote(folder.to_str().unwrap()).unwrap();
    project.write("even.json", r#"{"align": [2, 2]}"#).run(&format!("{command} {folder} --json {flags}")).json()
}

#[test]
#[ignore = "needs RONIN_CORPUS"]
fn a_real_capture_predicts_its_reruns() {
    for (log, flags) in [
        ("rects.jsonl", ""),
        ("reruns/4-rows.jsonl", "--buffer-rows 4"),
        ("reruns/align-2x2.jsonl", "--display even.json"),
    ] {
        let text = fs::read_to_string(real_capture("lvgl-dashboard").join(log)).unwrap();
        let rects_of = |line| serde_json::from_str::<Value>(line).unwrap()["rects"].as_array().unwrap().clone();
        let rects: Vec<Value> = text.lines().flat_map(rects_of).collect();
        let pixels: u64 = rects.iter().map(|rect| rect[2].as_u64().unwrap() * rect[3].as_u64().unwrap()).sum();
        let comparison = run_on("compare", "lvgl-dashboard", flags);
        let totals = &rows(&comparison, "lvgl")[0]["totals"];
        assert_eq!([&totals["rects"], &totals["screen"]], [rects.len() as u64, pixels], "{log}");
    }
}

#[test]
#[ignore = "needs RONIN_CORPUS"]
fn on_real_frames_optimal_is_within_3_percent_of_its_plans_for_other_prices() {
    let prices = [50, 100, 200, 400, 800, 1600];
    for capture in ["lvgl-dashboard", "slint-dashboard"] {
        let audits = prices.map(|price| run_on("audit", capture, &format!("--rect-cost {price}")));
        for (neighbours, price) in audits.windows(3).zip(&prices[1..]) {
            for frame in 0..neighbours[0]["frames"].as_array().unwrap().len() {
                let cost = |audit: &Value| -> u64 {
                    let plan = audit["frames"][frame]["plan"].as_array().unwrap();
                    plan.iter().map(|rect| rect[2].as_u64().unwrap() * rect[3].as_u64().unwrap() + price).sum()
                };
                let best = neighbours.iter().map(cost).min().unwrap();
                assert!(cost(&neighbours[1]) * 100 <= best * 103, "{capture}, frame {frame}, at {price}");
            }
        }
    }
}
