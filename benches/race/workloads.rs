//! Plain sprites bouncing over a plain tiled backdrop.

use crate::art::{COLUMNS, hash};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct Workload {
    pub name: &'static str,
    pub size: [u64; 2],
    pub frames: u64,
    /// The side of a cell, which also names the sheet.
    pub side: u64,
    pub moving: u64,
    pub still: u64,
    /// The camera's pixels for each frame.
    pub pan: u64,
}

pub const BATTLE: Workload =
    Workload { name: "battle", size: [1280, 720], frames: 600, side: 32, moving: 60, still: 40, pan: 0 };
pub const CROWD: Workload = Workload { name: "crowd", frames: 300, side: 16, moving: 3000, still: 0, ..BATTLE };
pub const SCROLL: Workload = Workload { name: "scroll", pan: 2, ..BATTLE };
pub const WORKLOADS: [Workload; 6] = [
    Workload { name: "duel", moving: 6, still: 10, ..BATTLE },
    BATTLE,
    Workload { name: "smooth", size: [1920, 1080], frames: 300, side: 128, moving: 8, still: 4, pan: 0 },
    Workload { name: "handheld", size: [320, 240], frames: 3000, side: 16, moving: 12, still: 12, pan: 0 },
    SCROLL,
    CROWD,
];

impl Workload {
    pub fn scene(&self, seed: u64) -> Value {
        let &Self { size: [width, height], frames, side, moving, still, pan, .. } = self;
        let (kinds, world) = (u64::from(COLUMNS), [width + pan * frames, height]);
        let grid = |tile: &dyn Fn(u64, u64) -> i64| -> Value {
            (0..=world[1] / side).map(|y| (0..=world[0] / side).map(|x| tile(x, y)).collect::<Value>()).collect()
        };
        let ground = grid(&|x, y| (hash([seed, (x + hash([y / 3]) % 5) / 5, y / 3]) % kinds) as i64);
        let props = grid(&|x, y| {
            Some(hash([seed, x, y]) % (12 * kinds))
                .filter(|&kind| kind < kinds)
                .map_or(-1, |kind| (kinds + kind) as i64)
        });

        let sprite = |index: u64| {
            let track = |value: &dyn Fn(u64) -> u64| {
                if index < moving { (0..frames).map(value).collect() } else { json!(value(0)) }
            };
            let [x, y] = [0, 1].map(|axis| {
                let [start, speed] = [0, 1].map(|part| hash([seed, index, axis, part]));
                let limit = world[axis as usize] - side;
                track(&|frame| ((start % (2 * limit) + speed % 300 * frame / 100) % (2 * limit)).abs_diff(limit))
            });
            let cell = track(&|frame| 2 * kinds + hash([seed, index]) % (kinds - 2) + (frame + index) / 6 % 3);
            json!({"id": format!("s{index}"), "sheet": "art", "x": x, "y": y, "cell": cell})
        };
        json!({
            "size": self.size,
            "frames": frames,
            "sheets": {"art": {"image": format!("{side}.png"), "cell": [side, side]}},
            "backdrop": [{"sheet": "art", "tiles": ground}, {"sheet": "art", "tiles": props}],
            "camera": {"x": if pan > 0 { (0..frames).map(|frame| frame * pan).collect() } else { json!(0) }},
            "sprites": (0..moving + still).map(sprite).collect::<Value>(),
        })
    }
}
