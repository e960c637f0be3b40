//! The colours that all the art shares, and the letter that stands for each in an ASCII picture.

use image::Rgba;

pub type Colour = Rgba<u8>;

pub const CLEAR: Colour = Rgba([0; 4]);
pub const INK: Colour = opaque(0x2b2135);
pub const NIGHT: Colour = opaque(0x434063);
pub const SLATE: Colour = opaque(0x69708f);
pub const STONE: Colour = opaque(0x9aa1b8);
pub const MIST: Colour = opaque(0xcdd5e2);
pub const WHITE: Colour = opaque(0xfff8ec);
pub const INDIGO: Colour = opaque(0x324a8a);
pub const BLUE: Colour = opaque(0x4c78c4);
pub const WATER: Colour = opaque(0x52a8d8);
pub const FOAM: Colour = opaque(0xa9e2ee);
pub const PINE: Colour = opaque(0x326b58);
pub const LEAF: Colour = opaque(0x55984f);
pub const GRASS: Colour = opaque(0x7ab85c);
pub const LIME: Colour = opaque(0xa2d26e);
pub const BARK: Colour = opaque(0x5a3a3c);
pub const WOOD: Colour = opaque(0x925d40);
pub const DIRT: Colour = opaque(0xc89c66);
pub const SAND: Colour = opaque(0xe2c088);
pub const STRAW: Colour = opaque(0xd9a040);
pub const GOLD: Colour = opaque(0xf9de80);
pub const SKIN: Colour = opaque(0xfbcfa8);
pub const TAN: Colour = opaque(0xd8946e);
pub const CRIMSON: Colour = opaque(0x9c2f48);
pub const RED: Colour = opaque(0xde4c46);
pub const ORANGE: Colour = opaque(0xf58a5c);
pub const ROSE: Colour = opaque(0xd06c9c);
pub const PINK: Colour = opaque(0xf4a5c2);
pub const BLUSH: Colour = opaque(0xffdbe6);
pub const VIOLET: Colour = opaque(0x634288);
pub const LILAC: Colour = opaque(0x9a70c0);

pub const fn opaque(rgb: u32) -> Colour {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Rgba([red, green, blue, 255])
}

pub const fn with_alpha(Rgba([red, green, blue, _]): Colour, alpha: u8) -> Colour {
    Rgba([red, green, blue, alpha])
}

pub fn colour_of(letter: char) -> Colour {
    match letter {
        '.' => CLEAR,
        'k' => INK,
        'n' => NIGHT,
        's' => SLATE,
        'S' => STONE,
        'm' => MIST,
        'w' => WHITE,
        'i' => INDIGO,
        'I' => BLUE,
        'a' => WATER,
        'A' => FOAM,
        'd' => PINE,
        'g' => LEAF,
        'G' => GRASS,
        'l' => LIME,
        'b' => BARK,
        'B' => WOOD,
        't' => DIRT,
        'T' => SAND,
        'y' => STRAW,
        'Y' => GOLD,
        'f' => SKIN,
        'F' => TAN,
        'r' => CRIMSON,
        'R' => RED,
        'o' => ORANGE,
        'p' => ROSE,
        'P' => PINK,
        'q' => BLUSH,
        'v' => VIOLET,
        'V' => LILAC,
        _ => panic!("no colour has the letter {letter:?}"),
    }
}
