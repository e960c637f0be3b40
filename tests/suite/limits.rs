//! Large jobs that must work, and larger ones that must be refused.

use crate::support::{Project, letters, record};
use ronin_render::engine::strategy;
use serde_json::{Value, json};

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
