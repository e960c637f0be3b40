//! Scenes like a game's: a Tiled map with a camera that stands or walks, and the same map saved as one picture.

use crate::{
    art::{COLUMNS, hash},
    stopwatch::Bench,
};
use serde_json::{Value, json};
use std::{fs, path::PathBuf};

const FRAMES: u64 = 600;
pub const KINDS: [&str; 3] = ["still", "walk", "painted"];

pub struct Game {
    pub name: &'static str,
    view: [u64; 2],
    /// In tiles.
    extent: [u64; 2],
    /// The sheet of its tiles and their side.
    tiles: (&'static str, u64),
    /// The side of a sprite, which also names its sheet.
    actor: u64,
    actors: u64,
    /// Enlarged props behind the ground, which then covers only the lower part. They move at half the camera's speed.
    hills: u64,
}

pub const GAMES: [Game; 3] = [
    Game {
        name: "dunes",
        view: [960, 540],
        extent: [56, 56],
        tiles: ("textured", 24),
        actor: 32,
        actors: 16,
        hills: 0,
    },
    Game { name: "town", view: [640, 360], extent: [100, 100], tiles: ("16", 16), actor: 16, actors: 16, hills: 0 },
    Game { name: "hills", view: [1920, 1080], extent: [20, 12], tiles: ("128", 128), actor: 128, actors: 6, hills: 8 },
];

impl Game {
    /// Our scene of one of the [`KINDS`], and the baseline's. That reads no maps, so it always gets the picture.
    pub fn scenes(&self, bench: &Bench, kind: &str) -> [PathBuf; 2] {
        let world = self.extent.map(|tiles| tiles * self.tiles.1);
        let map = json!({"map": bench.save(self.name, &self.map(bench.seed))});
        let whole = bench.save("whole", &json!({"size": world, "frames": 1, "backdrop": map}));
        let picture = format!("{}.png", self.name);
        bench.ours(&whole, "--out whole");
        fs::rename(bench.folder.join("whole/frame_0000.png"), bench.folder.join(&picture)).unwrap();

        let mut mapped = self.scene(bench.seed, world, kind != "still");
        let mut flat = mapped.clone();
        mapped["backdrop"] = map;
        flat["sheets"]["ground"] = json!({"image": picture, "cell": world});
        flat["backdrop"] = json!([{"sheet": "ground", "tiles": [[0]]}]);
        let flat = bench.save(&format!("{} {kind} flat", self.name), &flat);
        let ours = if kind == "painted" { flat.clone() } else { bench.save(&format!("{} {kind}", self.name), &mapped) };
        [ours, flat]
    }

    /// Patches of ground, with a prop on one tile in twelve.
    fn map(&self, seed: u64) -> Value {
        let (sheet, side) = self.tiles;
        let [columns, rows] = self.extent;
        let kinds = u64::from(COLUMNS);
        let sky = if self.hills > 0 { rows * 2 / 3 } else { 0 };
        let layer = |tile: &dyn Fn(u64, u64) -> Option<u64>| {
            let numbered =
                |at: u64| tile(at % columns, at / columns).filter(|_| at / columns >= sky).map_or(0, |n| n + 1);
            let data: Vec<u64> = (0..columns * rows).map(numbered).collect();
            json!({"type": "tilelayer", "width": columns, "height": rows, "data": data})
        };
        let ground = layer(&|x, y| Some(hash([seed, (x + hash([y / 4]) % 9) / 9, y / 4]) % 5));
        let props = layer(&|x, y| Some(kinds + hash([seed, x, y]) % (12 * kinds)).filter(|&tile| tile < 2 * kinds));
        let hill = |id: u64| {
            let x = id * columns * side / self.hills;
            let y = (sky + 1) * side + hash([seed, id]) % 200;
            json!({"id": id + 1, "gid": 1 + kinds + id, "x": x, "y": y, "width": 600, "height": 400})
        };
        let hills: Vec<Value> = (0..self.hills).map(hill).collect();
        json!({
            "orientation": "orthogonal", "width": columns, "height": rows, "tilewidth": side, "tileheight": side,
            "tilesets": [{"firstgid": 1, "image": format!("{sheet}.png"), "tilewidth": side, "tileheight": side}],
            "layers": [{"type": "objectgroup", "parallaxx": 0.5, "parallaxy": 0.5, "objects": hills}, ground, props],
        })
    }

    /// All but the backdrop. The sprites bounce round the part of the world that the camera sees.
    fn scene(&self, seed: u64, world: [u64; 2], walks: bool) -> Value {
        let camera = [0, 1].map(|axis| {
            let room = world[axis] - self.view[axis];
            let mut place = (room / 2) as i64;
            let path = (0..FRAMES).map(|frame| {
                place += if walks { step(seed, frame)[axis] } else { 0 };
                bounce(place, room)
            });
            path.collect::<Vec<u64>>()
        });
        let kinds = u64::from(COLUMNS);
        let sprite = |index: u64| {
            let [x, y] = [0, 1].map(|axis| {
                let first = camera[axis].iter().min().unwrap();
                let room = camera[axis].iter().max().unwrap() - first + self.view[axis] - self.actor;
                let [start, speed] = [0, 1].map(|part| hash([seed, index, axis as u64, part]));
                let place = |frame| (start % (2 * room) + speed % 300 * frame / 100) as i64;
                (0..FRAMES).map(|frame| first + bounce(place(frame), room)).collect::<Value>()
            });
            let pose = |frame| 2 * kinds + hash([seed, index]) % (kinds - 2) + (frame + index) / 6 % 3;
            json!({"sheet": "art", "x": x, "y": y, "cell": (0..FRAMES).map(pose).collect::<Value>()})
        };
        json!({
            "size": self.view,
            "frames": FRAMES,
            "sheets": {"art": {"image": format!("{}.png", self.actor), "cell": [self.actor, self.actor]}},
            "camera": {"x": camera[0], "y": camera[1]},
            "sprites": (0..self.actors).map(sprite).collect::<Value>(),
        })
    }
}

/// The camera's move on a frame. It keeps a direction for 40 frames.
fn step(seed: u64, frame: u64) -> [i64; 2] {
    const STEPS: [[i64; 2]; 9] = [[2, 0], [-2, 0], [0, 2], [0, -2], [3, 0], [-3, 0], [1, 1], [-2, 1], [2, -1]];
    STEPS[hash([seed, frame / 40]) as usize % STEPS.len()]
}

/// Folds a distance travelled into a place from 0 to `room`.
fn bounce(travelled: i64, room: u64) -> u64 {
    room - (travelled.rem_euclid(2 * room as i64) as u64).abs_diff(room)
}
