//! A camera that follows a sprite.

use crate::support::Project;
use serde_json::{Value, json};

/// A white hero on ground that is eight tiles long, in a view of four.
fn frames(camera: Value, mut hero: Value) -> Vec<String> {
    hero["id"] = json!("hero");
    hero["sheet"] = json!("inks");
    hero["cell"] = json!(3);
    let project = Project::with_scene(&json!({
        "size": [4, 1], "frames": 4, "camera": camera, "sprites": [hero],
        "sheets": {"inks": {"image": "inks.png", "cell": [1, 1]}},
        "backdrop": [
            {"sheet": "inks", "tiles": [[null]], "repeat": true, "parallax": 0.5},
            {"sheet": "inks", "tiles": [[0, 0, 1, 1, 2, 2, 0, 1]], "offset": [10, 0]},
        ],
    }));
    project.draw("inks.png", "RGBW").frames()
}

#[test]
fn the_sprite_stands_in_the_middle_until_the_view_meets_the_bounds() {
    let walk = json!({"x": [10, 12.5, 16, 17]});
    assert_eq!(frames(json!({"follow": "hero"}), walk.clone()), ["..WR", "RGWB", "BBWG", "BRW."]);
    for bounds in [json!("backdrop"), json!([10, 0, 8, 1])] {
        assert_eq!(frames(json!({"follow": "hero", "bounds": bounds}), walk.clone()), ["WRGG", "RGWB", "BBWG", "BBRW"]);
    }
}

#[test]
fn a_shake_is_added_after_the_bounds_and_an_offset_is_not_followed() {
    let camera = json!({"follow": "hero", "bounds": "backdrop", "x": [0, -1, 1, 0]});
    assert_eq!(frames(camera, json!({"x": 11, "offset_x": [0, 0, 0, 2]})), ["RWGG", ".RWG", "WGGB", "RRGW"]);
}

#[test]
fn the_view_waits_where_an_absent_sprite_will_be_or_was() {
    let hero = json!({"from": 1, "until": 3, "x": {"keys": [[0, 11], [3, 14]]}});
    assert_eq!(frames(json!({"follow": "hero"}), hero), ["RRGG", "RRWG", "RGWB", "RGGB"]);
}

#[test]
fn bounds_that_are_smaller_than_the_view_lie_in_its_middle() {
    assert_eq!(frames(json!({"follow": "hero", "bounds": [10, 0, 2, 1]}), json!({"x": 99}))[0], ".RRG");
}

#[test]
fn a_map_bounds_the_view_whether_or_not_it_is_infinite() {
    let data = [
        r#"infinite="0"><T/><layer name="a" width="3" height="1"><data encoding="csv">1,2,3</data>"#,
        r#"infinite="1"><T/><layer name="a"><data encoding="csv"><chunk x="-2" y="0" width="4" height="1">0,1,2,3</chunk></data>"#,
    ];
    for data in data {
        let tileset = r#"<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="inks.png"/></tileset>"#;
        let map = format!(
            r#"<map orientation="orthogonal" width="3" height="1" tilewidth="1" tileheight="1" {data}</layer></map>"#
        );
        let project = Project::with_scene(&json!({
            "size": [2, 1], "frames": 2, "backdrop": {"map": "map.tmx", "offset": [40, 7]},
            "camera": {"follow": "eye", "bounds": "backdrop"}, "sprites": [{"id": "eye", "x": [-99, 99]}],
        }));
        assert_eq!(
            project.draw("inks.png", "RGB").write("map.tmx", map.replace("<T/>", tileset)).frames(),
            ["RG", "GB"]
        );
    }
}
