//! What an encoder expects of its pictures.

use super::{
    codes::{Tally, usual_tally},
    neighbours::{self, Neighbours},
    segment::{BATCH, Parser},
};
use crate::raster::Surface;
use fearless_simd::dispatch;
use std::sync::Arc;

/// Rows of a sample that are read. More would not change the code.
const SAMPLE_ROWS: u32 = 96;
/// Where no tile's width is known. It suits many small patterns.
const USUAL_PERIOD: u32 = 16;

/// What an encoder expects of its pictures. It changes the size of a file, never its pixels.
///
/// It is settled before the first frame, since bits that are kept from one frame to the next must keep their meaning.
#[derive(Clone, Debug)]
pub struct Tuning {
    period: u32,
    second_period: Option<u32>,
    /// The depth of a sample, and its tokens.
    seen: Option<(usize, Arc<Tally>)>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { period: USUAL_PERIOD, second_period: None, seen: None }
    }
}

impl Tuning {
    /// For pictures like `sample`, which may be made of tiles of this width.
    pub fn of(sample: &Surface, tile_width: Option<u32>) -> Self {
        let (period, depth) = (tile_width.filter(|&width| width > 1).unwrap_or(USUAL_PERIOD), sample.format().depth());
        let count = |second_period| (second_period, tally(sample, neighbours::of(sample, period, second_period)));
        let tokens = |(_, tally): &(_, Box<Tally>)| tally.iter().sum::<u32>();
        let plain = count(None);
        let others = [period.saturating_mul(2), period / 2].map(Some).into_iter().filter(|_| depth > 1).map(count);
        // Another neighbour widens what each change spoils, so it has to save a twentieth.
        let better = others.min_by_key(tokens).filter(|other| tokens(other) < tokens(&plain) - tokens(&plain) / 20);
        let (second_period, tally) = better.unwrap_or(plain);
        Self { period, second_period, seen: Some((depth, tally.into())) }
    }

    pub(super) fn neighbours(&self, canvas: &Surface) -> Neighbours {
        neighbours::of(canvas, self.period, self.second_period)
    }

    /// How often to expect each token. The usual counts are always in it, for frames that are unlike the sample.
    pub(super) fn tally(&self, canvas: &Surface) -> Box<Tally> {
        let mut tally = usual_tally(canvas);
        if let Some((_, seen)) = self.seen.as_ref().filter(|(depth, _)| *depth == canvas.format().depth()) {
            tally.iter_mut().zip(seen.iter()).for_each(|(usual, seen)| *usual += 16 * seen);
        }
        tally
    }
}

fn tally(sample: &Surface, neighbours: Neighbours) -> Box<Tally> {
    let (mut parser, mut tally) = (Parser::new(&neighbours, sample), Box::new([0; _]));
    let (rows, bytes) = (sample.size().height, sample.padded_bytes());
    // An odd step meets every row of a tile.
    for row in (0..rows as usize).step_by((rows / SAMPLE_ROWS) as usize | 1).map(|y| y * sample.stride()) {
        let columns = parser.columns().min(BATCH);
        let all = u64::MAX >> (BATCH - columns);
        dispatch!(sample.format().simd, simd => match sample.format().depth() {
            1 => parser.parse_each::<_, 1>(simd, bytes, row, 0, all),
            _ => parser.parse_each::<_, 3>(simd, bytes, row, 0, all),
        });
        parser.count(&bytes[row..], sample.format().depth(), 0..columns, &mut tally);
    }
    tally
}
