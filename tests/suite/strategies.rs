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
    assert_eq!(present("lvgl"), json!([[3, 3, 4, 4], [1, 1, 4, 4], [70, 30, 4, 4]]));
    assert_eq!(present("slint"), present("region"));
    assert_eq!(present("optimal"), json!([[1, 1, 6, 6], [70, 30, 4, 4]]));
}

/// What frame 1 presents when `rects` appear on it, in that order, in a view of 64x64.
fn presented_for(rects: &[[i32; 4]], flags: &str) -> Value {
    let sheets: Value =
        rects.iter().map(|[_, _, w, h]| (format!("{w}x{h}"), json!({"color": "#f00", "size": [w, h]}))).collect();
    let sprites: Value =
        rects.iter().map(|[x, y, w, h]| json!({"sheet": format!("{w}x{h}"), "x": x, "y": y, "from": 1})).collect();
    let project = Project::with_scene(&json!({"size": [64, 64], "frames": 2, "sheets": sheets, "sprites": sprites}));
    project.write("even.json", r#"{"align": [2, 2]}"#).run(&format!("scene.json --out out {flags}")).exits(0);
    project.json("out/report.json")["frames"][1]["present"].take()
}

#[test]
fn lvgl_joins_only_what_saves_pixels_and_gives_up_at_the_33rd_area() {
    let lvgl = |rects: &[[i32; 4]]| presented_for(rects, "--strategy lvgl");
    assert_eq!(lvgl(&[[0, 0, 4, 4], [30, 0, 2, 2], [1, 1, 4, 4]]), json!([[0, 0, 5, 5], [30, 0, 2, 2]]));
    assert_eq!(lvgl(&[[0, 0, 4, 4], [4, 0, 4, 4]]), json!([[0, 0, 4, 4], [4, 0, 4, 4]]));

    let dots: Vec<[i32; 4]> = (0..33).map(|step| [step, step, 1, 1]).collect();
    assert_eq!(lvgl(&[&dots[..32], &dots[..1]].concat()), json!(dots[..32]));
    assert_eq!(lvgl(&dots), json!([[0, 0, 64, 64]]));
}

#[test]
fn slint_grows_the_nearest_of_three_boxes_and_sends_bands() {
    let rects = [[0, 0, 4, 8], [20, 2, 4, 2], [40, 40, 4, 4], [46, 42, 2, 2]];
    let bands = [[0, 0, 4, 2], [0, 2, 4, 2], [20, 2, 4, 2], [0, 4, 4, 4], [40, 40, 8, 4]];
    assert_eq!(presented_for(&rects, "--strategy slint"), json!(bands));
}

#[test]
fn a_partial_buffer_holds_more_rows_of_a_narrow_rect() {
    let rects = [[0, 0, 20, 14], [30, 0, 8, 16]];
    let strips = json!([[0, 0, 20, 6], [0, 6, 20, 6], [0, 12, 20, 2], [30, 0, 8, 16]]);
    assert_eq!(presented_for(&rects, "--strategy lvgl --buffer-rows 2"), strips);
    // Three rows would fit, but the display takes them in twos.
    let even = presented_for(&[[0, 0, 20, 4]], "--strategy lvgl --buffer-rows 1 --display even.json");
    assert_eq!(even, json!([[0, 0, 20, 2], [0, 2, 20, 2]]));
    assert_eq!(entry("--buffer-rows 30", 0)["present"], json!([[0, 0, 100, 30], [0, 30, 100, 10]]));
}

#[test]
fn a_partial_buffer_is_a_setting_that_goldens_hold() {
    let project = Project::with_scene(&json!({"size": [8, 8], "frames": 2, "engine": {"buffer_rows": 3}}));
    project.run("scene.json --out out").exits(0);
    assert_eq!(project.json("out/report.json")["buffer_rows"], 3);
    project.run("check scene.json --golden golden --update").exits(0);
    project.run("check scene.json --golden golden --buffer-rows 4").exits(1).says("buffer_rows is 4, not 3");
}

#[test]
fn trim_shrinks_a_rect_to_what_changed_or_drops_it() {
    let project = Project::with_scene(&json!({
        "size": [40, 20], "frames": 2,
        "sheets": {"bar": {"color": "#f00", "size": [10, 4]}, "lid": {"color": "#00f", "size": [10, 8]}},
        "sprites": [
            {"id": "half hidden", "sheet": "bar", "x": [2, 4], "y": 1},
            {"id": "hidden", "sheet": "bar", "x": 0, "y": [10, 12]},
            {"sheet": "lid", "x": 0, "y": 0},
            {"sheet": "lid", "x": 0, "y": 10},
        ],
    }));
    project.run("scene.json --out out --strategy trim").exits(0);
    assert_eq!(project.json("out/report.json")["frames"][1]["present"], json!([[12, 1, 2, 4]]));
}

#[test]
fn a_frame_s_fixed_cost_is_paid_once_and_only_if_it_sends_anything() {
    let project = squares();
    project.write("panel.json", r#"{"rect_cost": 10, "frame_cost": 1000}"#);
    project.run("scene.json --out out --strategy merge --display panel.json").exits(0);
    let report = project.json("out/report.json");
    assert_eq!([0, 1, 2].map(|frame| &report["frames"][frame]["cost"]), [5010, 1072, 0]);
}

/// Each expected time is worked out from the bytes on the wire, not from the preset.
#[test]
fn real_parts_take_as_long_over_a_whole_screen_as_their_drivers_do() {
    for (part, size, milliseconds) in [
        ("ST7789", [240, 240], (240.0 * 240.0 * 2.0 + 11.0) * 8.0 / 40e3 + 0.05),
        ("ili9341", [320, 240], (320.0 * 240.0 * 2.0 + 11.0) * 8.0 / 27e3 + 0.05),
        ("ili9488", [480, 320], (480.0 * 320.0 * 3.0 + 11.0) * 8.0 / 27e3 + 0.05),
        ("ssd1306", [128, 64], (64.0 * 18.0 + 10.0) * 9.0 / 400.0),
        ("ls027b7dh01", [400, 240], (240.0 * 52.0 + 2.0) * 8.0 / 2e3),
        ("ssd1681", [200, 200], 2.0 * ((5000.0 + 16.0) * 8.0 / 4e3 + 2.0) + 457.282),
    ] {
        let project = Project::with_scene(&json!({"size": size, "frames": 1, "engine": {"display": part}}));
        project.run("scene.json --out out").exits(0);
        let estimate = project.json("out/report.json")["totals"]["estimated_ms"].as_f64().unwrap();
        assert!((estimate - milliseconds).abs() < 0.003, "{part}: {estimate}, not {milliseconds}");
    }
}

#[test]
fn neighbours_are_redrawn_clipped() {
    assert_eq!(entry("--strategy merge", 1)["draw"][1], json!({"sprite": "still", "rect": [5, 1, 2, 3]}));
}

#[test]
fn a_scene_at_rest_blits_nothing() {
    for strategy in ["bbox", "region", "grid", "merge", "lvgl", "slint", "trim", "optimal"] {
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
    assert_eq!((project.names("."), comparison["strategies"].as_array().unwrap().len()), (vec![], 10));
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
