//! Status panels, dialog boxes, and the faces of the watch and the thermostat.

use crate::canvas::{Picture, ascii, ascii_strip, outlined, paint, pixel, strip};
use crate::fighters;
use crate::palette::*;

const ICONS: &str = "
    .RR...RR. ....w.... ....Y....
    RwoR.RRRR ...www... ....Y....
    RoRRRRRRR ..wwwww.. ...YwY...
    RRRRRRRRr .wwwwwww. YYYYwYYYy
    .RRRRRRr. wwwwwwwwm .YYYYYYy.
    ..RRRRr.. wwwdddwwm ..YYYYy..
    ...RRr... wwwdddwmm .YYy.YYy.
    ....r.... .mmdddmm. .Yy...yy.";

/// 11x10 cells: 0 heart, 1 rice ball, 2 star.
pub fn icons() -> Picture {
    strip(&ascii_strip::<3>(ICONS).map(|icon| outlined(&icon, INK)))
}

/// 18x18 cells: 0 the ronin, 1 an oni.
pub fn portraits() -> Picture {
    let bust = |sheet: Picture, top: i32, backing: Colour| {
        paint(18, 18, |x, y| match pixel(&sheet, x + 5, y + top) {
            CLEAR => backing,
            colour => colour,
        })
    };
    strip(&[bust(fighters::ronin(), 6, FOAM), bust(fighters::red_oni(), 6, LILAC)])
}

/// 80x24, with room for a portrait at (3, 3), a 50x5 bar at (25, 5) and a 50x3 bar at (25, 13).
pub fn panel() -> Picture {
    let plate = paint(78, 22, |x, y| match (x, y) {
        (0 | 21, _) | (..=21, 0 | 21) => GOLD,
        (..=21, _) | (23..=74, 3..=9 | 11..=15) => INK,
        (_, 19..) | (77, 0 | 18) => CLEAR,
        (77, _) | (_, 0 | 18) => STRAW,
        _ => NIGHT,
    });
    outlined(&plate, INK)
}

/// 12x20 cells, white so that a tint can colour them: 0 to 9, then a colon.
pub fn digits() -> Picture {
    // The usual names of a seven-segment display: clockwise from the top, then the middle.
    let lit_segments = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"];
    let digit = |lit: &str| {
        paint(12, 20, |x, y| match segment_at(x, y) {
            Some(segment) if lit.contains(segment) => WHITE,
            Some(_) => with_alpha(WHITE, 20),
            None => CLEAR,
        })
    };
    let colon = paint(12, 20, |x, y| if matches!((x, y), (5 | 6, 5 | 6 | 12 | 13)) { WHITE } else { CLEAR });
    strip(&[lit_segments.map(digit).as_slice(), &[colon]].concat())
}

fn segment_at(x: i32, y: i32) -> Option<char> {
    let bar = |along: i32, across: i32| across.abs() <= 1 && along.abs() + across.abs() <= 3;
    let flat = [('a', 1), ('g', 9), ('d', 17)].map(|(name, row)| (name, bar(x - 5, y - row)));
    let upright = [('f', 1, 5), ('b', 9, 5), ('e', 1, 13), ('c', 9, 13)]
        .map(|(name, column, row)| (name, bar(y - row, x - column)));
    flat.into_iter().chain(upright).find_map(|(name, inside)| inside.then_some(name))
}

/// 96x96: a round bezel with twelve marks.
pub fn dial() -> Picture {
    // One quarter's marks, in half pixels from the centre; the other quarters mirror them.
    let marks = [(0, 80), (40, 70), (70, 40), (80, 0)];
    paint(96, 96, |x, y| {
        let dx = (2 * x - 95).abs();
        let dy = (2 * y - 95).abs();
        let on_mark = marks.iter().any(|(mark_x, mark_y)| (dx - mark_x).abs() < 2 && (dy - mark_y).abs() < 2);
        match (dx * dx + dy * dy).isqrt() / 2 {
            47.. => CLEAR,
            45.. if x + y < 96 => STONE,
            45.. => SLATE,
            43.. => NIGHT,
            _ if on_mark => GOLD,
            _ => INK,
        }
    })
}

const FRAME_QUARTER: &str = "
    .kkkkk
    kYYyYY
    kYwYkk
    kyYknn
    kYknnn
    kYknnn";

/// 12x12: a box for a dialog, to be sliced with margins of 5.
pub fn frame() -> Picture {
    let quarter = ascii(FRAME_QUARTER);
    paint(12, 12, |x, y| pixel(&quarter, x.min(11 - x), y.min(11 - y)))
}

/// 7x7 and white: a box with round corners, to be sliced with margins of 3.
pub fn pill() -> Picture {
    paint(7, 7, |x, y| if x.min(6 - x) + y.min(6 - y) < 2 { CLEAR } else { WHITE })
}

const SYMBOLS: &str = "
    ....o.... ....a.... ..wwwww..
    ...oo.... ....a.... .w.....w.
    ...ooo.o. ...aaa... w..www..w
    .o.ooooo. ..aaaaa.. ..w...w..
    .oooYoooo ..aaaaa.. .........
    oooYYYooo .aAaaaaa. ....w....
    ooYYYYYoo .aAaaaaa. ...www...
    .oYYwYYo. .aaAaaaa. ....w....
    ..oYwYo.. ..aaaaa.. .........";

/// 9x9 cells: 0 flame, 1 drop, 2 radio.
pub fn symbols() -> Picture {
    strip(&ascii_strip::<3>(SYMBOLS))
}
