//! The blend modes, and the three whose formulas are too dear to work out for each pixel.

use std::sync::LazyLock;

/// How a colour combines with the one under it. All but `add` are those of the W3C's *Compositing and Blending*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it.
    #[default]
    Normal,
    /// Adds to it, up to white: a glow.
    Add,
    /// Darkens it: a shadow.
    Multiply,
    /// Lightens it, more gently than adding.
    Screen,
    /// Multiplies where it is dark, and screens where it is light.
    Overlay,
    /// Keeps the darker of the two, for each channel.
    Darken,
    /// Keeps the lighter of the two, for each channel.
    Lighten,
    /// Brightens it by dividing.
    ColorDodge,
    /// Darkens it by dividing.
    ColorBurn,
    /// Multiplies where the new colour is dark, and screens where that is light.
    HardLight,
    /// Darkens or lightens it likewise, but gently.
    SoftLight,
    /// Takes the darker from the lighter.
    Difference,
    /// Like the difference, with less contrast.
    Exclusion,
}

impl Blend {
    /// Every mode, by the name that scenes and Tiled give it.
    pub const NAMED: [(&str, Self); 13] = [
        ("normal", Self::Normal),
        ("add", Self::Add),
        ("multiply", Self::Multiply),
        ("screen", Self::Screen),
        ("overlay", Self::Overlay),
        ("darken", Self::Darken),
        ("lighten", Self::Lighten),
        ("color-dodge", Self::ColorDodge),
        ("color-burn", Self::ColorBurn),
        ("hard-light", Self::HardLight),
        ("soft-light", Self::SoftLight),
        ("difference", Self::Difference),
        ("exclusion", Self::Exclusion),
    ];
}

/// A mode's result, by the value of a channel of the source and then of what is under it.
pub(super) type Table = [[u8; 256]; 256];

pub(super) static COLOR_DODGE: LazyLock<Box<Table>> = LazyLock::new(|| tabulate(color_dodge));
pub(super) static COLOR_BURN: LazyLock<Box<Table>> = LazyLock::new(|| tabulate(color_burn));
pub(super) static SOFT_LIGHT: LazyLock<Box<Table>> = LazyLock::new(|| tabulate(soft_light));

fn tabulate(formula: fn(i64, i64) -> i64) -> Box<Table> {
    Box::new(std::array::from_fn(|source| std::array::from_fn(|under| formula(source as i64, under as i64) as u8)))
}

/// The whole number nearest to a fraction that is not negative. Halves go up.
fn nearest(numerator: i64, denominator: i64) -> i64 {
    (2 * numerator + denominator) / (2 * denominator)
}

fn color_dodge(source: i64, under: i64) -> i64 {
    match under {
        0 => 0,
        _ if under >= 255 - source => 255,
        _ => nearest(255 * under, 255 - source),
    }
}

fn color_burn(source: i64, under: i64) -> i64 {
    match under {
        255 => 255,
        _ if source <= 255 - under => 0,
        _ => nearest(255 * (source - (255 - under)), source),
    }
}

fn soft_light(source: i64, under: i64) -> i64 {
    /// A step of a channel is cut into this many, which makes the cubic exact and leaves the square root close enough
    /// to round as the true one does.
    const PARTS: i64 = 255 * 255 * FINE;
    const FINE: i64 = 32;

    // What the lightest or the darkest source would make of `under`.
    let extreme = match (source, under) {
        (..128, _) => under * under * 255 * FINE,
        (_, ..64) => ((16 * under - 12 * 255) * under + 4 * 255 * 255) * under * FINE,
        _ => (255 * under * PARTS * PARTS).isqrt(),
    };
    let strength = (2 * source - 255).abs();
    nearest(extreme * strength + under * PARTS * (255 - strength), 255 * PARTS)
}
