//! Small scenes that use every part of the format, each made from a seed.

use crate::support::Project;
use image::RgbaImage;
use ronin_render::raster::Blend;
use serde_json::{Value, json};

pub const FRAMES: i64 = 12;

/// A seeded stream of choices (SplitMix64).
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, end: i64) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end as u64) as i64
    }

    pub fn one_in(&mut self, count: i64) -> bool {
        self.below(count) == 0
    }

    fn pick(&mut self, choices: &Value) -> Value {
        choices[self.below(choices.as_array().unwrap().len() as i64) as usize].clone()
    }

    fn track(&mut self, moves: bool, mut value: impl FnMut(&mut Self) -> Value) -> Value {
        match self.below(3) {
            0 => value(self),
            1 => (0..=self.below(FRAMES)).map(|_| value(self)).collect(),
            _ => {
                let mut frame = self.below(5) - 3;
                let keys: Value =
                    (0..=self.below(3)).map(|_| (frame += 1 + self.below(3), json!([frame, value(self)])).1).collect();
                match self.below(3) {
                    0 => json!({"keys": keys, "repeat": "loop", "period": 7 + self.below(2)}),
                    _ if !moves => json!({"keys": keys}),
                    _ => json!({
                        "keys": keys,
                        "repeat": self.pick(&json!(["once", "loop", "pingpong"])),
                        "ease": self.pick(&json!(["step", "linear", "in", "out", "in-out"])),
                    }),
                }
            }
        }
    }

    fn scenery(&mut self, name: &str, blends: bool) -> Value {
        let tiles = json!([0, 1, 2, 5, null, -1, "spin", "swing"]);
        let rows: Value = (0..3).map(|row| (0..4 - row).map(|_| self.pick(&tiles)).collect::<Value>()).collect();
        let edit = |dice: &mut Self| json!({"frame": dice.below(FRAMES), "at": [dice.below(4), dice.below(3)], "tile": dice.pick(&tiles)});
        json!({
            "name": name,
            "sheet": "grid",
            "tiles": rows,
            "offset": match self.below(6) {
                0 => self.track(true, |dice| json!([dice.below(20) - 10, dice.below(3)])),
                1 => json!([self.track(true, |dice| json!(dice.below(40) as f64 / 2.0)), self.below(20) - 10]),
                _ => json!([self.below(20) - 10, self.below(20) - 10]),
            },
            "repeat": self.pick(&json!([true, true, false, [true, false]])),
            "parallax": self.pick(&json!([1, 1, 1, 0, [0.5, 1.25]])),
            "opacity": match blends && self.one_in(3) {
                true => self.track(true, |dice| dice.pick(&json!([0, 0.6, 1]))),
                false => json!(1),
            },
            "blend": if blends && self.one_in(3) { Blend::NAMED[self.below(13) as usize].0 } else { "normal" },
            "edits": (0..self.below(4)).map(|_| edit(self)).collect::<Value>(),
        })
    }

    fn sprite(&mut self, blends: bool) -> Value {
        let mut sprite = json!({"sheet": self.pick(&json!(["grid", "grid", "plain", "whole", "font", "panel"])), "layer": self.pick(&json!(["low", "high"]))});
        let is_still = self.one_in(3);
        for axis in ["x", "y"] {
            let place = |dice: &mut Self| json!(dice.below(120) as f64 / 2.0 - 12.0);
            sprite[axis] = if is_still { place(self) } else { self.track(true, place) };
        }
        let mut optional = vec![
            ("z", true, json!([0, 1, -1, 0.5])),
            ("offset_y", true, json!([0, -3.5, 4])),
            ("rotation", true, json!([0, 90, 180, -90, 33.3, 450, -171])),
            ("scale", true, json!([1, 2, 0.5, 1.5, 0])),
            ("scale_x", true, json!([1, -1, -2.5])),
            ("scale_y", true, json!([1, -1, 3])),
            ("visible", false, json!([true, true, false])),
            ("flip_x", false, json!([true, false])),
            ("flip_y", false, json!([true, false])),
        ];
        if sprite["sheet"] == "panel" {
            sprite["width"] = self.track(true, |dice| dice.pick(&json!([0, 3, 11, 30.5])));
            optional.push(("height", true, json!([-1, 2, 8, 17])));
        }
        if sprite["sheet"] == "font" {
            let texts = json!(["ab {}", "{:03}a", "a bb  aab\nba {} b ", "\n  abba{}b a", "{}"]);
            sprite["text"] = self.track(false, |dice| dice.pick(&texts));
            sprite["number"] = self.track(true, |dice| dice.pick(&json!([0, 7, -12.5, 99, 100])));
            sprite["align"] = self.pick(&json!(["left", "center", "right"]));
            if self.one_in(2) {
                sprite["wrap"] = json!(1 + self.below(20));
            }
            optional.push(("reveal", true, json!([0, 2.5, 6, 20])));
        }
        if sprite["sheet"] == "grid" {
            optional.extend([
                ("cell", false, json!([0, 1, 2, 3, 4])),
                ("animation", false, json!(["spin", "swing", "fade", null])),
            ]);
        }
        if blends {
            optional.extend([
                ("opacity", true, json!([1, 0.5, 0, 1.5])),
                ("tint", true, json!(["#fff", "#f80", "#2040c0"])),
                ("flash", true, json!(["#fff", "#ffffff00", "#ff400090"])),
                ("blend", false, json!(Blend::NAMED.map(|(name, _)| name))),
            ]);
        }
        for (key, moves, values) in optional {
            if self.one_in(4) {
                sprite[key] = self.track(moves, |dice| dice.pick(&values));
            }
        }
        if self.one_in(2) {
            sprite["anchor"] = json!([self.below(14) - 3, self.below(14) - 3]);
        }
        if self.one_in(3) {
            (sprite["from"], sprite["until"]) = (json!(self.below(5)), json!(5 + self.below(FRAMES)));
        }
        sprite
    }

    /// Sprites called `s0`, `s1` and so on, some of them children of others that come earlier or later.
    fn sprites(&mut self, blends: bool) -> Vec<Value> {
        let mut sprites = Vec::new();
        for number in 0..self.below(9) {
            let mut sprite = self.sprite(blends);
            sprite["id"] = json!(format!("s{number}"));
            if number > 0 && self.one_in(3) {
                sprite["parent"] = json!(format!("s{}", self.below(number)));
                for axis in ["x", "y"] {
                    sprite[axis] = self.track(true, |dice| json!(dice.below(30) as f64 / 2.0 - 5.0));
                }
                if self.one_in(2) {
                    sprite.as_object_mut().unwrap().remove("layer");
                }
            }
            sprites.insert(self.below(number + 1) as usize, sprite);
        }
        sprites
    }
}

/// Half of the seeds give a scene that fits a palette.
pub fn project(seed: u64) -> Project {
    let mut dice = Dice(seed);
    let blends = seed % 2 == 1;
    let camera = |dice: &mut Dice| dice.pick(&json!([0, 0, 0, 0, 1, 2, -3, 7.5, 90]));
    let mut scene = json!({
        "size": [20 + dice.below(60), 16 + dice.below(24)],
        "frames": FRAMES,
        "background": "#123",
        "sheets": {
            "grid": {"image": "art.png", "cell": [7, 5], "margin": 1, "spacing": dice.below(2), "color_key": "#004080", "animations": {
                "spin": {"cells": [0, 1, 2], "hold": 3},
                "swing": {"cells": [3, 4, 5], "hold": [1, 4, 2], "repeat": "pingpong"},
                "fade": {"cells": [2, 0, 4], "repeat": "once"},
            }},
            "font": {"image": "art.png", "cell": [3, 4], "chars": "0123456789-ab"},
            "panel": {"image": "art.png", "cell": [8, 6], "slice": dice.pick(&json!([0, 2, [1, 0, 3, 2]]))},
            "whole": {"images": ["art.png"]},
            "plain": {"color": if blends { "#ff000080" } else { "#f00" }, "size": [1 + dice.below(50), 1 + dice.below(12)]},
        },
        "camera": if dice.one_in(2) { json!({}) } else { json!({"x": dice.track(true, camera), "y": dice.track(true, camera)}) },
        "backdrop": (0..dice.below(3)).map(|_| dice.scenery("floor", blends)).collect::<Value>(),
        "layers": match dice.one_in(4) {
            true => json!([{"name": "low", "sort": "y"}, dice.scenery("roof", blends), {"name": "high", "parallax": 0}]),
            false => json!([{"name": "low", "sort": "y"}, {"name": "high"}]),
        },
        "sprites": dice.sprites(blends),
    });
    if scene["sprites"][0].is_object() && dice.one_in(4) {
        scene["camera"]["follow"] = json!("s0");
        scene["camera"]["bounds"] = dice.pick(&json!([null, [-20, -9, 90, 50], [3, 2, 30, 200]]));
    }
    let project = Project::with_scene(&scene);
    let alphas = if blends { [0, 90, 200, 255] } else { [0, 255, 255, 255] };
    let art = RgbaImage::from_fn(25, 13, |_, _| {
        [dice.below(4) as u8 * 60, 64, dice.below(3) as u8 * 64, alphas[dice.below(4) as usize]].into()
    });
    art.save(project.path("art.png")).unwrap();
    project
}
