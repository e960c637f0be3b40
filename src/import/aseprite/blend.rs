//! Aseprite's blend modes, between two pictures that may both be translucent.
//!
//! The colours are those of the W3C's Compositing and Blending, with addition, subtraction and division besides. The
//! rounding, and the way in which a mode fades over a translucent pixel, are Aseprite's, so that frames equal its
//! exports to the bit.

use super::pixels::CelPixel;

const FULL: i32 = u8::MAX as i32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LayerBlend {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide,
}

impl LayerBlend {
    /// The mode that a file means by a number.
    pub fn numbered(number: u16) -> Option<Self> {
        use LayerBlend::*;
        #[rustfmt::skip]
        let all = [
            Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight,
            Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition, Subtract, Divide,
        ];
        all.get(usize::from(number)).copied()
    }

    /// Whether it means nothing between greys.
    pub fn needs_color(self) -> bool {
        matches!(self, Self::Hue | Self::Saturation | Self::Color | Self::Luminosity)
    }

    pub fn apply(self, under: &mut [CelPixel], over: &[CelPixel], opacity: u8) {
        for (under, &over) in under.iter_mut().zip(over).filter(|(_, over)| over[3] != 0) {
            let alpha = multiply(over[3].into(), opacity.into());
            let plain = source_over(*under, over, alpha);
            *under = if self == Self::Normal || under[3] == 0 {
                plain
            } else {
                // The mode takes hold as far as the pixel below is opaque, and again as far as both are.
                let blended = source_over(*under, self.mix(*under, over), alpha);
                let under_alpha = under[3].into();
                between(between(plain, blended, under_alpha), blended, multiply(under_alpha, alpha))
            };
        }
    }

    /// The colour that the mode makes of two, as if both were opaque.
    fn mix(self, under: CelPixel, over: CelPixel) -> CelPixel {
        let each = |mix: fn(i32, i32) -> i32| std::array::from_fn(|at| mix(under[at].into(), over[at].into()) as u8);
        let whole = |mix: fn(Shares, Shares) -> Shares| {
            let [under, over] = [under, over].map(|[color @ .., _]| color.map(|channel| f64::from(channel) / 255.0));
            let [red, green, blue] = mix(under, over).map(|channel| (255.0 * channel) as u8);
            [red, green, blue, 0]
        };
        match self {
            Self::Normal => over,
            Self::Multiply => each(multiply),
            Self::Screen => each(screen),
            Self::Overlay => each(|under, over| hard_light(over, under)),
            Self::Darken => each(i32::min),
            Self::Lighten => each(i32::max),
            Self::ColorDodge => each(|under, over| divide(under, FULL - over)),
            Self::ColorBurn => each(|under, over| FULL - divide(FULL - under, over)),
            Self::HardLight => each(hard_light),
            Self::SoftLight => each(soft_light),
            Self::Difference => each(|under, over| (under - over).abs()),
            Self::Exclusion => each(|under, over| under + over - 2 * multiply(under, over)),
            Self::Addition => each(|under, over| (under + over).min(FULL)),
            Self::Subtract => each(|under, over| (under - over).max(0)),
            Self::Divide => each(divide),
            Self::Hue => whole(|under, over| with_luminosity(with_saturation(over, under), under)),
            Self::Saturation => whole(|under, over| with_luminosity(with_saturation(under, over), under)),
            Self::Color => whole(|under, over| with_luminosity(over, under)),
            Self::Luminosity => whole(with_luminosity),
        }
    }
}

/// `a * b / 255`, rounded.
#[inline]
pub(super) fn multiply(a: i32, b: i32) -> i32 {
    let raised = a * b + 128;
    (raised + (raised >> 8)) >> 8
}

/// `a * 255 / b`, rounded, and at most 255.
fn divide(a: i32, b: i32) -> i32 {
    match a {
        0 => 0,
        _ if a >= b => FULL,
        _ => (a * FULL + b / 2) / b,
    }
}

/// The colour of `over`, with `alpha` for its own, laid on `under`.
#[inline]
fn source_over(under: CelPixel, [red, green, blue, _]: CelPixel, alpha: i32) -> CelPixel {
    if under[3] == 0 || alpha == FULL {
        return [red, green, blue, alpha as u8];
    }
    let total = alpha + i32::from(under[3]) - multiply(under[3].into(), alpha);
    let toward = |from: u8, to: u8| (i32::from(from) + (i32::from(to) - i32::from(from)) * alpha / total) as u8;
    [toward(under[0], red), toward(under[1], green), toward(under[2], blue), total as u8]
}

fn between(from: CelPixel, to: CelPixel, share: i32) -> CelPixel {
    std::array::from_fn(|at| (i32::from(from[at]) + multiply(i32::from(to[at]) - i32::from(from[at]), share)) as u8)
}

fn screen(under: i32, over: i32) -> i32 {
    under + over - multiply(under, over)
}

fn hard_light(under: i32, over: i32) -> i32 {
    if 2 * over < FULL { multiply(under, 2 * over) } else { screen(under, 2 * over - FULL) }
}

fn soft_light(under: i32, over: i32) -> i32 {
    let [under, over] = [under, over].map(|channel| f64::from(channel) / 255.0);
    let lit = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    let mixed = match over <= 0.5 {
        true => under - (1.0 - 2.0 * over) * under * (1.0 - under),
        false => under + (2.0 * over - 1.0) * (lit - under),
    };
    (mixed * 255.0 + 0.5) as i32
}

/// Red, green and blue, from 0 to 1.
type Shares = [f64; 3];

fn luminosity([red, green, blue]: Shares) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Shares) -> [f64; 2] {
    [red.min(green).min(blue), red.max(green).max(blue)]
}

/// `color`, as light as `model`.
fn with_luminosity(color: Shares, model: Shares) -> Shares {
    let rise = luminosity(model) - luminosity(color);
    let mut color = color.map(|channel| channel + rise);
    let middle = luminosity(color);
    let [least, most] = extremes(color);
    if least < 0.0 {
        color = color.map(|channel| middle + (channel - middle) * middle / (middle - least));
    }
    if most > 1.0 {
        color = color.map(|channel| middle + (channel - middle) * (1.0 - middle) / (most - middle));
    }
    color
}

/// `color`, as saturated as `model`.
fn with_saturation(color: Shares, model: Shares) -> Shares {
    let [least, most] = extremes(color);
    let [model_least, model_most] = extremes(model);
    color
        .map(|channel| if most > least { (channel - least) * (model_most - model_least) / (most - least) } else { 0.0 })
}
