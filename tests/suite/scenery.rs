//! Scenery that drifts and fades.

use crate::support::{Project, record};
use ronin_render::geometry::Rect;
use serde_json::{Value, json};

/// `scenery` is red and green unless it says otherwise, and stands at `place`: `backdrop` or `layers`.
fn project(place: &str, mut scenery: Value) -> Project {
    if scenery["map"].is_null() {
        scenery["sheet"] = json!("pair");
    }
    let project = Project::with_scene(&json!({
        "size": [5, 2], "frames": 3, "sheets": {"pair": {"image": "pair.png"}}, place: [scenery],
    }));
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
        <imagelayer name="a"><image source="pair.png"/></imagelayer></map>"#;
    project.draw("pair.png", "RG").write("map.tmx", map);
    project
}

#[test]
fn an_offset_is_a_track_of_pairs_or_a_pair_of_tracks() {
    let offsets = [
        json!({"keys": [[0, [0, 0]], [2, [3, 1]]]}),
        json!([[0, 0], [2, 1], [3, 1]]),
        json!([{"keys": [[0, 0], [2, 3]]}, [0, 1]]),
    ];
    for offset in offsets {
        for (place, map) in [("backdrop", None), ("layers", None), ("backdrop", Some("map.tmx"))] {
            let frames = project(place, json!({"offset": offset, "map": map})).frames();
            assert_eq!(frames, ["RG.../.....", "...../..RG.", "...../...RG"], "{offset} in {place}");
        }
    }
}

#[test]
fn opacity_is_a_track() {
    for (place, map) in [("backdrop", None), ("layers", None), ("layers", Some("map.tmx"))] {
        let frames = project(place, json!({"opacity": [1, 0.498, 0], "map": map})).frames();
        assert_eq!(frames, ["RG.../.....", "rg.../.....", "...../....."]);
    }
}

#[test]
fn a_drifting_backdrop_damages_only_where_it_was_and_is() {
    let shots = record(&project("backdrop", json!({"offset": [[0, 1, 1], 0]})).scene());
    assert_eq!(shots[1].present, [Rect::from_xywh(0, 0, 3, 1)]);
    assert_eq!(shots[2].present, []);
}
