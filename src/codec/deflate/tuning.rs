//! What an encoder expects of its pictures.

use super::{
    codes::Tally,
    grid::{Segment, SegmentGrid},
    group::Tokens,
    neighbours::Neighbour,
    survey::{Survey, USUAL_PIECE, spread_rows},
    tokeniser::Tokeniser,
};
use crate::raster::Surface;
use std::{ops::RangeInclusive, sync::Arc};

/// Rows of a sample whose tokens are counted. More would not change the code.
const COUNTED_ROWS: usize = 96;
/// How much a token of the sample counts for, beside the usual counts.
const SAMPLE_WEIGHT: u32 = 16;
/// A row of one colour and a few sprites takes fewer symbols than this.
const BARE_SYMBOLS_PER_ROW: u32 = 64;
/// Repeats take about a fifth of a run's time, so they have to save one symbol in this many.
const REPEATS_SAVING: u32 = 4;
/// Their time goes by the pixel, so in a picture of many symbols it is enough to save one for this many pixels.
const PIXELS_PER_SAVED_SYMBOL: u32 = 40;
const SMALL_TILES: RangeInclusive<i32> = 8..=64;

/// What an encoder expects of its pictures. It changes the size of a file, never its pixels.
///
/// It is settled before the first frame, since bits that are kept from one frame to the next must keep their meaning.
#[derive(Clone, Debug)]
pub struct Tuning {
    neighbours: Vec<Neighbour>,
    piece: usize,
    /// How far up the rows are in which a piece looks for a repeat.
    repeat_rows: Vec<usize>,
    /// The tokens of a sample, and whether it had a palette.
    seen: Option<(Arc<Tally>, bool)>,
}

impl Default for Tuning {
    fn default() -> Self {
        let tile = Neighbour::new(USUAL_PIECE as i32, 0);
        let neighbours = vec![Neighbour::LEFT, tile, Neighbour::ABOVE, Neighbour::new(1, 1), Neighbour::new(-1, 1)];
        Self { neighbours, piece: USUAL_PIECE, repeat_rows: vec![0], seen: None }
    }
}

impl Tuning {
    /// For pictures like `sample`.
    pub fn of(sample: &Surface) -> Self {
        let Survey { neighbours, piece, tile_height } = Survey::of(sample);
        let repeat_rows = [0].into_iter().chain(tile_height).collect();
        let full = Self { neighbours, piece, repeat_rows, seen: None };
        let simple = Self { repeat_rows: Vec::new(), ..full.clone() };
        let full_tally = full.count_tokens(sample);
        let simple_tally = simple.count_tokens(sample);
        let repeats_pay = full.repeats_pay(sample, full_tally.symbols(), simple_tally.symbols());
        let (tuning, tally) = if repeats_pay { (full, full_tally) } else { (simple, simple_tally) };
        Self { seen: Some((Arc::new(tally), sample.format().palette.is_some())), ..tuning }
    }

    /// Whether searching for repeats is worth its time, given the symbols in the counted rows with it and without.
    fn repeats_pay(&self, sample: &Surface, with: u32, without: u32) -> bool {
        if sample.format().palette.is_some() {
            // Such files are small already.
            return without > 2 * with;
        }
        // A sample that is bare, or of small tiles, says little about what the camera will come to.
        let rows = spread_rows(sample, COUNTED_ROWS).count() as u32;
        let is_bare = without < BARE_SYMBOLS_PER_ROW * rows;
        let has_small_tiles = self.neighbours.iter().any(|place| place.up == 0 && SMALL_TILES.contains(&place.left));
        let least_saving = (with / REPEATS_SAVING).min(rows * sample.size().width / PIXELS_PER_SAVED_SYMBOL);
        is_bare || has_small_tiles || without > with + least_saving
    }

    /// What finds the tokens in pictures of the size and format of `canvas`.
    pub(super) fn tokeniser(&self, canvas: &Surface) -> Tokeniser {
        Tokeniser::new(canvas, self.piece, &self.neighbours, &self.repeat_rows)
    }

    /// How often to expect each token. The usual counts are always in it, for frames that are unlike the sample.
    pub(super) fn tally(&self, canvas: &Surface, grid: &SegmentGrid) -> Tally {
        let mut tally = Tally::usual(canvas, grid);
        if let Some((seen, had_palette)) = &self.seen
            && *had_palette == canvas.format().palette.is_some()
        {
            tally.add(seen, SAMPLE_WEIGHT);
        }
        tally
    }

    fn count_tokens(&self, sample: &Surface) -> Tally {
        let mut tokeniser = self.tokeniser(sample);
        let grid = tokeniser.grid;
        let row = |y| (0..grid.columns).map(move |column| grid.segment(y, column));
        let counted: Vec<Segment> = spread_rows(sample, COUNTED_ROWS).flat_map(row).collect();
        for &up in &self.repeat_rows {
            let rows = spread_rows(sample, COUNTED_ROWS).filter_map(|y| y.checked_sub(up));
            tokeniser.repeats.rekey(sample, &tokeniser.columns, &rows.flat_map(row).collect::<Vec<_>>());
        }
        let mut tally = Tally::EMPTY;
        let mut rest = &counted[..];
        while !rest.is_empty() {
            let group = tokeniser.tokenise(sample, rest);
            rest = &rest[group.len()..];
            for (segment, tokens) in group.iter().zip(tokeniser.group.tokens()) {
                let column = &tokeniser.columns[segment.column()];
                let pixels = &sample.padded_bytes()[sample.offset(column.span.start as i32, segment.y() as i32)..];
                let mut count = |token| tally.count(token, pixels, sample.format().pixel_bytes());
                match tokens {
                    Tokens::Whole(source) => count(column.whole_token(source)),
                    Tokens::InLane(lane) => tokeniser.parser.tokens(lane, column.pixels).for_each(count),
                }
            }
        }
        tally
    }
}
