//! Formats that are known and not read.

use crate::support::Project;
use serde_json::json;

#[test]
fn each_is_refused_by_name_wherever_it_is_given() {
    for (content, name) in [
        (r#"{"maps": [{"fileName": "a.tmx", "x": 0, "y": 0}], "type": "world"}"#, "a Tiled world"),
        ("\u{feff}{\"patterns\": [], \"type\": \"world\"}", "a Tiled world"),
        (r#"{"ogmoVersion": "3.4.0", "width": 8, "height": 8, "layers": []}"#, "Ogmo"),
        ("<?xml version='1.0'?><!-- made by hand --><TextureAtlas imagePath='a.png'/>", "Sparrow"),
        ("\r\nhero.png\r\nsize: 8,8\r\nidle\r\n  xy: 0, 0\r\n  size: 8, 8\r\n", "libGDX"),
        ("hero.png\nsize:8,8\nidle\nbounds:0,0,8,8\n", "libGDX"),
        ("<svg xmlns='http://www.w3.org/2000/svg'></svg>", "an SVG drawing"),
        ("8BPS\0\x01", "Photoshop"),
    ] {
        let project = Project::new();
        project.write("file", content).run("file --raw").exits(2).says(name);
        for (key, user) in [
            ("backdrop", json!({"map": "file"})),
            ("sheets", json!({"art": {"atlas": "file"}})),
            ("sheets", json!({"art": {"image": "file"}})),
        ] {
            project.write("scene.json", json!({"size": [1, 1], "frames": 1, key: user}).to_string());
            project.run("scene.json --raw").exits(2).says(name).says("scene.json:1:");
        }
    }
}

#[test]
fn a_scene_with_a_stray_or_unquoted_key_is_still_a_scene() {
    let unquoted = "{\nsize: [1, 1],\ncamera: {\nbounds: [0, 0, 1, 1]}}";
    Project::new().write("scene.json", unquoted).run("scene.json --raw").says("double quotes");
    Project::with_scene(&json!({"size": [1, 1], "frames": 1, "maps": []})).run("scene.json --raw").says("unknown key");
}
