//! What an encoder expects of its pictures.

use super::{
    codes::Tally,
    grid::Grid,
    neighbours::{Neighbour, Row},
    parser::Parser,
    repeats::Repeats,
    survey::{Survey, USUAL_PIECE, spread_rows},
};
use crate::raster::{Pixel, Surface, for_format};
use fearless_simd::Simd;
use std::sync::Arc;

/// Rows of a sample whose tokens are counted. More would not change the code.
const COUNTED_ROWS: usize = 96;
/// How much a token of the sample counts for, beside the usual counts.
const SAMPLE_WEIGHT: u32 = 16;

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
        let mut tuning = Self { neighbours, piece, repeat_rows, seen: None };
        let mut tally = tuning.count_tokens(sample);
        let has_palette = sample.format().palette.is_some();
        if has_palette {
            // Such files are small already, so repeats are only worth their time where they halve them.
            let simpler = Self { repeat_rows: Vec::new(), ..tuning.clone() };
            let simpler_tally = simpler.count_tokens(sample);
            if simpler_tally.symbols() < 2 * tally.symbols() {
                (tuning, tally) = (simpler, simpler_tally);
            }
        }
        Self { seen: Some((Arc::new(tally), has_palette)), ..tuning }
    }

    /// What finds the matches in pictures of the size and format of `canvas`.
    pub(super) fn matchers(&self, canvas: &Surface) -> (Grid, Parser, Repeats) {
        let grid = Grid::new(canvas.size(), self.piece);
        (grid, Parser::new(canvas, &grid, &self.neighbours), Repeats::new(canvas, &grid, &self.repeat_rows))
    }

    /// How often to expect each token. The usual counts are always in it, for frames that are unlike the sample.
    pub(super) fn tally(&self, canvas: &Surface, grid: &Grid) -> Tally {
        let mut tally = Tally::usual(canvas, grid);
        if let Some((seen, had_palette)) = &self.seen
            && *had_palette == canvas.format().palette.is_some()
        {
            tally.add(seen, SAMPLE_WEIGHT);
        }
        tally
    }

    fn count_tokens(&self, sample: &Surface) -> Tally {
        for_format!(sample.format(), simd, P => self.count_tokens_of::<_, P>(simd, sample))
    }

    #[inline(always)]
    fn count_tokens_of<S: Simd, P: Pixel>(&self, simd: S, sample: &Surface) -> Tally {
        let (grid, mut parser, mut repeats) = self.matchers(sample);
        let mut tally = Tally::EMPTY;
        for y in spread_rows(sample, COUNTED_ROWS) {
            let row = Row::new(sample, y);
            for searched in self.repeat_rows.iter().filter_map(|&up| y.checked_sub(up)) {
                (0..grid.columns).for_each(|column| repeats.rekey::<P>(&grid, Row::new(sample, searched), column));
            }
            for column in 0..grid.columns {
                parser.parse::<S, P>(simd, &grid, &repeats, row, column);
            }
            parser.count::<P>(row, 0..sample.size().width as usize, &mut tally);
        }
        tally
    }
}
