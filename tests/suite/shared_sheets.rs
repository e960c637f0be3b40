//! Sheets that several scenes take from one file.

use crate::support::Project;
use serde_json::{Value, json};

fn project(sheets: Value, sprites: Value) -> Project {
    let project = Project::with_scene(&json!({"size": [2, 1], "frames": 1, "sheets": sheets, "sprites": sprites}));
    let shared = json!({"backdrop": {"image": "red.png"}, "sprites": {"color": "#0f0", "size": [1, 1]}});
    project.draw("art/red.png", "R").write("art/sheets.json", shared.to_string());
    project
}

#[test]
fn a_file_of_sheets_stands_alone_or_in_a_list_and_its_paths_are_its_own() {
    assert_eq!(project(json!("art/sheets.json"), json!([{"sheet": "backdrop"}])).frames(), ["R."]);
    let both = json!(["art/sheets.json", {"blue": {"color": "#00f", "size": [1, 1]}}]);
    assert_eq!(project(both, json!([{"sheet": "sprites"}, {"sheet": "blue", "x": 1}])).frames(), ["GB"]);
}

#[test]
fn it_is_never_taken_for_a_scene_whatever_its_sheets_are_called() {
    let project = project(json!("art/sheets.json"), json!([]));
    project.run("check . --golden golden --update").exits(0);
    project.run("art/sheets.json --out out").exits(2).says("is a file of sheets, not a scene");
}

#[test]
fn faults_name_the_file_and_the_scene_that_asked() {
    project(json!(["art/sheets.json", {"sprites": {"image": "art/red.png"}}]), json!([]))
        .run("scene.json --out out")
        .exits(2)
        .says(r#"sheets[1].sprites: there is already a sheet called "sprites""#);
    project(json!("art/sheets.json"), json!([]))
        .write("art/sheets.json", r#"{"a": {"imgae": "red.png"}}"#)
        .run("scene.json --out out")
        .exits(2)
        .says("sheets.json:1:8: a.imgae: unknown key")
        .says("named by scene.json");
}
