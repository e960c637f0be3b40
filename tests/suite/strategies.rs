//! The rects of each strategy, displays, and `compare`.

use crate::support::{Project, example_word, letters, record};
use ronin_render::{
    engine::{
        Buffering, Settings, Strategy,
        strategy::{self, Change},
    },
    geometry::Rect,
};
use serde_json::{Value, json};
use std::sync::Arc;

/// A square that moves once, one that appears far away, and one that never does anything.
fn squares() -> Project {
    Project::with_scene(&json!({
        "size": [100, 40], "frames": 4,
        "sheets": {"square": {"color": "#f00", "size": [4, 4]}},
        "sprites": [
            {"id": "mover", "sheet": "square", "x": [1, 3], "y": [1, 3]},
            {"id": "late", "sheet": "square", "x": 70, "y": 30, "from": 1},
            {"id": "still", "sheet": "square", "x": 5, "y": 0},
        ],
    }))
}

fn entry(flags: &str, frame: usize) -> Value {
    let project = squares();
    project.run(&format!("scene.json --out out {flags}")).exits(0);
    project.json("out/report.json")["frames"][frame].take()
}

#[test]
fn each_rule_presents_its_own_rects() {
    let present = |strategy| entry(&format!("--strategy {strategy} --rect-cost 8"), 1)["present"].take();
    assert_eq!(present("full"), json!([[0, 0, 100, 40]]));
    assert_eq!(present("bbox"), json!([[1, 1, 73, 33]]));
    assert_eq!(present("region"), json!([[1, 1, 4, 2], [1, 3, 6, 2], [3, 5, 4, 2], [70, 30, 4, 4]]));
    assert_eq!(present("grid"), json!([[0, 0, 32, 32], [64, 0, 32, 32], [64, 32, 32, 8]]));
    assert_eq!(present("merge"), json!([[1, 1, 6, 6], [70, 30, 4, 4]]));
    assert_eq!(present("optimal"), json!([[1, 1, 6, 6], [70, 30, 4, 4]]));
}

#[test]
fn neighbours_are_redrawn_clipped() {
    assert_eq!(entry("--strategy merge", 1)["draw"][1], json!({"sprite": "still", "rect": [5, 1, 2, 3]}));
}

#[test]
fn a_scene_at_rest_blits_nothing() {
    for strategy in ["bbox", "region", "grid", "merge", "optimal"] {
        for buffer in ["single", "double", "triple"] {
            assert_eq!(entry(&format!("--strategy {strategy} --buffer {buffer}"), 3)["pixels"]["blitted"], 0);
        }
    }
}

#[test]
fn a_display_aligns_rects_and_estimates_time() {
    assert_eq!(entry("--strategy merge --display epaper", 1)["present"], json!([[0, 1, 8, 6], [64, 30, 16, 4]]));
    assert_eq!(entry("--strategy merge --display memory-lcd", 1)["present"], json!([[0, 1, 100, 6], [0, 30, 100, 4]]));

    let project = squares();
    project.write("panel.json", r#"{"rect_cost": 24, "bits_per_pixel": 16, "bus_hz": 8e5}"#);
    project.run("scene.json --out out --strategy merge --display panel.json").exits(0);
    let report = project.json("out/report.json");
    // 52 pixels and two rects are 100 pixels' worth, or 1,600 bits.
    assert_eq!([&report["frames"][1]["bytes"], &report["frames"][1]["estimated_ms"]], [&json!(104), &json!(2.0)]);
    assert_eq!(report["updates"]["estimated_ms"], 2.0);
}

#[test]
fn a_missing_erase_leaves_a_ghost_in_the_png() {
    struct Careless;

    impl Strategy for Careless {
        fn name(&self) -> &str {
            "careless"
        }

        fn damage(&self, change: &Change) -> Vec<Rect> {
            strategy::Ronin.damage(change)
        }

        fn erase_under_all(&self, _change: &Change) -> Option<Vec<Rect>> {
            Some(Vec::new())
        }
    }

    let dot = json!({"dot": {"color": "#f00", "size": [1, 1]}});
    let project = Project::with_scene(
        &json!({"size": [3, 1], "frames": 2, "sheets": dot, "sprites": [{"sheet": "dot", "x": [0, 2]}]}),
    );
    let mut scene = project.scene();
    for buffering in [Buffering::Single, Buffering::Double] {
        scene.settings = Settings { buffering, strategy: Arc::new(Careless), ..Settings::default() };
        assert_eq!(letters(&record(&scene)[1].picture), "R.R");
    }
}

#[test]
fn compare_gives_the_totals_of_each_report() {
    let (project, scene) = (Project::new(), format!("{} --buffer triple --display spi-lcd", example_word("watch")));
    let comparison = project.run(&format!("compare {scene} --json")).exits(0).json();
    insta::assert_snapshot!(project.run(&format!("compare {scene}")).exits(0).stdout);
    assert_eq!((project.names("."), comparison["strategies"].as_array().unwrap().len()), (vec![], 7));
    for standing in comparison["strategies"].as_array().unwrap() {
        project.run(&format!("{scene} --out out --strategy {}", standing["strategy"])).exits(0);
        assert_eq!(project.json("out/report.json")["totals"], standing["totals"]);
    }
}

#[test]
fn a_wasteful_render_points_to_compare() {
    let project = squares();
    std::fs::rename(project.path("scene.json"), project.path("it's $mine.json")).unwrap();
    let stderr = project.run(r#""it's \$mine.json" --out out"#).exits(0).stderr;
    let suggested = shlex::split(stderr.lines().last().unwrap().split_once(": ").unwrap().1).unwrap();
    assert_eq!(suggested, ["ronin-render", "compare", "it's $mine.json"]);
    assert!(!project.run(r#""it's \$mine.json" --out out --strategy optimal"#).stderr.contains("compare"));
}
