//! `inspect`.

use crate::support::{Project, letters};
use serde_json::json;

/// The first of the rows of a contact sheet that hold art, without all that lies between its pieces.
fn art_in(project: &Project, file: &str) -> String {
    let rows = letters(&project.picture(file)).replace(['?', 'W'], "");
    rows.split('/').find(|row| !row.is_empty()).unwrap().to_owned()
}

fn with_atlas() -> Project {
    let project = Project::new();
    let frame = |name, x, w, duration| json!({"filename": name, "frame": {"x": x, "y": 0, "w": w, "h": 1}, "duration": duration});
    let tags = json!([{"name": "walk", "from": 0, "to": 1}]);
    let atlas = json!({"frames": [frame("z\u{1b}", 2, 1, 50), frame("a", 0, 2, 70)], "meta": {"image": "a.png", "frameTags": tags}});
    project.draw("a.png", "RGB").write("atlas.json", atlas.to_string());
    project
}

#[test]
fn an_atlas_lists_its_cells_and_tags_and_draws_them_in_order() {
    let project = with_atlas();
    let listed = project.run("inspect atlas.json --json --out cells.png").exits(0).json();
    let cells = json!([{"number": 0, "name": "z\u{1b}", "size": [1, 1]}, {"number": 1, "name": "a", "size": [2, 1]}]);
    assert_eq!((&listed["kind"], &listed["cells"]), (&json!("atlas"), &cells));
    let walk = json!({"name": "walk", "cells": [0, 1], "holds": [50, 70], "unit": "ms", "loops": true});
    assert!(listed["animations"].as_array().unwrap().contains(&walk));
    assert_eq!(art_in(&project, "cells.png"), "BRG");

    let said = project.run("inspect atlas.json --out cells.png --scale 2").exits(0);
    said.says(r#"cell 0: 1x1, "z\u{1b}""#).says(r#"animation "walk": cells [0, 1], 120 ms, loops"#);
    assert_eq!(art_in(&project, "cells.png"), "BBRRGG");
}

#[test]
fn a_picture_is_cut_as_a_sheet_would_be() {
    let project = Project::new();
    project.draw("grid.png", "....../.R.G.B");
    project.run("inspect grid.png").exits(0).says("cell 0: 6x2");
    project.run("inspect grid.png --cell 1x1 --margin 1 --spacing 1 -o cells.png").exits(0).says("cells 0 to 2: 1x1");
    assert_eq!(art_in(&project, "cells.png"), "RGB");
    for cell in ["0", "7x1", "big"] {
        project.run(&format!("inspect grid.png --cell {cell}")).exits(2);
    }
}

#[test]
fn a_scene_lists_its_sheets_layers_and_sprites() {
    let project = with_atlas();
    let sheets = r#"{"hero": {"atlas": "atlas.json"}, "digits": {"image": "a.png", "cell": [1, 1], "chars": "012",
        "animations": {"count": {"cells": [2, 0], "hold": 3, "repeat": "once"}}}}"#;
    let scene = json!({
        "size": [8, 4], "frames": 3, "sheets": "sheets.json", "backdrop": {"sheet": "digits"},
        "layers": [{"name": "actors"}], "sprites": [{"id": "me", "sheet": "hero"}],
    });
    project.write("sheets.json", sheets).write("scene.json", scene.to_string());
    let listed = project.run("inspect scene.json --json").exits(0).json();
    assert_eq!([&listed["size"], &listed["frames"], &listed["sprites"]], [&json!([8, 4]), &json!(3), &json!(["me"])]);
    let layers = json!([{"name": null, "shows": "backdrop of sheet digits"}, {"name": "actors", "shows": "sprites"}]);
    assert_eq!(listed["layers"], layers);
    assert_eq!([&listed["sheets"][0]["name"], &listed["sheets"][1]["characters"]], ["hero", " 012"]);
    let count = json!([{"name": "count", "cells": [2, 0], "holds": [3, 3], "unit": "frames", "loops": false}]);
    assert_eq!(listed["sheets"][1]["animations"], count);
    assert_eq!(project.run("inspect sheets.json --json").exits(0).json()["sheets"], listed["sheets"]);
}

#[test]
fn a_map_lists_its_layers_and_draws_every_tile_of_its_tilesets() {
    let project = Project::new();
    let map = "<map width='2' height='1' tilewidth='1' tileheight='1'>
        <tileset firstgid='1' tilewidth='1' tileheight='1'><image source='tiles.png'/></tileset>
        <layer name='ground' width='2' height='1'><data encoding='csv'>2,0</data></layer>
        <layer name='secret' visible='0' width='2' height='1'><data encoding='csv'>1,1</data></layer></map>";
    project.draw("tiles.png", "RGB").write("map.tmx", map);
    let said = project.run("inspect map.tmx --out tiles-by-id.png").exits(0);
    said.says("map, 2x1").says(r#""ground": 1 tile"#).says(r#""secret": a group, or not drawn"#);
    assert_eq!(art_in(&project, "tiles-by-id.png"), "RGB");
}

#[test]
fn a_font_lists_its_characters() {
    let project = Project::new();
    let font = "info face=x\ncommon lineHeight=7\npage id=0 file=\"page.png\"\n\
        char id=233 x=0 y=0 width=1 height=1 xadvance=1\nchar id=65 x=1 y=0 width=1 height=1 xadvance=1\n";
    project.draw("page.png", "RG").write("font.txt", font);
    let listed = project.run("inspect font.txt --json --out glyphs.png").exits(0).json();
    assert_eq!(listed, json!({"kind": "font", "line_height": 7, "characters": "Aé"}));
    assert_eq!(art_in(&project, "glyphs.png"), "GR");
}

#[test]
fn a_contact_sheet_replaces_no_art_and_other_files_are_refused() {
    let project = with_atlas();
    project.draw("other.png", "R").write("notes.txt", "hello").write("empty.json", r#"{"size": [1, 1], "frames": 1}"#);
    let before = project.files(".");
    for art in ["a.png", "other.png", "atlas.json"] {
        project.run(&format!("inspect atlas.json --out {art}")).exits(2).says("would be overwritten");
    }
    project.run("inspect notes.txt").exits(2).says("notes.txt: is not a scene, picture, atlas, font or map");
    project.run("inspect empty.json --out cells.png").exits(2).says("holds no pictures");
    assert!(project.files(".") == before);
}
