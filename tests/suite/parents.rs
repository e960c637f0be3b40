//! What a child takes from its parent.

use crate::support::Project;
use serde_json::{Value, json};

fn project(size: [u32; 2], frames: u32, sprites: Value) -> Project {
    let project = Project::with_scene(&json!({
        "size": size, "frames": frames, "sprites": sprites,
        "layers": [{"name": "world", "sort": "y"}, {"name": "over", "parallax": 0}],
        "sheets": {
            "hero": {"image": "hero.png"}, "sword": {"image": "sword.png"},
            "ink": {"image": "inks.png", "cell": [1, 1], "animations": {"run": {"cells": [0, 1, 2]}}},
            "veil": {"color": "#000", "size": [1, 1]},
        },
    }));
    project.draw("hero.png", "RRW").draw("sword.png", "GB").draw("inks.png", "RGBW");
    project
}

/// The hero with these keys, and a sword at the end of his cell.
fn armed(size: [u32; 2], mut hero: Value) -> String {
    let reach = 3 - hero["anchor"][0].as_i64().unwrap_or(0);
    hero["id"] = json!("hero");
    hero["sheet"] = json!("hero");
    project(size, 1, json!([{"sheet": "sword", "parent": "hero", "x": reach}, hero])).frames().remove(0)
}

#[test]
fn a_child_moves_flips_turns_and_scales_as_if_drawn_on_its_parent() {
    assert_eq!(armed([7, 1], json!({"x": 1, "offset_x": 1})), "..RRWGB");
    assert_eq!(armed([7, 1], json!({"x": 5, "anchor": [1, 0], "flip_x": true})), ".BGWRR.");
    assert_eq!(armed([7, 1], json!({"x": 3, "flip_x": true})), ".BGWRR.");
    assert_eq!(armed([10, 1], json!({"scale_x": 2})), "RRRRWWGGBB");
    assert_eq!(armed([1, 5], json!({"x": 1, "rotation": 90})), "R/R/W/G/B");
    assert_eq!(armed([5, 1], json!({"visible": false})), ".....");
}

#[test]
fn a_mirror_reverses_a_childs_own_turn() {
    let sprites = json!([
        {"id": "hand", "x": 2, "flip_x": [false, true]},
        {"sheet": "sword", "parent": "hand", "x": 2, "rotation": 90},
    ]);
    assert_eq!(project([4, 2], 2, sprites).frames(), ["...G/...B", "G.../B..."]);
}

#[test]
fn opacities_multiply() {
    let sprites = json!([
        {"sheet": "ink", "cell": 3},
        {"id": "group", "opacity": 0.625},
        {"sheet": "veil", "parent": "group", "opacity": 0.8},
    ]);
    assert_eq!(project([1, 1], 1, sprites).frames(), ["w"]);
}

#[test]
fn a_child_lives_and_starts_with_its_parent() {
    let sprites =
        json!([{"sheet": "ink", "parent": "spell", "animation": "run"}, {"id": "spell", "from": 2, "until": 4}]);
    assert_eq!(project([1, 1], 5, sprites).frames(), [".", ".", "R", "G", "."]);
}

#[test]
fn a_family_sorts_as_one_and_z_orders_it_within() {
    let sprites = |rival_y: i32| {
        json!([
            {"sheet": "ink", "cell": 3, "x": 1, "y": rival_y, "offset_y": -rival_y, "scale_x": 3},
            {"id": "hero", "sheet": "hero", "y": 5, "offset_y": -5},
            {"sheet": "ink", "cell": 1, "parent": "hero", "x": 1, "z": 9},
            {"sheet": "sword", "parent": "hero", "x": 2, "z": -1},
        ])
    };
    assert_eq!(project([4, 1], 1, sprites(4)).frames(), ["RGWB"]);
    assert_eq!(project([4, 1], 1, sprites(6)).frames(), ["RWWW"]);
}

#[test]
fn a_child_on_another_layer_scrolls_with_its_parent_but_sorts_there() {
    let sprites = json!([
        {"id": "hero", "sheet": "hero", "x": 10},
        {"sheet": "ink", "cell": 1, "parent": "hero", "x": 1, "layer": "over"},
        {"sheet": "ink", "cell": 2, "x": 10, "z": 5, "scale_x": 3},
    ]);
    let project = project([3, 1], 1, sprites);
    let mut scene = project.json("scene.json");
    scene["camera"] = json!({"x": 10});
    assert_eq!(project.write("scene.json", scene.to_string()).frames(), ["BGB"]);
}

#[test]
fn chains_are_held_to_their_limit_in_either_order() {
    let link = |number: u32| match number {
        0 => json!({"id": "0", "sheet": "ink", "scale": 30000, "x": 1e12}),
        _ => {
            json!({"id": number.to_string(), "sheet": "ink", "parent": (number - 1).to_string(), "scale": 30000, "x": 1e12})
        }
    };
    for (ancestors, status) in [(64, 0), (65, 2), (5000, 2)] {
        for sprites in [(0..=ancestors).map(link).collect::<Value>(), (0..=ancestors).rev().map(link).collect()] {
            let outcome = project([1, 1], 1, sprites).run("scene.json --out out").exits(status);
            assert_eq!(outcome.stderr.contains("its chain of parents is over the limit of 64"), status == 2);
        }
    }
}
