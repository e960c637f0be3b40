//! Things that stand on the ground.

use crate::canvas::{Picture, ascii, ascii_strip, mirrored, outlined, paint, strip};
use crate::noise::speckle;
use crate::palette::*;

const SMALL_PROPS: &str = "
    ......mS...... .............. ..............
    .....mmSS..... .............. ..............
    ......Ss...... .............. ..............
    ....mmmSSS.... .............. ..............
    m.mmmmSSSSSs.s .............. ..............
    mmmmSSSSSSSsss .............. ......B.......
    .ssssssssssss. .............. ......B...B...
    ...SSYYYYSs... .............. ..B...B...B...
    ...SSYwwYSs... .............. ..B...l...B...
    ...SSoYYoSs... .....mmmS..... ..B...l...l...
    ..mmmSSSSSss.. ...mmmmmSSS... ..l...l...l...
    ....ssssss.... ..mmmmmSSSSs.. ..l...l..l....
    .....mSSs..... ..mmSmSSSSSs.. ...l..l..l..l.
    .....mSSs..... .mmSSSSSsSSss. l..l..l..l.l..
    .....mSSs..... .mSSSSSsSSSss. .l.l..G.G..G..
    .....mSSs..... lGSSSSSSSSssss .G..G.G.G.G...
    ...mmSSSSss... GGGgSSSsssssss ..G.G.G.G.G...
    ..gGSSSSsssg.. .gggsssssssgg. ...ggggggg....";

const TORII_LEFT_HALF: &str = "
    nn......................
    nssn....................
    .nnsssssssssssssssssssss
    ..nnnnnnnnnnnnnnnnnnnnnn
    ...ooooooooooooooooooooo
    ....RRRRRRRRRRRRRRRRRRRR
    .....rrrrrrrrrrrrrrrrrrr
    .........rrrr........nnn
    .........oRRr........nYY
    .........oRRr........nYy
    .........oRRr........nYY
    ....ooooooRRroooooooonnn
    ....RRRRRoRRrRRRRRRRRRRR
    ....rrrrroRRrrrrrrrrrrrr";

const TRUNK: &str = "
    Bb........Bb.......Bb.
    BBb.......Bb......BBb.
    .BBb.....BBb.....BBb..
    ..BBb....BBb....BBb...
    ...BBbb..BBb..BBBb....
    ....BBBbBBBbBBBbb.....
    .....BBBBBBBBBbb......
    ......BtBBBBBbb.......
    .......BtBBBbb........
    .......BtBBBbb........
    .......BBBbBbb........
    .......BBBbBbb........
    ......BtBBBBbb........
    ......BtBBBbb.........
    ......BBBBBbb.........
    ......BBbBBbb.........
    ......BtbBBbb.........
    .....BBtBBBBbb........
    ....BBBBBbBBbbb.......
    ..BBBb.BBb.bBbbbb.....";

/// 16x20 cells: 0 stone lantern, 1 rock, 2 reeds.
pub fn small_props() -> Picture {
    let [lantern, rock, reeds] = ascii_strip(SMALL_PROPS);
    strip(&[outlined(&lantern, NIGHT), outlined(&rock, NIGHT), outlined(&reeds, PINE)])
}

/// 50x44.
pub fn torii() -> Picture {
    let beams = ascii(TORII_LEFT_HALF);
    let half = paint(24, 42, |x, y| match (x, y) {
        (_, ..14) => beams[(x as u32, y as u32)],
        (9, 37..) => SLATE,
        (8..=13, 37..) => NIGHT,
        (9, _) => ORANGE,
        (10 | 11, _) => RED,
        (12, _) => CRIMSON,
        _ => CLEAR,
    });
    outlined(&mirrored(&half), INK)
}

/// 24x22.
pub fn trunk() -> Picture {
    outlined(&ascii(TRUNK), INK)
}

/// An arched footbridge, 58x36.
pub fn bridge() -> Picture {
    let half = paint(28, 34, |x, y| {
        let sag = (28 - x) * (28 - x) / 200;
        let post = x % 12 < 3;
        match y - sag {
            0 | 22 if post => GOLD,
            1..=7 | 23..=29 if post => [ORANGE, RED, CRIMSON][x as usize % 12],
            2 | 24 => ORANGE,
            3 | 25 => RED,
            7 | 28 => WOOD,
            29 => BARK,
            8..=27 if x % 4 == 3 => WOOD,
            8..=27 if speckle(x, y / 3, 2) < 0.2 => SAND,
            8..=27 => DIRT,
            _ => CLEAR,
        }
    });
    outlined(&mirrored(&half), BARK)
}
