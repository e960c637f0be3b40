//! Aseprite's own files, as atlases and as pictures.

mod writer;

use crate::support::{Project, drawing, record};
use ronin_render::scene::Scene;
use serde_json::{Value, json};
use writer::*;

fn drawn(cel: AseCel, rows: &str) -> Vec<u8> {
    let picture = drawing(rows);
    cel.pixels([picture.width() as u16, picture.height() as u16], &picture)
}

/// A scene that shows the file's frames in turn, unless `sprite` says otherwise.
fn project(file: &AseFile, frames: usize, mut sheet: Value, mut sprite: Value) -> Project {
    sheet["atlas"] = json!("hero.aseprite");
    sprite["sheet"] = json!("hero");
    let scene = json!({"size": file.size, "frames": frames, "fps": 10, "sheets": {"hero": sheet}, "sprites": [sprite]});
    let project = Project::with_scene(&scene);
    project.write("hero.aseprite", file.bytes());
    project
}

fn playing(file: &AseFile, sheet: Value) -> Project {
    project(file, file.frames.len(), sheet, json!({"animation": "all"}))
}

fn frames(file: &AseFile) -> Vec<String> {
    playing(file, json!({})).frames()
}

/// The first frame, over black.
fn colors(file: &AseFile) -> Vec<u8> {
    record(&playing(file, json!({})).scene()).remove(0).picture.into_raw()
}

#[test]
fn cels_are_placed_clipped_and_linked() {
    let first = vec![
        LAYER.named("back"),
        LAYER.named("front"),
        drawn(AseCel { at: [1, 0], ..on(1) }, "G G/ GG"),
        drawn(AseCel { at: [-1, -1], ..on(0) }, "WWW/WRB/WBR"),
    ];
    let second = vec![on(0).plain_pixels([1, 1], &[255; 4]), AseCel { at: [0, 1], ..on(1) }.linked_to(0)];
    let file = AseFile::new([3, 2], [first, second, vec![]]);
    assert_eq!(frames(&file), ["RG./BRG", "W../G.G", ".../..."]);
}

#[test]
fn only_chooses_layers_and_groups_and_a_reference_is_never_drawn() {
    let layers = [
        LAYER.named("body"),
        AseLayer { flags: 0, ..GROUP }.named("gear"),
        AseLayer { level: 1, ..LAYER }.named("hat"),
        AseLayer { level: 1, flags: 0, ..LAYER }.named("body"),
        AseLayer { flags: VISIBLE | REFERENCE, ..LAYER }.named("sketch"),
    ];
    let cels = [(0, "R   "), (2, " G  "), (3, "  B "), (4, "WWWW")].map(|(layer, row)| drawn(on(layer), row));
    let file = AseFile::new([4, 1], [[&layers[..], &cels].concat()]);
    assert_eq!(frames(&file), ["R..."]);
    for (only, expected) in [("gear", ".G.."), ("hat", ".G.."), ("body", "R.B."), ("gear/body", "..B.")] {
        assert_eq!(playing(&file, json!({"only": [only]})).frames(), [expected], "{only}");
    }
    playing(&file, json!({"only": ["hatt"]})).run("scene.json --raw").exits(2).says(r#"did you mean "hat"?"#);
}

#[test]
fn a_z_index_moves_a_cel_among_the_layers() {
    let frame = |z_index| vec![drawn(AseCel { z_index, ..on(0) }, "RRR"), drawn(on(1), "GG"), drawn(on(2), "B")];
    let first = [vec![LAYER.named("a"), LAYER.named("b"), LAYER.named("c")], frame(0)].concat();
    assert_eq!(frames(&AseFile::new([3, 1], [first, frame(1), frame(2)])), ["BGR", "BRR", "RRR"]);
}

#[test]
fn grey_and_indexed_files_have_their_colours() {
    let grey = AseFile::new([3, 1], [vec![LAYER.named(""), on(0).pixels([3, 1], &[255, 255, 127, 255, 255, 0])]]);
    assert_eq!(frames(&AseFile { bits: 16, ..grey }), ["Ww."]);

    let indexed = |flags, palette| {
        let layer = AseLayer { flags, ..LAYER }.named("");
        let first = vec![palette, layer, on(0).pixels([3, 1], &[0, 1, 2])];
        let recolored = vec![writer::palette(&[[255; 4]]), on(0).linked_to(0)];
        frames(&AseFile { bits: 8, transparent_index: 1, ..AseFile::new([3, 1], [first, recolored]) })
    };
    let mut long = vec![[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 127]];
    long.resize(300, [0; 4]);
    assert_eq!(indexed(VISIBLE, palette(&long)), ["R.b", "W.b"]);
    assert_eq!(indexed(VISIBLE | BACKGROUND, old_palette(&[[255, 0, 0], [0, 255, 0], [0, 0, 255]])), ["RGB", "WGB"]);
}

#[test]
fn blend_modes_follow_their_formulas() {
    // Worked out from the W3C's formulas for 0.8, 0.4, 0.2 under 0.2, 0.6, 1.0.
    let expected: [[u8; 3]; 19] = [
        [51, 153, 255],
        [41, 61, 51],
        [214, 194, 255],
        [173, 122, 102],
        [51, 102, 51],
        [204, 153, 255],
        [255, 255, 255],
        [0, 0, 51],
        [82, 133, 255],
        [180, 114, 114],
        [153, 51, 204],
        [173, 133, 204],
        [65, 142, 218],
        [230, 94, 26],
        [45, 147, 249],
        [210, 108, 57],
        [255, 255, 255],
        [153, 0, 0],
        [255, 170, 51],
    ];
    for (blend, expected) in (0..).zip(expected) {
        let layers = vec![LAYER.named("under"), AseLayer { blend, ..LAYER }.named("over")];
        let cels =
            vec![on(0).pixels([1, 1], &[204, 102, 51, 255]), on(1).pixels([2, 1], &[51, 153, 255, 255].repeat(2))];
        let shown = colors(&AseFile::new([2, 1], [[layers, cels].concat()]));
        assert!(shown.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "mode {blend} gave {shown:?}");
        assert_eq!(shown[3..], [51, 153, 255], "over nothing, mode {blend} is normal");
    }
}

#[test]
fn opacities_multiply_and_a_group_has_one_only_if_it_is_composed() {
    let chunks = vec![
        AseLayer { opacity: 51, ..GROUP }.named("group"),
        AseLayer { level: 1, ..LAYER }.named("solid"),
        AseLayer { level: 1, opacity: 102, ..LAYER }.named("veil"),
        drawn(on(1), "R"),
        drawn(AseCel { opacity: 128, ..on(2) }, "G"),
    ];
    let file = AseFile::new([1, 1], [chunks]);
    assert_eq!(colors(&file), [204, 51, 0]);
    assert_eq!(colors(&AseFile { composes_groups: true, ..file }), [41, 10, 0]);
}

#[test]
fn a_tilemap_flips_its_tiles() {
    let tiles = [1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 1 | 1 << 29 | 1 << 31, 0, 9];
    let chunks = vec![
        tileset(2, [2, 2], &drawing("  /  /RG/BW")),
        AseLayer { kind: 2, ..LAYER }.named("tiles"),
        AseCel { at: [-1, 0], ..on(0) }.tiles([7, 1], &tiles),
    ];
    assert_eq!(frames(&AseFile::new([13, 2], [chunks])), ["GGRBWRBBR..../WWBRGGWWG...."]);
}

#[test]
fn tags_durations_names_and_pivots_are_those_of_an_export() {
    let tagged = tags(&[("swing", [0, 2], 3, 0), ("hit", [1, 2], 0, 0), ("lost", [2, 7], 0, 0)]);
    let first = vec![LAYER.named(""), tagged, slice_with_pivot([1, 0], [1, 0]), drawn(on(0), "R")];
    let mut file = AseFile::new([1, 1], [first, vec![drawn(on(0), "G")], vec![drawn(on(0), "B")]]);
    file.frames[1].0 = 200;
    let shown = |sprite| project(&file, 7, json!({}), sprite).frames().concat();
    assert_eq!(shown(json!({"animation": "swing"})), "BGGRGGB");
    assert_eq!(shown(json!({"animation": "hit"})), "GGBGGBG");
    assert_eq!(shown(json!({"animation": "all"})), "RGGBRGG");
    assert_eq!(shown(json!({"cell": "hero 2.aseprite", "anchor": "pivot", "x": 2})), "BBBBBBB");
    project(&file, 1, json!({}), json!({"animation": "lost"})).run("scene.json --raw").exits(2).says("past the last");
}

#[test]
fn the_first_frame_serves_as_a_picture() {
    let file = AseFile::new([2, 1], [vec![LAYER.named(""), drawn(on(0), "RG")], vec![drawn(on(0), "BB")]]);
    let project = Project::with_scene(&json!({
        "size": [3, 1], "frames": 1, "backdrop": {"map": "map.tmx"},
        "sheets": {"art": {"image": "art.ase", "cell": [1, 1]}}, "sprites": [{"sheet": "art", "cell": 1, "x": 2}],
    }));
    let map = "<map width='2' height='1' tilewidth='1' tileheight='1'>
        <tileset firstgid='1' tilewidth='1' tileheight='1'><image source='art.ase'/></tileset>
        <layer width='2' height='1'><data encoding='csv'>2,1</data></layer></map>";
    assert_eq!(project.write("art.ase", file.bytes()).write("map.tmx", map).frames(), ["GRG"]);
    project.run("art.ase --raw").exits(2).says(r#"name it as a sheet's "atlas""#);
}

#[test]
fn a_broken_file_is_refused_at_its_place_and_never_panics() {
    let chunks = vec![
        palette(&[[9; 4]]),
        tileset(2, [1, 1], &drawing(" /R")),
        GROUP.named("group"),
        AseLayer { kind: 2, level: 1, ..LAYER }.named("tiles"),
        AseLayer { blend: 12, ..LAYER }.named("ink"),
        tags(&[("all", [0, 1], 2, 3)]),
        on(1).tiles([2, 1], &[1, 1]),
        drawn(on(2), "GG"),
    ];
    let file = AseFile { composes_groups: true, ..AseFile::new([2, 1], [chunks, vec![on(2).linked_to(0)]]) };
    let project = playing(&file, json!({}));
    let bytes = file.bytes();
    let refusal = |bytes: &[u8]| {
        let loaded = Scene::load(project.write("hero.aseprite", bytes).path("scene.json"));
        loaded.err().map(|error| error.to_string())
    };
    assert_eq!(refusal(&bytes), None);
    for length in 6..bytes.len() {
        assert!(refusal(&bytes[..length]).is_some_and(|error| error.contains("cut short")), "at {length}");
    }
    let mut messages = String::new();
    for (place, value) in (0..bytes.len()).flat_map(|place| [(place, 0), (place, 3), (place, 255)]) {
        let mut changed = bytes.clone();
        changed[place] = value;
        messages.extend(refusal(&changed));
    }
    assert!(messages.contains(r#"frame 0: layer "ink": the pixels are damaged"#));
    assert!(messages.contains("frame 0: the chunk at byte 144: it is cut short"));
}

#[test]
fn a_small_file_that_asks_for_too_much_is_refused_before_any_is_drawn() {
    let refusal = |file: &AseFile| project(file, 1, json!({}), json!({})).run("scene.json --raw").exits(2);
    let vast_cel = vec![LAYER.named(""), on(0).pixels([60_000, 60_000], &[])];
    refusal(&AseFile::new([1, 1], [vast_cel])).says("pixels of cels");
    refusal(&AseFile::new([1000, 1000], vec![vec![]; 1000])).says("pixels of images");
}
