//! Loading, and `SpriteCanvas::update`, without the command around them.

use crate::{
    art::hash,
    features::{use_map, use_trace},
    stopwatch::{Bench, median, milliseconds},
    workloads::{BATTLE, CROWD, Workload},
};
use ronin_render::{
    engine::{Settings, Sprite, SpriteCanvas},
    geometry::{Point, Rect, Size},
    raster::Cell,
    scene::Scene,
};
use serde_json::Value;
use std::{fs, sync::Arc};

struct Walker<'art>(&'art Cell, Point);

impl<'art> Sprite<'art> for Walker<'art> {
    fn position(&self) -> Point {
        self.1
    }

    fn image(&self) -> &'art Cell {
        self.0
    }
}

pub fn time(bench: &Bench) {
    println!("\n| library | ms |\n|---|--:|");
    let row = |name: &str, work: &mut dyn FnMut()| {
        println!("| {name} | {:.3} |", median((0..7).map(|_| milliseconds(&mut *work))))
    };
    if bench.wants("load") {
        let load = |name: &str, scene: Value| {
            let path = bench.save("load", &scene);
            row(name, &mut || _ = Scene::load(&path).unwrap());
        };
        let (mut mapped, mut traced) =
            (BATTLE.scene(bench.seed), Workload { frames: 10_000, ..BATTLE }.scene(bench.seed));
        use_map(&mut mapped, bench, "orthogonal", 32);
        use_trace(&mut traced, bench);
        load("load a scene of 3.6 million numbers", Workload { frames: 400, ..CROWD }.scene(bench.seed));
        load("load a map of a million tiles", mapped);
        load("load a trace of a million lines", traced);
        row("only read those lines and check their syntax, on one core", &mut || {
            let lines = fs::read_to_string(bench.folder.join("run.jsonl")).unwrap();
            lines.lines().for_each(|line| _ = serde_json::from_str::<serde::de::IgnoredAny>(line).unwrap());
        });
    }

    let sheet = Arc::new(image::open(bench.folder.join("32.png")).unwrap().into_rgba8());
    let cell = Cell::region(sheet, Rect::from_xywh(0, 64, 32, 32));
    for count in [100, 1000].into_iter().filter(|_| bench.wants("update")) {
        let mut canvas = SpriteCanvas::new(Size::new(1280, 720), [40, 80, 50], Settings::default());
        for index in 0..count {
            canvas.add(Walker(&cell, Point::new((hash([index]) % 1240) as i64, (hash([index, 1]) % 680) as i64)));
        }
        row(&format!("`SpriteCanvas::update` at 720p, {count} moving sprites of 32x32"), &mut || {
            canvas.sprites_mut().for_each(|(_, walker)| walker.1.x += 1);
            canvas.update();
        });
    }
}
