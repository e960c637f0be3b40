//! The town's houses.

use crate::canvas::{Picture, outlined, paint, recoloured, stamp, strip};
use crate::palette::*;

/// 88x72 cells: 0 under slate, 1 under red tiles.
pub fn houses() -> Picture {
    let mut house = Picture::new(88, 72);
    stamp(&mut house, &outlined(&paint(70, 34, facade), INK), 8, 36);
    stamp(&mut house, &roof(86, 38), 0, 0);
    let red = recoloured(&house, &[(STONE, ORANGE), (SLATE, RED), (NIGHT, CRIMSON), (INDIGO, PINE), (BLUE, LEAF)]);
    strip(&[house, red])
}

/// Plaster between beams, a lattice window on each side and a curtained door.
fn facade(x: i32, y: i32) -> Colour {
    let from_side = x.min(69 - x);
    match (from_side, y) {
        (_, ..5) => BARK,
        (27.., 8..=17) if from_side % 4 == 2 && y > 10 => INDIGO,
        (27.., 8..=17) => BLUE,
        (27.., 18..) => INK,
        (..=2 | 24..=26, _) | (_, 5..=7) => WOOD,
        (6..=20, 10..=21) if from_side == 6 || from_side == 20 || y == 10 || y == 21 => BARK,
        (6..=20, 10..=21) if from_side % 3 == 1 || y % 4 == 2 => STRAW,
        (6..=20, 10..=21) => GOLD,
        (_, 25) => BARK,
        (_, 26..=31) if x % 4 == 0 => BARK,
        (_, 26..=31) => WOOD,
        (_, 32..) => MIST,
        (_, 8..=9) => SAND,
        _ => WHITE,
    }
}

/// A hipped roof of round tiles whose eaves sweep outward. With its outline it is 2 pixels larger each way.
fn roof(width: i32, height: i32) -> Picture {
    let slope = paint(width, height, |x, y| {
        let from_side = x.min(width - 1 - x);
        let rise = height - 3 - y;
        let hip = 14 - 14 * (height - rise).pow(2) / height.pow(2);
        match y {
            _ if from_side < hip => CLEAR,
            0 => STONE,
            1..=3 => SLATE,
            4 => NIGHT,
            _ if rise < 0 && x % 4 == 3 => INK,
            _ if rise < 0 => NIGHT,
            _ if rise == 0 || from_side < hip + 2 => STONE,
            _ if from_side == hip + 2 || x % 4 == 3 => NIGHT,
            _ if x % 4 == 0 && y % 6 != 4 => STONE,
            _ => SLATE,
        }
    });
    outlined(&slope, INK)
}

/// 122x52, to lie over the tea room.
pub fn tea_roof() -> Picture {
    recoloured(&roof(120, 50), &[(STONE, LEAF), (SLATE, PINE)])
}

/// 96x72 with an open front: paper screens, straw mats and two low tables.
pub fn tea_room() -> Picture {
    let table = outlined(
        &paint(18, 9, |x, y| match (x, y) {
            (4..=6, 1) | (11..=13, 2) => LIME,
            (4..=6, 2) | (11..=13, 3) => WHITE,
            (_, ..=5) => RED,
            (_, 6) | (1..=2 | 15..=16, _) => CRIMSON,
            _ => CLEAR,
        }),
        INK,
    );
    let mut room = paint(94, 70, |x, y| match (x.min(93 - x), y) {
        (_, 68..) | (3, ..=63) | (_, 21) => BARK,
        (..=2, _) | (_, ..=2 | 19..=20 | 64..) => WOOD,
        (_, ..=18) if x % 22 == 3 => WOOD,
        (_, ..=18) if x % 22 % 7 == 0 || y % 6 == 2 => SAND,
        (_, ..=18) => WHITE,
        _ if (y - 21) % 14 == 0 || (x + (y - 21) / 14 * 14) % 29 == 3 => PINE,
        _ if y % 2 == 0 => GOLD,
        _ => SAND,
    });
    stamp(&mut room, &table, 10, 28);
    stamp(&mut room, &table, 62, 28);
    outlined(&room, INK)
}
