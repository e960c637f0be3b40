//! Each feature through the command, mostly as one change to `battle`, at the usual size and with ten times the work.

use crate::{
    art::{COLUMNS, hash},
    stopwatch::{Bench, median},
    workloads::{BATTLE, CROWD, SCROLL, Workload},
};
use serde_json::{Value, json};
use std::{fmt::Write, fs};

type Change = fn(&mut Value, &Bench);
const AS_IT_IS: Change = |_, _| {};
const RENDER: &str = "--out OUT";
/// For what is slow by nature, or would fill a disk.
const SHORT: Workload = Workload { frames: 60, ..BATTLE };

/// A name, a workload, a change to its scene, and commands of which the last is timed.
const FEATURES: &[(&str, Workload, Change, &[&str])] = &[
    ("plain", BATTLE, AS_IT_IS, &[RENDER]),
    ("summary report", BATTLE, AS_IT_IS, &["--out OUT --report summary"]),
    ("rotated", BATTLE, |scene, _| each_sprite(scene, "rotation", spin(0.0, 360.0)), &[RENDER]),
    ("scaled", BATTLE, |scene, _| each_sprite(scene, "scale", spin(0.5, 2.0)), &[RENDER]),
    ("tinted", BATTLE, |scene, _| each_sprite(scene, "tint", spin("#f80", "#8ff")), &[RENDER]),
    ("translucent", BATTLE, |scene, _| each_sprite(scene, "opacity", spin(0.3, 0.9)), &[RENDER]),
    ("flashing", BATTLE, |scene, _| each_sprite(scene, "flash", spin("#fff0", "#ffff")), &[RENDER]),
    ("blend add", BATTLE, |scene, _| each_sprite(scene, "blend", json!("add")), &[RENDER]),
    ("blend multiply", BATTLE, |scene, _| each_sprite(scene, "blend", json!("multiply")), &[RENDER]),
    ("blend soft-light", BATTLE, |scene, _| each_sprite(scene, "blend", json!("soft-light")), &[RENDER]),
    ("blend screen on scenery, panning", SCROLL, |scene, _| scene["backdrop"][1]["blend"] = json!("screen"), &[RENDER]),
    ("translucent, panning", SCROLL, |scene, _| each_sprite(scene, "opacity", spin(0.3, 0.9)), &[RENDER]),
    (
        "scenery above sprites",
        BATTLE,
        |scene, _| scene["layers"] = json!([{"name": "actors"}, scene["backdrop"][1]]),
        &[RENDER],
    ),
    ("parallax", SCROLL, |scene, _| scene["backdrop"][0]["parallax"] = json!(0.5), &[RENDER]),
    ("animated tiles", BATTLE, animate_tiles, &[RENDER]),
    ("isometric map, panning", SCROLL, |scene, bench| use_map(scene, bench, "isometric", 16), &[RENDER]),
    ("hexagonal map, panning", SCROLL, |scene, bench| use_map(scene, bench, "hexagonal", 32), &[RENDER]),
    ("photograph", SHORT, use_photograph, &[RENDER]),
    ("photograph, panning", Workload { frames: 60, ..SCROLL }, use_photograph, &[RENDER]),
    ("a ticking label on each sprite", BATTLE, add_labels, &[RENDER]),
    ("a page of text, typed out", BATTLE, add_page, &[RENDER]),
    ("parents, five deep", BATTLE, chain_sprites, &[RENDER]),
    ("following camera", SCROLL, follow_a_sprite, &[RENDER]),
    ("nine-slices, resizing", BATTLE, use_nine_slices, &[RENDER]),
    ("drifting scenery", BATTLE, |scene, _| scene["backdrop"][1]["offset"] = spin([0, 0], [97, 0]), &[RENDER]),
    ("fading scenery", BATTLE, |scene, _| scene["backdrop"][1]["opacity"] = spin(0.3, 0.9), &[RENDER]),
    ("short lives, unsorted", BATTLE, shorten_lives, &[RENDER]),
    ("trace", BATTLE, use_trace, &[RENDER]),
    ("single", BATTLE, AS_IT_IS, &["--out OUT --buffer single"]),
    ("triple", BATTLE, AS_IT_IS, &["--out OUT --buffer triple"]),
    ("pixel deadline", BATTLE, AS_IT_IS, &["--out OUT --deadline 400000"]),
    ("clock deadline", BATTLE, AS_IT_IS, &["--out OUT --deadline 8ms"]),
    ("strategy full", BATTLE, AS_IT_IS, &["--out OUT --strategy full"]),
    ("strategy bbox", BATTLE, AS_IT_IS, &["--out OUT --strategy bbox"]),
    ("strategy region", BATTLE, AS_IT_IS, &["--out OUT --strategy region"]),
    ("strategy grid", BATTLE, AS_IT_IS, &["--out OUT --strategy grid"]),
    ("strategy merge", BATTLE, AS_IT_IS, &["--out OUT --strategy merge"]),
    ("strategy lvgl", BATTLE, AS_IT_IS, &["--out OUT --strategy lvgl"]),
    ("strategy slint", BATTLE, AS_IT_IS, &["--out OUT --strategy slint"]),
    ("strategy trim", BATTLE, AS_IT_IS, &["--out OUT --strategy trim"]),
    ("strategy optimal", BATTLE, AS_IT_IS, &["--out OUT --strategy optimal"]),
    ("--overlay", BATTLE, AS_IT_IS, &["--out OUT --overlay"]),
    ("--scale 2", BATTLE, AS_IT_IS, &["--out OUT --scale 2"]),
    ("--apng", BATTLE, AS_IT_IS, &["--apng OUT/all.png"]),
    ("--html", BATTLE, AS_IT_IS, &["--html OUT/page.html"]),
    ("--raw", BATTLE, AS_IT_IS, &["--raw"]),
    ("compare", BATTLE, AS_IT_IS, &["compare SCENE"]),
    ("audit", SHORT, AS_IT_IS, &["--out shots", "audit shots --rects shots/report.json"]),
    ("check", SHORT, AS_IT_IS, &["check SCENE --golden golden --update", "check SCENE --golden golden"]),
    ("--png small", Workload { frames: 6, ..BATTLE }, AS_IT_IS, &["--out OUT --png small"]),
];

pub fn time(bench: &Bench) {
    let lap = |name: &str, scene: &Value, commands: &[&str], rounds: usize| {
        let (scene, (timed, before)) = (bench.save(name, scene), commands.split_last().unwrap());
        before.iter().for_each(|words| _ = bench.ours(&scene, words));
        median((0..rounds).map(|_| bench.ours(&scene, timed).ms))
    };
    println!("\n| feature | frames | ms | with ten times the frames, times as long |\n|---|--:|--:|--:|");
    for &(name, workload, change, commands) in FEATURES.iter().filter(|feature| bench.wants(feature.0)) {
        let [long, usual] = [(10, 1), (1, 3)].map(|(times, rounds)| {
            let mut scene = Workload { frames: workload.frames * times, ..workload }.scene(bench.seed);
            change(&mut scene, bench);
            lap(name, &scene, commands, rounds)
        });
        println!("| {name} | {} | {usual:.0} | {:.1} |", workload.frames, long / usual);
    }

    println!("\n| 30 frames of `crowd` | ms | with ten times the sprites and pixels, times as long |\n|---|--:|--:|");
    for strategy in ronin_render::engine::strategy::all() {
        let (name, words) =
            (format!("scaling {}", strategy.name()), format!("{RENDER} --strategy {}", strategy.name()));
        if bench.wants(&name) {
            let usual = Workload { frames: 30, ..CROWD };
            let large = Workload { size: [4048, 2277], moving: 30_000, ..usual };
            let [usual, large] = [usual, large].map(|workload| lap(&name, &workload.scene(bench.seed), &[&words], 3));
            println!("| {} | {usual:.0} | {:.1} |", strategy.name(), large / usual);
        }
    }
    if bench.wants("start-up") {
        let tiny = Workload { size: [64, 64], frames: 1, side: 16, moving: 1, still: 0, ..BATTLE };
        println!("\nstart-up, one frame of 64x64: {:.1} ms", lap("start-up", &tiny.scene(bench.seed), &[RENDER], 21));
    }
}

fn spin<T: serde::Serialize>(from: T, to: T) -> Value {
    json!({"keys": [[0, from], [97, to]], "repeat": "pingpong"})
}

fn each_sprite(scene: &mut Value, key: &str, track: Value) {
    sprites(scene).iter_mut().for_each(|sprite| sprite[key] = track.clone());
}

fn animate_tiles(scene: &mut Value, _: &Bench) {
    scene["sheets"]["art"]["animations"] = json!({"water": {"cells": [0, 1, 2, 3], "hold": 4}});
    let tiles =
        scene["backdrop"][0]["tiles"].as_array_mut().unwrap().iter_mut().flat_map(|row| row.as_array_mut().unwrap());
    tiles.filter(|tile| tile.as_u64() < Some(u64::from(COLUMNS) / 4)).for_each(|tile| *tile = json!("water"));
}

fn sprites(scene: &mut Value) -> &mut Vec<Value> {
    scene["sprites"].as_array_mut().unwrap()
}

/// Six glyphs for each sprite.
fn add_labels(scene: &mut Value, _: &Bench) {
    let label = |sprite: &Value| json!({"parent": sprite["id"], "text": "HP {}", "number": spin(1000, 1097), "y": -10});
    let labels: Vec<Value> = sprites(scene).iter().map(label).collect();
    sprites(scene).extend(labels);
}

fn add_page(scene: &mut Value, _: &Bench) {
    let text = "The ronin crossed the bridge at dusk. ".repeat(50);
    sprites(scene).push(json!({"text": text, "wrap": 600, "x": 40, "y": 40, "reveal": spin(0, text.len())}));
}

/// The same number of sprites, of which four in five swing round the one before.
fn chain_sprites(scene: &mut Value, _: &Bench) {
    for family in sprites(scene).chunks_mut(5) {
        for index in 1..family.len() {
            family[index]["parent"] = family[index - 1]["id"].clone();
            family[index]["x"] = spin(-40, 40);
            family[index]["y"] = json!(24);
        }
    }
}

/// The same pan, led by a sprite.
fn follow_a_sprite(scene: &mut Value, _: &Bench) {
    let centre = |edge: &Value| edge.as_u64().unwrap() + SCROLL.size[0] / 2;
    let path: Vec<u64> = scene["camera"]["x"].as_array().unwrap().iter().map(centre).collect();
    sprites(scene).push(json!({"id": "leader", "x": path, "y": SCROLL.size[1] / 2}));
    scene["camera"] = json!({"follow": "leader", "bounds": "backdrop"});
}

fn use_nine_slices(scene: &mut Value, _: &Bench) {
    scene["sheets"]["boxes"] = scene["sheets"]["art"].clone();
    scene["sheets"]["boxes"]["slice"] = json!(8);
    each_sprite(scene, "sheet", json!("boxes"));
    each_sprite(scene, "width", spin(24, 64));
}

/// As many sprites on each frame, but each is there for ten frames, and they are listed in no order of time.
fn shorten_lives(scene: &mut Value, bench: &Bench) {
    let frames = scene["frames"].as_u64().unwrap();
    let spark = |index: u64| {
        let [from, x, y] = [(0, frames), (1, BATTLE.size[0]), (2, BATTLE.size[1])]
            .map(|(part, limit)| hash([bench.seed, index, part]) % limit);
        json!({"sheet": "art", "cell": 2 * COLUMNS, "from": from, "until": from + 10, "x": x, "y": y})
    };
    scene["sprites"] = (0..frames * (BATTLE.moving + BATTLE.still) / 10).map(spark).collect();
}

fn use_photograph(scene: &mut Value, _: &Bench) {
    scene["sheets"]["photograph"] = json!({"image": "photograph.png"});
    scene["backdrop"] = json!({"sheet": "photograph", "repeat": true});
}

/// A map of a million tiles, in which the view stays well inside.
pub fn use_map(scene: &mut Value, bench: &Bench, orientation: &str, tile_height: u32) {
    let tiles: Vec<u64> = (0..1_000_000)
        .map(|at| 1 + 2 * u64::from(COLUMNS) + hash([bench.seed, at % 1000 / 4, at / 4000]) % 8)
        .collect();
    let map = json!({
        "orientation": orientation, "width": 1000, "height": 1000, "tilewidth": 32, "tileheight": tile_height,
        "hexsidelength": 16, "staggeraxis": "y", "staggerindex": "odd",
        "tilesets": [{"firstgid": 1, "name": "art", "image": "32.png", "tilewidth": 32, "tileheight": 32}],
        "layers": [{"type": "tilelayer", "name": "ground", "width": 1000, "height": 1000, "data": tiles}],
    });
    scene["backdrop"] = json!({"map": bench.save(orientation, &map), "offset": [-9000, -7600]});
}

/// The same sprites, as a game would have logged them.
pub fn use_trace(scene: &mut Value, bench: &Bench) {
    let (sprites, mut lines) = (scene.as_object_mut().unwrap().remove("sprites").unwrap(), String::new());
    for frame in 0..scene["frames"].as_u64().unwrap() as usize {
        for sprite in sprites.as_array().unwrap() {
            let [id, x, y, cell] = ["id", "x", "y", "cell"].map(|key| sprite[key].get(frame).unwrap_or(&sprite[key]));
            writeln!(lines, r#"{{"frame":{frame},"id":{id},"sheet":"art","x":{x},"y":{y},"cell":{cell}}}"#).unwrap();
        }
    }
    fs::write(bench.folder.join("run.jsonl"), lines).unwrap();
    scene["trace"] = json!("run.jsonl");
}
