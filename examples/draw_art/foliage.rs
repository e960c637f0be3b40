//! Leaves and blossom, built from round clumps that are lit from the top left.

use crate::canvas::{Picture, outlined, paint, pixel};
use crate::noise::speckle;
use crate::palette::*;

/// A centre's x and y, and a radius. Later clumps cover earlier ones.
type Clump = (i32, i32, i32);

/// A cherry tree's crown, 96x64.
pub fn canopy() -> Picture {
    let back = [(47, 16, 15), (29, 21, 13), (66, 20, 13), (14, 35, 12), (80, 34, 12)];
    let front = [(38, 33, 14), (59, 34, 14), (25, 46, 11), (70, 47, 11), (47, 44, 10)];
    outlined(&clumps(94, 62, &[back, front].concat(), [ROSE, PINK, BLUSH, WHITE]), opaque(0x94487c))
}

/// 28x18.
pub fn bush() -> Picture {
    outlined(&clumps(26, 16, &[(13, 8, 7), (6, 11, 5), (20, 11, 5)], [PINE, LEAF, GRASS, LIME]), PINE)
}

/// A line of treetops, 96x24, that repeats sideways.
pub fn forest() -> Picture {
    const WIDTH: i32 = 96;
    let back = [(8, 13, 10), (27, 11, 10), (45, 15, 9), (64, 12, 11), (85, 14, 10)];
    let front = [(0, 20, 8), (17, 21, 9), (36, 20, 8), (54, 22, 9), (75, 21, 9)];
    let wrapped: Vec<Clump> =
        [back, front].concat().iter().flat_map(|&(x, y, radius)| [(x, y, radius), (x + WIDTH, y, radius)]).collect();
    let trees = clumps(WIDTH, 24, &wrapped, [PINE, opaque(0x428060), opaque(0x5c9c68), GRASS]);
    paint(WIDTH, 24, |x, y| match pixel(&trees, x, y) {
        _ if y >= 21 + (3.0 * speckle(x, 0, 5)) as i32 => LEAF,
        CLEAR if y > 16 => PINE,
        colour => colour,
    })
}

fn clumps(width: i32, height: i32, clumps: &[Clump], dark_to_light: [Colour; 4]) -> Picture {
    paint(width, height, |x, y| {
        let leaf = speckle((x + y / 2 % 2) / 2, y / 2, 7) - 0.5;
        let shade = |&(centre_x, centre_y, radius): &Clump| {
            let dx = (x - centre_x) as f32 / radius as f32;
            let dy = (y - centre_y) as f32 / radius as f32;
            let distance = dx * dx + dy * dy;
            let level = match 0.65 * leaf - 0.35 * dx - 0.8 * dy - 0.2 * distance {
                ..-0.5 => 0,
                ..0.15 => 1,
                ..0.72 => 2,
                _ => 3,
            };
            (distance < 1.0 + 0.35 * leaf).then_some(dark_to_light[level])
        };
        clumps.iter().rev().find_map(shade).unwrap_or(CLEAR)
    })
}
