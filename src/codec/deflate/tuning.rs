//! What an encoder expects of its pictures.

use super::{
    codes::Tally,
    grid::{Segment, SegmentGrid},
    group::Tokens,
    neighbours::Neighbour,
    parser::SLOTS,
    survey::{Survey, USUAL_PIECE, spread_rows},
    tokeniser::Tokeniser,
};
use crate::{geometry::Point, raster::Surface};
use std::sync::Arc;

/// Rows of a sample whose tokens are counted. More would not change the code.
const COUNTED_ROWS: usize = 96;
/// How much a token of the sample counts for, beside the usual counts.
const SAMPLE_WEIGHT: u32 = 16;
/// A row of one colour and a few sprites takes fewer symbols than this.
const BARE_SYMBOLS_PER_ROW: u32 = 64;
/// Repeats take about a fifth of a run's time, so they have to save one symbol in this many.
const REPEATS_SAVING: u32 = 4;
/// Over small tiles zlib does well, so to stay near its size they need save only one in this many.
const SMALL_TILES_SAVING: u32 = 12;
/// Their time goes by the pixel, so in a picture of many symbols it is enough to save one for this many pixels.
const PIXELS_PER_SAVED_SYMBOL: u32 = 40;
/// Tiles with fewer pixels than this to a symbol are larger than zlib makes them even with every repeat.
const NOISY_PIXELS_PER_SYMBOL: u32 = 4;
const SMALLEST_TILE: i32 = 8;
/// The most fixed neighbours where there are repeats, which take the other slots.
const MOST_BESIDE_REPEATS: usize = SLOTS - 2;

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
        Self::learn(sample, None)
    }

    /// The same. A view that stays at one `fixed_origin` in the plane will come to nothing that is unlike the sample.
    pub(crate) fn learn(sample: &Surface, fixed_origin: Option<Point>) -> Self {
        let Survey { neighbours, piece, tile_height } = Survey::of(sample);
        let repeat_rows = [0].into_iter().chain(tile_height).collect();
        let full = Self { neighbours: beside_repeats(&neighbours), piece, repeat_rows, seen: None };
        let simple = Self { neighbours, piece: USUAL_PIECE, repeat_rows: Vec::new(), seen: None };
        let count = |tuning: &Self| tuning.count_tokens(sample, fixed_origin.unwrap_or_default());
        let (full_tally, simple_tally) = (count(&full), count(&simple));
        let repeats_pay =
            full.repeats_pay(sample, fixed_origin.is_some(), full_tally.symbols(), simple_tally.symbols());
        let (tuning, tally) = if repeats_pay { (full, full_tally) } else { (simple, simple_tally) };
        Self { seen: Some((Arc::new(tally), sample.format().palette.is_some())), ..tuning }
    }

    /// Whether searching for repeats is worth its time, given the symbols in the counted rows with it and without.
    fn repeats_pay(&self, sample: &Surface, is_fixed: bool, with: u32, without: u32) -> bool {
        if sample.format().palette.is_some() {
            // Such files are small already.
            return without > 2 * with;
        }
        // A sample that is bare, or of small tiles, says little about what a camera will come to.
        let rows = spread_rows(sample, COUNTED_ROWS).count() as u32;
        let is_bare = without < BARE_SYMBOLS_PER_ROW * rows;
        let has_small_tiles = self.neighbours.iter().any(|&place| is_tiles_aside(place) && !place.is_far());
        let pixels = rows * sample.size().width;
        if is_bare || has_small_tiles && (!is_fixed || with > pixels / NOISY_PIXELS_PER_SYMBOL) {
            return true;
        }
        let one_in = if has_small_tiles { SMALL_TILES_SAVING } else { REPEATS_SAVING };
        without > with + (with / one_in).min(pixels / PIXELS_PER_SAVED_SYMBOL)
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

    fn count_tokens(&self, sample: &Surface, origin: Point) -> Tally {
        let mut tokeniser = self.tokeniser(sample);
        tokeniser.move_to(origin);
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

fn is_tiles_aside(place: Neighbour) -> bool {
    place.up == 0 && place.left >= SMALLEST_TILE
}

/// Those of `neighbours` that are of use where there are repeats too. Of the places that are some tiles aside that is
/// two: the second stands in where a sprite covers the first, which spares a search.
fn beside_repeats(neighbours: &[Neighbour]) -> Vec<Neighbour> {
    let mut tiles_aside = 0;
    let is_kept = |&place: &Neighbour| {
        tiles_aside += usize::from(is_tiles_aside(place));
        !is_tiles_aside(place) || tiles_aside <= 2
    };
    neighbours.iter().copied().filter(is_kept).take(MOST_BESIDE_REPEATS).collect()
}
