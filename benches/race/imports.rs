//! Loading each kind of file, at the usual size and at ten times that. A view of one pixel leaves only the loading.

#[path = "../../tests/suite/aseprite/writer.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod aseprite;

use crate::{
    art::{COLUMNS, hash},
    stopwatch::{Bench, median},
};
use aseprite::{AseCel, AseFile, AseLayer, LAYER, on};
use image::{Frame, RgbaImage, codecs::gif::GifEncoder, imageops};
use serde_json::{Value, json};
use std::fs;

/// Makes a file of some times the usual size.
type Maker = fn(&Bench, u32) -> Vec<u8>;

/// A name, the scene's key for such a file, and its maker.
const FILES: [(&str, &str, Maker); 6] = [
    ("load Aseprite: 60 frames of 128x128, 6 layers", "atlas", aseprite_file),
    ("load GIF: 60 frames of 128x128", "atlas", gif),
    ("load APNG: 60 frames of 128x128", "atlas", apng),
    ("load LDtk: a level of 30,000 tiles", "map", |bench, times| ldtk(bench, 1, 100 * times)),
    ("load LDtk: one of 20 levels of 6,000 tiles", "map", |bench, times| ldtk(bench, 20 * times, 20)),
    ("load Tiled: an oblique map of 100,000 tiles", "map", oblique_map),
];

const FRAMES: u32 = 60;
const SIDE: u32 = 128;

pub fn time(bench: &Bench) {
    println!("\n| file | kB | ms | ten times as large, times as long |\n|---|--:|--:|--:|");
    for (name, key, make) in FILES.into_iter().filter(|(name, ..)| bench.wants(name)) {
        let mut scene = json!({"size": [1, 1], "frames": 1});
        match key {
            "atlas" => scene["sheets"] = json!({"art": {"atlas": "imported"}}),
            _ => scene["backdrop"] = json!({"map": "imported"}),
        }
        let scene = bench.save(name, &scene);
        let [(bytes, usual), (_, large)] = [1, 10].map(|times| {
            let file = make(bench, times);
            fs::write(bench.folder.join("imported"), &file).unwrap();
            (file.len(), median((0..5).map(|_| bench.ours(&scene, "--raw").ms)))
        });
        println!("| {name} | {} | {usual:.0} | {:.1} |", bytes / 1000, large / usual);
    }
}

/// The actors of a sheet, enlarged to `SIDE`, in turn and for ever.
fn actors(bench: &Bench, sheet: &str) -> impl Iterator<Item = RgbaImage> + use<> {
    let sheet = image::open(bench.folder.join(sheet)).unwrap().into_rgba8();
    let side = sheet.width() / COLUMNS;
    let actor = |column| imageops::crop_imm(&sheet, column * side, 2 * side, side, side).to_image();
    let all: Vec<_> =
        (0..COLUMNS).map(|column| imageops::resize(&actor(column), SIDE, SIDE, imageops::Nearest)).collect();
    all.into_iter().cycle()
}

/// The top layer multiplies.
fn aseprite_file(bench: &Bench, times: u32) -> Vec<u8> {
    let mut actors = actors(bench, "128.png");
    let size = [SIDE as u16; 2];
    let mut cel = |layer| AseCel { at: [layer as i16 - 3, 0], ..on(layer) }.pixels(size, &actors.next().unwrap());
    let mut frames: Vec<Vec<_>> = (0..FRAMES * times).map(|_| (0..6).map(&mut cel).collect()).collect();
    frames[0].splice(..0, [0, 0, 0, 0, 0, 1].map(|blend| AseLayer { blend, ..LAYER }.named("layer")));
    AseFile::new(size, frames).bytes()
}

fn gif(bench: &Bench, times: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let frames = actors(bench, "32.png").take((FRAMES * times) as usize).map(Frame::new);
    GifEncoder::new(&mut file).encode_frames(frames).unwrap();
    file
}

fn apng(bench: &Bench, times: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE, SIDE);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(FRAMES * times, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for frame in actors(bench, "128.png").take((FRAMES * times) as usize) {
        writer.write_image_data(&frame).unwrap();
    }
    writer.finish().unwrap();
    file
}

/// Levels of 100 columns and three layers, in each of which one tile in ten is stacked.
fn ldtk(bench: &Bench, levels: u32, rows: u32) -> Vec<u8> {
    let tile = |place: u64| {
        let square = if place % 10 == 9 { place - 1 } else { place };
        let id = hash([bench.seed, place]) % u64::from(COLUMNS);
        json!({"px": [square % 100 * 16, square / 100 * 16], "src": [id * 16, 0], "f": id % 4, "t": id, "d": [1, square], "a": 1})
    };
    let tiles: Vec<Value> = (0..100 * u64::from(rows)).map(tile).collect();
    let layer = json!({"__identifier": "Tiles", "__gridSize": 16, "__tilesetDefUid": 1, "autoLayerTiles": tiles});
    let level =
        json!({"identifier": "Level", "pxWid": 1600, "pxHei": rows * 16, "layerInstances": [layer, layer, layer]});
    let defs = json!({"tilesets": [{"uid": 1, "relPath": "16.png", "tileGridSize": 16}]});
    let levels = vec![level.to_string(); levels as usize].join(",");
    format!(r#"{{"jsonVersion": "1.5.3", "defs": {defs}, "levels": [{levels}]}}"#).into()
}

fn oblique_map(bench: &Bench, times: u32) -> Vec<u8> {
    let rows = 100 * times;
    let tiles: Vec<u64> =
        (0..1000 * u64::from(rows)).map(|at| 1 + hash([bench.seed, at]) % u64::from(COLUMNS)).collect();
    let map = json!({
        "orientation": "oblique", "skewx": 8, "width": 1000, "height": rows, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "image": "16.png", "tilewidth": 16, "tileheight": 16}],
        "layers": [{"type": "tilelayer", "width": 1000, "height": rows, "data": tiles}],
    });
    map.to_string().into()
}
