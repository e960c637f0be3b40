//! Puts one row of a cell over one row of a surface, a vector at a time.

use super::{Rgb, leading_ones, mixer::Mixer, placement::Coloring, plane::Coverage};
use fearless_simd::{Simd, prelude::*, u8x32, u16x16};

/// Bytes in a step. Most sprites are narrower than the widest vectors, which would only straddle more cache lines.
pub(super) const STEP: usize = 32;
const LONGEST_LIBRARY_COPY: usize = 1024;

/// A vector that is `255` in its first `count` bytes and `0` in the rest.
#[inline(always)]
pub(super) fn leading<S: Simd>(simd: S, count: usize) -> u8x32<S> {
    u8x32::from_slice(simd, leading_ones(count, STEP))
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u8x32<S> {
    u8x32::from_slice(simd, &bytes[at..at + STEP])
}

/// Copies `length` bytes. Both slices run on past them, into the next row or the slack.
#[inline(always)]
pub(super) fn copy_row<S: Simd>(simd: S, target: &mut [u8], source: &[u8], length: usize) {
    if length <= STEP {
        return choose(leading(simd, length), load(simd, source, 0), load(simd, target, 0))
            .store_slice(&mut target[..STEP]);
    }
    let (target, source) = (&mut target[..length], &source[..length]);
    // The C library copies a longer row with `rep movsb`, which on AMD's processors takes longer than this.
    let done = if length > LONGEST_LIBRARY_COPY { length / (4 * STEP) * (4 * STEP) } else { 0 };
    for (to, from) in
        target[..done].as_chunks_mut::<{ 4 * STEP }>().0.iter_mut().zip(source.as_chunks::<{ 4 * STEP }>().0)
    {
        for part in 0..4 {
            load(simd, from, part * STEP).store_slice(&mut to[part * STEP..][..STEP]);
        }
    }
    target[done..].copy_from_slice(&source[done..]);
}

#[inline(always)]
fn choose<S: Simd>(mask: u8x32<S>, over: u8x32<S>, under: u8x32<S>) -> u8x32<S> {
    (over & mask) | (under & !mask)
}

/// Divides by 255 to the nearest whole number, exactly, for any product of two bytes.
#[inline(always)]
fn divide<S: Simd>(value: u16x16<S>) -> u16x16<S> {
    let raised = value + 128;
    (raised + (raised >> 8)) >> 8
}

#[inline(always)]
pub(super) fn multiply<S: Simd>(a: u8x32<S>, b: u8x32<S>) -> u8x32<S> {
    let (low, high) = a.widening_mul(b);
    divide(low).relaxed_narrow(divide(high))
}

#[inline(always)]
pub(super) fn mix<S: Simd>(alpha: u8x32<S>, over: u8x32<S>, under: u8x32<S>) -> u8x32<S> {
    let over = over.widening_mul(alpha);
    let under = under.widening_mul(!alpha);
    divide(over.0 + under.0).relaxed_narrow(divide(over.1 + under.1))
}

/// The cheapest loop that gives the exact result for one blit.
#[derive(Clone, Copy)]
pub(super) enum Brush {
    Plain(Coverage),
    Modulated {
        /// Repeated, with enough over to start at any channel.
        tint: [Rgb; STEP / 3 + 2],
        opacity: u8,
    },
    Mixed(Mixer),
}

impl Brush {
    #[inline(always)]
    pub fn new(coverage: Coverage, coloring: Coloring) -> Self {
        let Coloring { tint, opacity, .. } = coloring;
        if coloring == Coloring::PLAIN {
            Self::Plain(coverage)
        } else if coloring != (Coloring { tint, opacity, ..Coloring::PLAIN }) {
            Self::Mixed(Mixer::new(coloring))
        } else {
            Self::Modulated { tint: [tint; _], opacity }
        }
    }

    /// Has `rows` compiled once for each kind of brush, so that its loops do not ask which they have.
    #[inline(always)]
    pub fn specialise(&self, mut rows: impl FnMut(&Self)) {
        match *self {
            Self::Plain(Coverage::Opaque) => rows(&Self::Plain(Coverage::Opaque)),
            Self::Plain(Coverage::Cutout) => rows(&Self::Plain(Coverage::Cutout)),
            Self::Plain(Coverage::Translucent) => rows(&Self::Plain(Coverage::Translucent)),
            Self::Modulated { tint, opacity } => rows(&Self::Modulated { tint, opacity }),
            Self::Mixed(mixer) => rows(&Self::Mixed(mixer)),
        }
    }

    /// Paints `length` bytes. Every slice runs on past them, into the next row or the slack.
    #[inline(always)]
    pub fn paint_row<S: Simd>(&self, simd: S, target: &mut [u8], color: &[u8], alpha: &[u8], length: usize) {
        match self {
            Self::Plain(Coverage::Opaque) => return copy_row(simd, target, color, length),
            Self::Mixed(mixer) => return mixer.paint_row(simd, target, color, alpha, length),
            Self::Plain(_) | Self::Modulated { .. } => {}
        }
        let steps = length.div_ceil(STEP);
        let target = &mut target.as_chunks_mut::<STEP>().0[..steps];
        let color = &color.as_chunks::<STEP>().0[..steps];
        let alpha = &alpha.as_chunks::<STEP>().0[..steps];
        for step in 0..steps {
            let at = step * STEP;
            let alpha = load(simd, &alpha[step], 0) & leading(simd, length - at);
            let over = load(simd, &color[step], 0);
            let under = load(simd, &target[step], 0);
            let result = match self {
                // Testing a cutout's vectors for emptiness would cost more than choosing does.
                Self::Plain(Coverage::Opaque | Coverage::Cutout) => choose(alpha, over, under),
                _ if alpha.simd_eq(0).all_true() => under,
                Self::Plain(Coverage::Translucent) if alpha.simd_eq(255).all_true() => over,
                Self::Modulated { tint, opacity } => {
                    let tinted = multiply(over, load(simd, tint.as_flattened(), at % 3));
                    mix(multiply(alpha, u8x32::splat(simd, *opacity)), tinted, under)
                }
                _ => mix(alpha, over, under),
            };
            result.store_slice(&mut target[step]);
        }
    }
}
