//! Where the view stands.

use super::{
    Oracle, list, offset, pair,
    tracks::{number, round, sample},
};
use serde_json::json;

/// How far ahead to look for a followed sprite that has not come yet.
const LONGEST_WAIT: i64 = 1000;

impl Oracle {
    pub(super) fn camera(&self, frame: i64) -> [i64; 2] {
        let own = ["x", "y"].map(|axis| round(number(&sample(&self.scene["camera"][axis], frame, 0, true), 0.0)));
        let Some(sprite) = self.sprite_called(&self.scene["camera"]["follow"]) else { return own };
        let mut frames = (0..=frame).rev().chain(frame..LONGEST_WAIT);
        let target = frames.find_map(|frame| self.standing(sprite, frame)).unwrap().position;
        [0, 1].map(|axis| {
            let side = self.scene["size"][axis].as_i64().unwrap();
            let centred = target[axis] - side / 2;
            own[axis]
                + match self.bounds(axis) {
                    None => centred,
                    Some([low, high]) if high - low < side => (low + high - side).div_euclid(2),
                    Some([low, high]) => centred.max(low).min(high - side),
                }
        })
    }

    fn bounds(&self, axis: usize) -> Option<[i64; 2]> {
        let bounds = &self.scene["camera"]["bounds"];
        if *bounds != "backdrop" {
            let start = bounds[axis].as_i64()?;
            return Some([start, start + bounds[axis + 2].as_i64()?]);
        }
        let mut edges = Vec::new();
        for layer in list(&self.scene["backdrop"]) {
            let is_fixed = list(&layer["offset"]).iter().all(|part| part.is_number())
                && pair(&layer["parallax"], json!(1))[axis] == 1.0
                && pair(&layer["repeat"], json!(false))[axis] == false;
            if is_fixed {
                let rows = list(layer.get("tiles").unwrap_or(&json!([[0]])));
                let count = [rows.iter().map(|row| list(row).len()).max().unwrap(), rows.len()][axis];
                let cell = &self.cells[layer["sheet"].as_str().unwrap()][0];
                let start = offset(&layer["offset"], axis, 0);
                edges.extend([start, start + count as i64 * i64::from([cell.width(), cell.height()][axis])]);
            }
        }
        Some([*edges.iter().min()?, *edges.iter().max()?])
    }
}
