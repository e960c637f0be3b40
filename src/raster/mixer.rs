//! Paints rows that have a flash or a blend mode.
//!
//! One loop serves them all and asks for the mode at each vector. That branch is always predicted, and the loop is
//! compiled only once for each kind of processor, away from those that plain sprites use.

use super::{
    Blend, Rgb,
    blend::{STEP, leading, load, mix, multiply},
    mode::{COLOR_BURN, COLOR_DODGE, SOFT_LIGHT, Table},
    placement::Coloring,
};
use fearless_simd::{Simd, prelude::*, u8x32};

/// A colour repeated, with enough over to start a vector at any channel.
type Repeated = [Rgb; STEP / 3 + 2];

#[derive(Clone, Copy)]
pub(super) struct Mixer {
    coloring: Coloring,
    tint: Repeated,
    flash: Repeated,
}

impl Mixer {
    pub fn new(coloring: Coloring) -> Self {
        let [red, green, blue, _] = coloring.flash;
        Self { coloring, tint: [coloring.tint; _], flash: [[red, green, blue]; _] }
    }

    /// Paints `length` bytes. Every slice runs on past them, into the next row or the slack.
    #[inline(never)]
    pub fn paint_row<S: Simd>(&self, simd: S, target: &mut [u8], color: &[u8], alpha: &[u8], length: usize) {
        let Coloring { tint, opacity, flash: [.., flash], blend } = self.coloring;
        simd.vectorize(
            #[inline(always)]
            || {
                for at in (0..length).step_by(STEP) {
                    let mut alpha = load(simd, alpha, at) & leading(simd, length - at);
                    if alpha.simd_eq(0).all_true() {
                        continue;
                    }
                    if opacity != 255 {
                        alpha = multiply(alpha, u8x32::splat(simd, opacity));
                    }
                    let mut source = load(simd, color, at);
                    if tint != [255; 3] {
                        source = multiply(source, load(simd, self.tint.as_flattened(), at % 3));
                    }
                    if flash != 0 {
                        source = mix(u8x32::splat(simd, flash), load(simd, self.flash.as_flattened(), at % 3), source);
                    }
                    compose(blend, alpha, source, load(simd, target, at)).store_slice(&mut target[at..at + STEP]);
                }
            },
        );
    }
}

/// Here `!value` is `255 - value`.
#[inline(always)]
fn compose<S: Simd>(blend: Blend, alpha: u8x32<S>, source: u8x32<S>, under: u8x32<S>) -> u8x32<S> {
    let blended = match blend {
        Blend::Normal => source,
        Blend::Add => return under.saturating_add(multiply(source, alpha)),
        Blend::Multiply => multiply(source, under),
        Blend::Screen => !multiply(!source, !under),
        Blend::Overlay => hard_light(under, source),
        Blend::Darken => source.min(under),
        Blend::Lighten => source.max(under),
        Blend::ColorDodge => look_up(&COLOR_DODGE, source, under),
        Blend::ColorBurn => look_up(&COLOR_BURN, source, under),
        Blend::HardLight => hard_light(source, under),
        Blend::SoftLight => look_up(&SOFT_LIGHT, source, under),
        Blend::Difference => source.max(under) - source.min(under),
        Blend::Exclusion => mix(source, !under, under),
    };
    mix(alpha, blended, under)
}

/// Screening is multiplying with every value inverted, so the light half inverts on the way in and out.
#[inline(always)]
fn hard_light<S: Simd>(source: u8x32<S>, under: u8x32<S>) -> u8x32<S> {
    let inverter = source.simd_ge(128).select(u8x32::splat(source.simd, 255), u8x32::splat(source.simd, 0));
    let dark = source ^ inverter;
    multiply(dark + dark, under ^ inverter) ^ inverter
}

#[inline(always)]
fn look_up<S: Simd>(table: &Table, source: u8x32<S>, under: u8x32<S>) -> u8x32<S> {
    u8x32::from_slice(source.simd, &look_up_bytes(table, source.as_array(), under.as_array()))
}

/// There are no vector instructions for this, so every kind of processor shares it.
#[inline(never)]
fn look_up_bytes(table: &Table, source: &[u8; STEP], under: &[u8; STEP]) -> [u8; STEP] {
    std::array::from_fn(|at| table[usize::from(source[at])][usize::from(under[at])])
}
