//! Tiles for the ground, all 16x16.
//!
//! Path and water lie over grass. A cell's number says which of its corners are covered:
//! add 1 for top-left, 2 for top-right, 4 for bottom-left and 8 for bottom-right.

use crate::canvas::{Picture, ascii_strip, centred, grid, outlined, paint, stamp, strip};
use crate::noise::{between_corners, drift, speckle};
use crate::palette::*;

const TILE: i32 = 16;
const CORNER_CASES: i32 = 16;
const WATER_PHASES: i32 = 4;

const GROUND_DETAILS: &str = "
    ............ ............ ..w......... ........P... ............ ............
    ..l......... ............ .wYw........ .......PwP.. ............ .q..........
    l.g.l....... .......l.l.. ..w......... ........P... ...mS....... .......Pq...
    g.g.g....... .......g.g.. ..g......... ........g... ..SSSs...... ............
    .ggg........ ........g... ........w... .Y.......... ..gggg...... ............
    ............ ............ .......wYw.. YoY......... ............ ...qP.......
    ........l..l ............ ........w... .Y.......... .........mS. ............
    ........g.g. .ll......... ........g.g. .g.g........ .........gg. ..........q.
    .........gg. .gg......... ........gg.. .gg......... ............ .....q......";

const GARDEN: &str = "
    ............ ............ ............ ....PPP..... ............ ............
    ............ ............ .....p...... ...PqqqP.... ...mmmmmS... ...llll.....
    ............ ............ ....pPp..... ..PqqYqqP... .mmmmmmmmSS. .llllqlll...
    ............ ............ ....pPp..... ...PqqqP.... mmmmmmSmmmSS lllqPwPqll..
    ............ ...ll.ll.... .....l...... ....ppp..... mmmSmmmmmSSS llllpPplll..
    ............ ....lll..... ..ll.l.ll... .ll..l..ll.. SmmmmmmmSSSs Glllll...G..
    ....BBB..... .....l...... ...lllll.... ..lllllll... sSSSSSSSSSss .GGlllG.....
    ..BBtBBBB... ..BBBlBBB... ..BBBlBBB... ..BBBlBBB... .ssssssssss. ...GGGG.....
    ..bBBBBBb... ..bBBBBBb... ..bBBBBBb... ..bBBBBBb... ............ ............";

/// Cells: 0 plain grass, 1 and 2 tufts, 3 and 4 flowers, 5 pebbles, 6 fallen petals.
pub fn ground() -> Picture {
    let mut cells = vec![grass(0)];
    for (seed, detail) in (1..).zip(ascii_strip::<6>(GROUND_DETAILS)) {
        let mut cell = grass(seed);
        stamp(&mut cell, &detail, 2, 1 + seed % 3 * 2);
        cells.push(cell);
    }
    strip(&cells)
}

fn grass(seed: i32) -> Picture {
    const BLADE: Colour = opaque(0x86c162);
    paint(TILE, TILE, |x, y| if speckle(x, (y + x % 2) / 2, seed) < 0.07 { BLADE } else { GRASS })
}

pub fn path() -> Picture {
    let cell = |corners| {
        paint(TILE, TILE, |x, y| match cover(corners, x, y) + 0.16 * (speckle(x, y, 1) - 0.5) {
            ..0.36 => CLEAR,
            ..0.46 => LEAF,
            ..0.66 => DIRT,
            _ if speckle(x / 2, y, corners) < 0.05 => DIRT,
            _ => SAND,
        })
    };
    grid(&(0..CORNER_CASES).map(cell).collect::<Vec<_>>(), 4)
}

/// A row of the corner cases for each phase of the ripples, so an animation steps 16 cells at a time.
pub fn water() -> Picture {
    let cells: Vec<_> =
        (0..CORNER_CASES * WATER_PHASES).map(|n| water_cell(n % CORNER_CASES, n / CORNER_CASES)).collect();
    grid(&cells, CORNER_CASES as usize)
}

fn water_cell(corners: i32, phase: i32) -> Picture {
    const DEEP: Colour = opaque(0x4896d0);
    let surf = [0.54, 0.58, 0.63, 0.58][phase as usize];
    paint(TILE, TILE, |x, y| {
        let ripple = [(2, 2), (10, 5), (5, 10), (12, 13)].into_iter().zip(phase..).any(|((left, top), age)| {
            let age = age % WATER_PHASES;
            y == (top + age) % TILE && (left..left + [2, 4, 3, 0][age as usize]).contains(&x)
        });
        match cover(corners, x, y) {
            ..0.17 => CLEAR,
            ..0.26 => LEAF,
            ..0.37 => DIRT,
            ..0.46 => WOOD,
            depth if depth < surf || ripple => FOAM,
            ..0.9 => WATER,
            _ => DEEP,
        }
    })
}

/// How far inside the covered corners a pixel is, from about 0 to about 1, with an uneven edge.
fn cover(corners: i32, x: i32, y: i32) -> f32 {
    let covered = [0, 1, 2, 3].map(|bit| (corners >> bit & 1) as f32);
    between_corners(covered, x, y, TILE) + 0.2 * (drift(x, y, 4, TILE) - 0.5)
}

/// A sheet as older tools export them: on magenta, with a margin of 1 and a spacing of 2.
///
/// Cells: 0 to 3 a flower growing, 4 a stepping stone, 5 a water lily.
pub fn garden() -> Picture {
    const MAGENTA: Colour = opaque(0xff00ff);
    const PITCH: i32 = TILE + 2;
    let mut sheet = paint(3 * PITCH, 2 * PITCH, |_, _| MAGENTA);
    for (index, shape) in (0..).zip(ascii_strip::<6>(GARDEN)) {
        let cell = centred(&outlined(&shape, PINE), TILE as u32, TILE as u32);
        stamp(&mut sheet, &cell, 1 + index % 3 * PITCH, 1 + index / 3 * PITCH);
    }
    sheet
}
