//! Maps as the scenery of a scene.

use super::fixture::*;
use serde_json::{Value, json};

const BLINKING: &str =
    "<tile id='0'><animation><frame tileid='4' duration='200'/><frame tileid='5' duration='100'/></animation></tile>";

/// A folder with `level.tmx`, a map of 3 by 1 pixels.
fn level(attributes: &str, parts: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("level.tmx", map([3, 1], [1, 1], attributes, parts));
    folder
}

/// `floor` is `AAA`, and the group `top` holds `roof`, `.B.`, and the hidden `secret`, `..C`.
fn house() -> Folder {
    let (floor, roof) = (layer("name='floor'", &[[1, 1, 1]]), layer("name='roof'", &[[0, 2, 0]]));
    level(
        "",
        &[DOTS, &floor, "<group name='top'>", &roof, &layer("name='secret' visible='0'", &[[0, 0, 3]]), "</group>"],
    )
}

/// The map with these options.
fn using(mut options: Value) -> Value {
    options["map"] = "level.tmx".into();
    options
}

/// A scene of `frames` frames of 4 by 1 pixels at 10 a second, with these keys too.
fn scene(frames: u32, mut keys: Value) -> String {
    (keys["size"], keys["frames"], keys["fps"]) = (json!([4, 1]), frames.into(), 10.into());
    keys.to_string()
}

fn backdrop(frames: u32, options: Value) -> String {
    scene(frames, json!({"backdrop": using(options)}))
}

fn names(entry: &Value) -> Vec<&str> {
    entry["draw"].as_array().unwrap().iter().map(|draw| draw["sprite"].as_str().unwrap()).collect()
}

#[test]
fn only_names_layers_and_groups() {
    let picture = |only: &[&str]| house().picture(backdrop(1, json!({"only": only})));
    assert_eq!(house().picture(backdrop(1, json!({}))), "ABA.");
    assert_eq!(picture(&["top"]), ".B..");
    assert_eq!(picture(&["secret", "floor"]), "AAC.");
    house().assert_refuses(backdrop(1, json!({"only": ["top", "rooof"]})), &["only[1]", r#"did you mean "roof"?"#]);
}

#[test]
fn a_layer_above_covers_sprites_and_is_named_in_the_report() {
    let with_roof = |options| {
        scene(
            1,
            json!({
                "sheets": {"bar": {"color": "#730000", "size": [2, 1]}},
                "backdrop": using(json!({"only": ["floor"]})),
                "layers": [{"name": "actors"}, using(options)],
                "sprites": [{"id": "hero", "sheet": "bar"}],
            }),
        )
    };
    assert_eq!(house().picture(with_roof(json!({"only": ["roof"]}))), "sBA.");
    for (options, expected) in [
        (json!({"only": ["roof"]}), vec!["hero", "roof[1,0]"]),
        (json!({"only": ["roof"], "name": "lid"}), vec!["hero", "lid[1,0]"]),
        (json!({"only": ["top", "secret"], "name": "lid"}), vec!["hero", "lid/roof[1,0]", "lid/secret[2,0]"]),
    ] {
        assert_eq!(names(&house().report(&with_roof(options))[0]), expected);
    }
}

#[test]
fn offset_and_opacity_apply_to_the_whole() {
    let half_of_b = char::from(b'B' / 2);
    let options = json!({"only": ["roof"], "offset": [2, 0], "opacity": 0.5});
    assert_eq!(house().picture(backdrop(1, options)), format!("...{half_of_b}"));
}

#[test]
fn parallax_multiplies_and_lines_up_at_its_origin() {
    let parts = [DOTS, "<group parallaxx='0.25'>", &layer("parallaxx='2'", &[[1, 2, 3]]), "</group>"];
    let panning = |options| scene(2, json!({"backdrop": using(options), "camera": {"x": [0, -2]}}));
    assert_eq!(level("", &parts).picture(panning(json!({}))), "ABC. | .ABC");
    assert_eq!(level("", &parts).picture(panning(json!({"parallax": 2}))), "ABC. | ..AB");
    assert_eq!(level("parallaxoriginx='-2'", &parts).picture(panning(json!({}))), ".ABC | ..AB");
}

#[test]
fn tiles_objects_and_images_repeat_with_the_map() {
    let others = "<objectgroup><object gid='2' x='1' y='1'/></objectgroup><imagelayer offsetx='2'><image source='dot.png'/></imagelayer>";
    let folder = level("", &[DOTS, &layer("", &[[1, 0, 0]]), others]);
    folder.image("dot.png", "z");
    let keys = json!({"backdrop": using(json!({"repeat": true})), "camera": {"x": [-301, -300], "y": 7}});
    assert_eq!(folder.picture(scene(2, keys)), "zABz | ABzA");
    level("orientation='isometric'", &[])
        .assert_refuses(backdrop(1, json!({"repeat": true})), &["repeat", "isometric"]);
}

#[test]
fn edits_put_global_ids_on_the_one_tile_layer() {
    let edits = json!([{"frame": 1, "at": [0, 0], "tile": 6}, {"frame": 2, "at": [1, 0], "tile": null}]);
    assert_eq!(house().picture(backdrop(3, json!({"only": ["roof"], "edits": edits}))), ".B.. | FB.. | F...");
    house().assert_refuses(backdrop(3, json!({"edits": edits})), &["edits", "there are 2"]);
    let outside = json!({"only": ["roof"], "edits": [{"frame": 1, "at": [3, 0], "tile": 1}]});
    house().assert_refuses(backdrop(3, outside), &["edits[0].at", "outside the grid"]);
    let unknown = json!({"only": ["roof"], "edits": [{"frame": 1, "at": [0, 0], "tile": 7}]});
    house().assert_refuses(backdrop(3, unknown), &["edits[0].tile", "has no tile 6"]);
}

#[test]
fn animated_tiles_and_objects_keep_time_and_damage_only_themselves() {
    let object = "<objectgroup><object gid='1' x='3' y='1'/></objectgroup>";
    let folder = level("", &[&extended(DOTS, "", BLINKING), &layer("", &[[2, 1, 2]]), object]);
    assert_eq!(folder.picture(backdrop(4, json!({}))), "BEBE | BEBE | BFBF | BEBE");
    let report = folder.report(&backdrop(4, json!({})));
    assert_eq!(report[1]["present"], json!([]));
    assert_eq!(report[2]["present"], json!([[1, 0, 1, 1], [3, 0, 1, 1]]));
}

#[test]
fn a_step_of_no_length_ends_an_animation() {
    let folder = level("", &[&extended(DOTS, "", &BLINKING.replace("'100'", "'0'")), &layer("", &[[1, 0, 0]])]);
    assert_eq!(folder.picture(backdrop(5, json!({}))), "E... | E... | F... | F... | F...");
}

#[test]
fn a_missing_step_is_refused_only_by_a_scene_that_reaches_it() {
    let folder = level("", &[&extended(DOTS, "", &BLINKING.replace("'5'", "'9'")), &layer("", &[[1, 0, 0]])]);
    assert_eq!(folder.picture(backdrop(2, json!({}))), "E... | E...");
    folder.assert_refuses(backdrop(3, json!({})), &["level.tmx:", "in its animation", "has no tile 9"]);
}

#[test]
fn chunks_far_apart_keep_their_places_and_names() {
    const FAR: i32 = 400_000_000;
    let object = "<objectgroup name='things'><object id='17' gid='3' x='2' y='1'/></objectgroup>";
    let folder = level("infinite='1'", &[DOTS, &chunks("name='land'", &[[-FAR, -FAR, 1], [FAR + 1, FAR, 2]]), object]);
    let content = scene(3, json!({"layers": [using(json!({}))], "camera": {"x": [-FAR, FAR, 0], "y": [-FAR, FAR, 0]}}));
    assert_eq!(folder.picture(&content), "A... | .B.. | ..C.");
    let report = folder.report(&content);
    assert_eq!([names(&report[0]), names(&report[2])], [["land[-400000000,-400000000]"], ["things#17"]]);
}

#[test]
fn a_panning_backdrop_shows_what_the_same_tiles_show_as_sprites() {
    let rows: Vec<[u32; 9]> = (0..9).map(|row| std::array::from_fn(|column| (row * 3 + column as u32) % 5)).collect();
    let animation = BLINKING.replace("'4'", "'1'").replace("'5'", "'2'");
    let turned = "<objectgroup><object gid='1' x='5.3' y='4.5' width='7' height='5' rotation='33'/></objectgroup>";
    let (folder, tileset) =
        (Folder::new(), extended(QUADS, "tilerendersize='grid'", &format!("<tileoffset x='-1' y='1'/>{animation}")));
    for orientation in [
        "'orthogonal' renderorder='left-up'",
        "'isometric'",
        "'staggered'",
        "'oblique' skewx='2' skewy='-1'",
        "'hexagonal' staggeraxis='x'",
    ] {
        let attributes = format!("orientation={orientation} hexsidelength='2'");
        folder.write("level.tmx", map([9, 9], [5, 3], &attributes, &[&tileset, &layer("", &rows), turned]));
        let picture = |key: &str| {
            let camera = json!({"x": {"keys": [[0, -3], [19, 25]]}, "y": {"keys": [[0, 9], [19, -2]]}});
            folder.picture(
                json!({"size": [11, 8], "frames": 20, "fps": 10, "camera": camera, key: [using(json!({}))]})
                    .to_string(),
            )
        };
        assert!(picture("layers").contains('p'));
        assert_eq!(picture("backdrop"), picture("layers"), "{orientation}");
    }
}
