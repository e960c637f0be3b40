//! Blend modes and flashes, with colours worked out from the manual.

use crate::support::{Project, record};
use ronin_render::engine::strategy;
use serde_json::{Value, json};

/// A view of one pixel, and sheets with one to put on it.
fn project(mut scene: Value) -> Project {
    scene["size"] = json!([1, 1]);
    scene["background"] = json!("#3380cc");
    scene["sheets"] =
        json!({"dot": {"color": "#cc6633", "size": [1, 1]}, "veil": {"color": "#cc663380", "size": [1, 1]}});
    Project::with_scene(&scene)
}

fn colors(project: &Project) -> Vec<[u8; 3]> {
    record(&project.scene()).iter().map(|shot| shot.picture[(0, 0)].0).collect()
}

/// What each mode makes of `dot` over the background.
const RESULTS: [(&str, [u8; 3]); 13] = [
    ("normal", [204, 102, 51]),
    ("add", [255, 230, 255]),
    ("multiply", [41, 51, 41]),
    ("screen", [214, 179, 214]),
    ("overlay", [82, 103, 173]),
    ("darken", [51, 102, 51]),
    ("lighten", [204, 128, 204]),
    ("color-dodge", [255, 213, 255]),
    ("color-burn", [0, 0, 0]),
    ("hard-light", [173, 102, 82]),
    ("soft-light", [89, 115, 180]),
    ("difference", [153, 26, 153]),
    ("exclusion", [173, 128, 173]),
];

#[test]
fn a_change_of_mode_alone_is_repainted() {
    let sprites = json!([{"sheet": "dot", "blend": RESULTS.map(|(name, _)| name)}]);
    let mut scene = project(json!({"frames": 13, "sprites": sprites})).scene();
    for strategy in strategy::all() {
        scene.settings.strategy = strategy;
        let shown: Vec<_> = record(&scene).iter().map(|shot| shot.picture[(0, 0)].0).collect();
        assert_eq!(shown, RESULTS.map(|(_, color)| color));
    }
}

#[test]
fn alpha_scales_what_is_added_and_mixes_the_other_modes() {
    let sprites = json!([{"sheet": "veil", "blend": ["add", "multiply"]}]);
    assert_eq!(colors(&project(json!({"frames": 2, "sprites": sprites}))), [[153, 179, 230], [46, 89, 122]]);
}

#[test]
fn a_flash_follows_the_tint_and_keeps_the_cells_alpha() {
    let flash = json!({"keys": [[0, "#ffffff"], [2, "#ffffff00"]]});
    let shown =
        |sheet| colors(&project(json!({"frames": 3, "sprites": [{"sheet": sheet, "tint": "#0ff", "flash": flash}]})));
    assert_eq!(shown("dot"), [[255, 255, 255], [128, 179, 153], [0, 102, 51]]);
    assert_eq!(shown("veil")[0], [153, 192, 230]);
}

#[test]
fn a_flash_that_is_off_is_no_damage_whatever_its_colour() {
    let sprites = json!([{"sheet": "dot", "flash": ["#fff0", "#f000"]}]);
    let mut scene = project(json!({"frames": 2, "sprites": sprites})).scene();
    scene.settings.strategy = strategy::named("region").unwrap();
    assert_eq!(record(&scene)[1].counts.pixels.blitted, 0);
}

#[test]
fn a_trace_gives_both_and_may_use_the_words_for_data_of_its_own() {
    let project = project(json!({"trace": "run.jsonl"}));
    let lines = [
        json!({"frame": 0, "id": "a", "sheet": "dot", "flash": true, "blend": 3}),
        json!({"frame": 1, "id": "a", "blend": "screen"}),
        json!({"frame": 2, "id": "a", "flash": "#000"}),
    ];
    project.write("run.jsonl", lines.map(|line| line.to_string()).join("\n"));
    assert_eq!(colors(&project), [[204, 102, 51], [214, 179, 214], [51, 128, 204]]);
}

#[test]
fn a_slip_in_a_mode_is_named() {
    let project = project(json!({"frames": 1, "sprites": [{"sheet": "dot", "blend": "color_dodge"}]}));
    project.run("scene.json --out out").exits(2).says("sprites[0].blend").says(r#"did you mean "color-dodge"?"#);
}

#[test]
fn scenery_blends_in_the_backdrop_and_above_it() {
    for (blend, color) in RESULTS {
        for place in ["backdrop", "layers"] {
            assert_eq!(colors(&project(json!({"frames": 1, place: [{"sheet": "dot", "blend": blend}]}))), [color]);
        }
    }
}
