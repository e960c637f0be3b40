//! Small things that fly, flash or fall.

use crate::canvas::{Picture, ascii, ascii_strip, centred, outlined, paint, strip};
use crate::palette::*;

const ARROW: &str = "
    RR.......m..
    .wTTTTTTTwww
    RR.......m..";

const PETAL: &str = "
    .qq. .q.. .... .w..
    qqqP .qP. wqqP .qq.
    .PP. .Pp. .PP. ..Pp";

/// 14x5, pointing right.
pub fn arrow() -> Picture {
    outlined(&ascii(ARROW), BARK)
}

/// Four 4x3 cells of a petal turning over.
pub fn petal() -> Picture {
    strip(&ascii_strip::<4>(PETAL))
}

/// 18x6 and translucent.
pub fn shadow() -> Picture {
    paint(18, 6, |x, y| {
        let inside = (2 * x - 17).pow(2) + 9 * (2 * y - 5).pow(2) < 18 * 18;
        if inside { with_alpha(INK, 72) } else { CLEAR }
    })
}

/// Three 24x32 cells of a sword's arc thinning out.
pub fn slash() -> Picture {
    strip(&[7, 4, 2].map(|thickness| {
        paint(24, 32, |x, y| {
            let in_disc = |centre_x: i32| (x - centre_x).pow(2) + (y - 16).pow(2) < 15 * 15;
            match (in_disc(8), in_disc(7 - thickness / 2), in_disc(8 - thickness)) {
                (true, false, false) if x > 4 => WHITE,
                (true, true, false) if x > 4 => FOAM,
                _ => CLEAR,
            }
        })
    }))
}

/// 24x24 cells: 0 to 2 a spark, 3 to 6 a puff of smoke.
pub fn bursts() -> Picture {
    let sparks = [(0, 7), (2, 10), (7, 11)].map(|(hole, reach)| spark(hole, reach));
    let puffs = [(2, 4), (5, 5), (7, 3), (8, 2)].map(|(spread, radius)| puff(spread, radius));
    strip(&[sparks.as_slice(), &puffs].concat())
}

fn spark(hole: i32, reach: i32) -> Picture {
    let star = paint(21, 21, |x, y| {
        let dx = (x - 10).abs();
        let dy = (y - 10).abs();
        let on_ray = dx + dy + 3 * dx.min(dy) < reach || (dx == dy && dx + dy < reach);
        if on_ray && dx + dy >= hole { WHITE } else { CLEAR }
    });
    centred(&outlined(&star, GOLD), 24, 24)
}

fn puff(spread: i32, radius: i32) -> Picture {
    let directions_in_tenths = [(6, 8), (-6, 8), (10, -3), (-10, -3), (0, -10)];
    let smoke = paint(22, 22, |x, y| {
        let ball = |(across, down): (i32, i32)| {
            let dx = x - 11 - across * spread / 10;
            let dy = y - 11 - down * spread / 10;
            (dx * dx + dy * dy < radius * radius).then_some(if dx + dy > radius / 2 { MIST } else { WHITE })
        };
        directions_in_tenths.into_iter().find_map(ball).unwrap_or(CLEAR)
    });
    outlined(&smoke, STONE)
}

/// 48x48: warm light in rings that thin outward, to be added to what lies under it.
pub fn glow() -> Picture {
    paint(48, 48, |x, y| {
        let distance = ((2 * x - 47).pow(2) + (2 * y - 47).pow(2)).isqrt() / 2;
        [150, 105, 70, 42, 22, 10].get(distance as usize / 4).map_or(CLEAR, |&alpha| with_alpha(STRAW, alpha))
    })
}
