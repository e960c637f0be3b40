//! A nine-slice, drawn as nine cells.

use super::{
    Canvas,
    blit::{Blit, blend, turn},
    tracks::round,
};
use image::{RgbaImage, imageops};

/// `whole` says how the box of this `size` stands, with its flips in its scale.
pub fn draw(picture: &mut Canvas, cell: &RgbaImage, margins: [i64; 4], size: [i64; 2], whole: &Blit) {
    let cuts = |axis: usize, side: i64| match [margins[axis], margins[axis + 2]] {
        [near, far] if near + far > side => [0, side * near / (near + far), side * near / (near + far), side],
        [near, far] => [0, near, side - far, side],
    };
    let sources = [cuts(0, cell.width().into()), cuts(1, cell.height().into())];
    let targets = [cuts(0, size[0]), cuts(1, size[1])];
    for place in (0..9).map(|piece| [piece % 3, piece / 3]) {
        let start = |cuts: [[i64; 4]; 2]| [0, 1].map(|axis| cuts[axis][place[axis]]);
        let length = |cuts: [[i64; 4]; 2]| [0, 1].map(|axis| cuts[axis][place[axis] + 1] - cuts[axis][place[axis]]);
        if length(targets).contains(&0) {
            continue;
        }
        let [x, y] = start(sources).map(|part| part as u32);
        let [width, height] = length(sources).map(|part| part as u32);
        let arm = [0, 1].map(|axis| (start(targets)[axis] - whole.anchor[axis]) as f64 * whole.scale[axis]);
        let back = turn(whole.scale.map(|scale| -scale.signum() / 4096.0), whole.degrees);
        let corner = [0, 1].map(|axis| turn(arm, whole.degrees)[axis] + back[axis]);
        let blit = Blit {
            at: [0, 1].map(|axis| whole.at[axis] + round(corner[axis])),
            fraction: corner.map(|part| part - round(part) as f64),
            anchor: [0; 2],
            scale: [0, 1].map(|axis| whole.scale[axis] * length(targets)[axis] as f64 / length(sources)[axis] as f64),
            mode: whole.mode.clone(),
            ..*whole
        };
        blend(picture, &imageops::crop_imm(cell, x, y, width, height).to_image(), &blit);
    }
}
