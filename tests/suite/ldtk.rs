//! LDtk's projects, given directly and as scenery.

use crate::support::{Project, letters, record};
use ronin_render::scene::Scene;
use serde_json::{Value, json};

fn merged(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

/// Tile 0 is `RG/BW`, tile 1 is green with a hole at its top left, and tile 2 is red.
fn tile(id: i32, [x, y]: [i32; 2]) -> Value {
    json!({"px": [x, y], "src": [1 + 3 * id, 1], "f": 0, "t": id})
}

fn layer(name: &str, tiles: &[Value], more: Value) -> Value {
    let layer =
        json!({"__identifier": name, "__gridSize": 2, "__opacity": 1, "__tilesetDefUid": 7, "gridTiles": tiles});
    merged(layer, more)
}

/// 4 by 2 pixels. Its layers are given top first.
fn level(name: &str, layers: &[Value]) -> Value {
    json!({"identifier": name, "pxWid": 4, "pxHei": 2, "__bgColor": "#000000", "layerInstances": layers})
}

fn project(content: Value) -> Project {
    let defs = json!({
        "layers": [{"uid": 1, "parallaxFactorX": 0.5}, {"uid": 2, "tilePivotX": 0.5, "tilePivotY": 0.5}],
        "tilesets": [
            {"uid": 7, "relPath": "art/tiles.png", "tileGridSize": 2, "spacing": 1, "padding": 1},
            {"uid": 8, "relPath": "lost.png", "tileGridSize": 2},
            {"uid": 9, "relPath": null, "embedAtlas": "LdtkIcons", "tileGridSize": 2},
        ],
    });
    let project = Project::new();
    project.draw("art/tiles.png", "          / RG  G RR / BW GG RR /          ");
    project.write("world.ldtk", merged(json!({"jsonVersion": "1.5.3", "defs": defs}), content).to_string());
    project
}

fn with_layers(layers: &[Value]) -> Project {
    project(json!({"levels": [level("Start", layers)]}))
}

fn picture(scene: ronin_render::Result<Scene>) -> String {
    letters(&record(&scene.unwrap_or_else(|error| panic!("{error}")))[0].picture)
}

fn whole(project: &Project) -> String {
    picture(Scene::load(project.path("world.ldtk")))
}

/// The project as the backdrop of a view of 6 by 2 pixels.
fn as_scenery(project: &Project, options: Value, camera_x: &[i32]) -> Vec<String> {
    let backdrop = merged(json!({"map": "world.ldtk"}), options);
    let scene = json!({"size": [6, 2], "frames": camera_x.len(), "camera": {"x": camera_x}, "backdrop": backdrop});
    project.write("scene.json", scene.to_string()).frames()
}

#[test]
fn tiles_flip_fade_and_stack_in_their_order() {
    let shown = |tiles: &[Value]| whole(&with_layers(&[layer("Walls", &[], json!({"autoLayerTiles": tiles}))]));
    let flipped = |x, flips| merged(tile(0, [x, 0]), json!({"f": flips}));
    assert_eq!(shown(&[flipped(0, 0), flipped(2, 1)]), "RGGR/BWWB");
    assert_eq!(shown(&[flipped(0, 2), flipped(2, 3)]), "BWWB/RGGR");
    assert_eq!(shown(&[tile(2, [0, 0]), tile(1, [0, 0]), merged(tile(2, [2, 0]), json!({"a": 0.499}))]), "RGrr/GGrr");
    // The last is on the grid, but has to cover one that is not.
    assert_eq!(shown(&[tile(2, [0, 0]), tile(0, [1, 0]), tile(1, [2, 0])]), "RRGG/RBGG");
}

#[test]
fn the_first_layer_is_on_top_and_the_editors_marks_are_not_drawn() {
    let project = with_layers(&[
        layer("Hidden", &[tile(0, [0, 0])], json!({"visible": false, "__tilesetDefUid": 8})),
        layer("Icons", &[tile(0, [0, 0])], json!({"__tilesetDefUid": 9})),
        layer("Entities", &[], json!({"__tilesetDefUid": null, "entityInstances": [{"px": [0, 0]}]})),
        layer("Collisions", &[], json!({"__tilesetDefUid": 8, "intGridCsv": [1, 1]})),
        layer("Top", &[tile(1, [0, 0])], json!({})),
        layer("Ground", &[tile(2, [0, 0]), tile(2, [2, 0])], json!({"__opacity": 0.499})),
    ]);
    assert_eq!(whole(&project), "rGrr/GGrr");
    assert_eq!(as_scenery(&project, json!({"only": ["Top"], "offset": [3, 0]}), &[0]), ["....G./...GG."]);
}

#[test]
fn a_layer_is_moved_and_cut_off_at_the_levels_edge() {
    let tiles = [tile(0, [0, 0]), merged(tile(0, [4, 0]), json!({"f": 1}))];
    let project = with_layers(&[layer("Walls", &tiles, json!({"__pxTotalOffsetX": -1}))]);
    assert_eq!(as_scenery(&project, json!({}), &[-1]), [".G..G./.W..W."]);
    assert_eq!(as_scenery(&project, json!({"repeat": true}), &[-1]), ["GG..GG/WW..WW"]);
}

#[test]
fn a_pivot_centres_a_small_tile_in_its_square() {
    let layers = [layer("Props", &[tile(0, [0, 0])], json!({"__gridSize": 4, "layerDefUid": 2}))];
    assert_eq!(whole(&with_layers(&layers)), "..../.RG.");
}

#[test]
fn parallax_and_edits_work_as_on_a_tiled_map() {
    let project = with_layers(&[layer("Far", &[tile(0, [2, 0])], json!({"layerDefUid": 1}))]);
    assert_eq!(whole(&project), "..RG/..BW");
    assert_eq!(as_scenery(&project, json!({}), &[0, 2]), ["..RG../..BW..", ".RG.../.BW..."]);
    let edits = json!([{"frame": 1, "at": [0, 0], "tile": 0}, {"frame": 1, "at": [1, 0], "tile": null}]);
    assert_eq!(as_scenery(&project, json!({"edits": edits}), &[0, 0]), ["..RG../..BW..", "RG..../BW...."]);
}

#[test]
fn a_level_that_is_not_whole_squares_repeats_by_its_own_size() {
    let narrow = merged(level("Start", &[layer("Walls", &[tile(0, [0, 0])], json!({}))]), json!({"pxWid": 3}));
    assert_eq!(as_scenery(&project(json!({"levels": [narrow]})), json!({"repeat": true}), &[0]), ["RG.RG./BW.BW."]);
}

#[test]
fn a_background_image_is_cropped_scaled_or_repeated_over_the_colour() {
    let shown = |fit: &str, placement: Value| {
        let keys =
            json!({"__bgColor": "#ffffff", "bgRelPath": "sky.png", "bgPos": fit, "bgPivotX": 0, "__bgPos": placement});
        let project = project(json!({"levels": [merged(level("Start", &[]), keys)]}));
        whole(project.draw("sky.png", "RGB"))
    };
    assert_eq!(shown("Unscaled", json!({"topLeftPx": [1, 0], "scale": [1, 1], "cropRect": [0, 0, 3, 1]})), "WRGB/WWWW");
    assert_eq!(shown("Cover", json!({"topLeftPx": [0, 0], "scale": [2, 2], "cropRect": [1, 0, 2, 1]})), "GGBB/GGBB");
    assert_eq!(shown("Repeat", json!({"topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [0, 0, 3, 1]})), "RGBR/RGBR");
}

#[test]
fn levels_are_found_by_name_in_any_world_or_file() {
    let with_tile = |name, id| level(name, &[layer("Walls", &[tile(id, [0, 0])], json!({}))]);
    let apart = json!({"identifier": "Cave", "layerInstances": null, "externalRelPath": "world/Cave.ldtkl"});
    let project = project(json!({"levels": [], "worlds": [
        {"identifier": "Day", "levels": [with_tile("Start", 0), apart]},
        {"identifier": "Night", "levels": [with_tile("Start", 2)]},
    ]}));
    project.run("world.ldtk --level Cave --raw").exits(2).says("Cave.ldtkl: cannot be read");
    project.write("world/Cave.ldtkl", with_tile("Cave", 1).to_string());
    assert_eq!(whole(&project), "RG../BW..");
    assert_eq!(picture(Scene::load_level(project.path("world.ldtk"), "Night/Start")), "RR../RR..");
    assert_eq!(as_scenery(&project, json!({"level": "Cave"}), &[0]), [".G..../GG...."]);
    project.run("world.ldtk --level Cave --out out").exits(0);
    assert_eq!(letters(&project.picture("out/frame_0000.png")), ".G../GG..");

    project.run("world.ldtk --level Start --raw").exits(2).says(r#"say "Day/Start" or "Night/Start""#);
    project.run("world.ldtk --level Day/Cove --raw").exits(2).says(r#"did you mean "Day/Cave"?"#);
    project.run("scene.json --level Cave --raw").exits(2).says("only an LDtk project has levels");
    project.run("world/Cave.ldtkl --raw").exits(2).says("one level of an LDtk project");
}

#[test]
fn faults_are_named_at_their_place() {
    let refusal = |layer| with_layers(&[layer]).run("world.ldtk --raw").exits(2).says("world.ldtk:1:");
    refusal(layer("A", &[json!({"px": [0, "x"]})], json!({}))).says("levels[0].layerInstances[0].gridTiles[0].px[1]");
    refusal(layer("A", &[tile(0, [0, 0])], json!({"__tilesetDefUid": 8}))).says("defs.tilesets[1].relPath: lost.png");
    refusal(layer("A", &[tile(0, [0, 0])], json!({"__tilesetDefUid": 1}))).says("no such tileset");
    let vast = merged(level("A", &[layer("A", &[tile(0, [0, 0])], json!({}))]), json!({"pxWid": 400_000_000}));
    project(json!({"levels": [vast]})).run("world.ldtk --raw").exits(2).says("over the limit");
    let project = Project::new();
    project.write("cut.json", r#"{"jsonVersion": "1.5.3", "levels": ["#).run("cut.json --raw").exits(2).says("ends");
}
