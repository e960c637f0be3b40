//! Finds where a piece of a row has come before, such as the same tile some way back.
//!
//! Each piece that lies whole in the view has a [key](super::keys). A piece in which the fixed neighbours leave
//! literals looks for the nearest earlier piece with its key, and that place becomes one more neighbour of its segment.
//! Keys only propose: the pixels are compared as any neighbour's are.
//!
//! Each search's result is kept. A segment goes stale when a search would now end elsewhere, or when the pixels at
//! the place that it found have changed.

use super::{
    codes::{MatchSource, SOURCES},
    columns::Column,
    grid::{BATCH, Segment, SegmentGrid, Slide, ones, slide_table},
    keys::{Keys, key_bit},
    neighbours::{Neighbour, Picture},
};
use crate::raster::{Pixel, Surface, low_bits};
use fearless_simd::{Simd, dispatch, prelude::*, u32x8, u64x8};

/// The segments whose findings are tested together. The tables have as many entries to spare.
const TESTED_TOGETHER: usize = 8;

/// A place that a search can find.
#[derive(Clone, Copy, Default)]
struct Repeat {
    place: Neighbour,
    bytes_back: usize,
    /// The columns that a segment in column 0 would copy from, as bits that wrap round.
    columns: u32,
}

/// What the searches of a segment found.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    /// A byte for each piece: zero if it made none, or else a [`MatchSource`] or [`NOT_FOUND`](super::keys::NOT_FOUND).
    sources: u64,
    /// The [`key_bit`] of each piece that made one.
    keys: u64,
    /// The [`Repeat::columns`] of all that were found.
    columns: u32,
}

pub(super) struct Repeats {
    keys: Keys,
    /// Every place that can be found.
    pub places: Vec<(Neighbour, MatchSource)>,
    by_source: Box<[Repeat; SOURCES]>,
    /// How far up the other row is in which pieces look, or zero.
    pub rows_up: usize,
    /// The parts of each segment's [`Findings`]. Here the columns are the plane's, so a pan leaves them right.
    found_sources: Vec<u64>,
    sought_keys: Vec<u64>,
    copied_columns: Vec<u32>,
    /// The column of the plane that is the view's first.
    first_column: u32,
    /// For each row, the [`key_bit`] of each key that is new since the last stream.
    new_keys: Vec<u64>,
    /// So many rows from the top have lost keys that they looked at, which left the table as it slid.
    unsure_rows: usize,
    /// Segments that have to search again, each with its batch, how far along that it is, and what it found before.
    doubtful: Vec<(usize, usize, u64)>,
}

impl Repeats {
    /// Pieces look in the rows that are these distances above: none at all, their own, or their own and another.
    pub fn new(canvas: &Surface, grid: &SegmentGrid, rows_up: &[usize]) -> Self {
        let (keys, places) = Keys::new(canvas, grid, rows_up);
        let mut by_source = Box::new([Repeat::default(); SOURCES]);
        for &(place, source) in &places {
            let bit = |x: i32| 1 << x.div_euclid(grid.segment as i32).rem_euclid(32);
            let columns = bit(-place.left) | bit(grid.segment as i32 - 1 - place.left);
            by_source[usize::from(source)] = Repeat { place, bytes_back: place.bytes_back(canvas), columns };
        }
        let segments = if places.is_empty() { 0 } else { grid.len() + TESTED_TOGETHER };
        Self {
            keys,
            by_source,
            rows_up: places.last().map_or(0, |(place, _)| place.up as usize),
            places,
            found_sources: vec![0; segments],
            sought_keys: vec![0; segments],
            copied_columns: vec![0; segments],
            first_column: 0,
            new_keys: vec![0; grid.view.height as usize],
            unsure_rows: 0,
            doubtful: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        !self.places.is_empty()
    }

    pub fn slide(&mut self, grid: &SegmentGrid, slide: Slide) {
        if !self.is_on() {
            return;
        }
        self.keys.slide(slide.segments);
        slide_table(&mut self.found_sources[..grid.len()], slide.segments);
        slide_table(&mut self.sought_keys[..grid.len()], slide.segments);
        slide_table(&mut self.copied_columns[..grid.len()], slide.segments);
        self.first_column = self.first_column.wrapping_add_signed(slide.columns as i32);
        if slide.columns != 0 {
            self.unsure_rows = grid.view.height as usize;
        } else if slide.rows > 0 {
            self.unsure_rows = self.rows_up;
        }
    }

    /// Call it once every row of a stream has been rekeyed and its [outdated](Self::add_outdated) segments coded.
    pub fn end_stream(&mut self) {
        self.new_keys.fill(0);
        self.unsure_rows = 0;
    }

    /// Takes in the pixels that some segments now have.
    pub fn rekey(&mut self, canvas: &Surface, columns: &[Column], segments: &[Segment]) {
        if self.is_on() {
            self.keys.update(canvas, columns, segments, &mut self.new_keys);
        }
    }

    /// Looks for an earlier piece like this one, and adds the result to the segment's `findings`.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, segment: Segment, piece: usize, findings: &mut Findings) -> MatchSource {
        let (key, source) = self.keys.search(simd, segment, piece);
        findings.sources |= u64::from(source) << (8 * piece);
        findings.keys |= key_bit(key);
        findings.columns |= self.by_source[usize::from(source)].columns;
        source
    }

    /// A bit for each pixel of a segment that can be copied from a `source` that one of its pieces found.
    #[inline(always)]
    pub fn matches<S: Simd, P: Pixel>(
        &self,
        simd: S,
        picture: Picture,
        column: &Column,
        segment: Segment,
        source: MatchSource,
    ) -> u64 {
        let Repeat { place, bytes_back, .. } = self.by_source[usize::from(source)];
        let start = picture.offset::<P>(column.span.start, segment.y());
        picture.matches::<S, P>(simd, start, bytes_back, place.within_sides(&column.span, &column.sides))
    }

    /// Has some segments depend on no search.
    pub fn forget(&mut self, segments: &[Segment]) {
        for segment in segments {
            self.sought_keys[segment.index()] = 0;
            self.copied_columns[segment.index()] = 0;
        }
    }

    /// Has each of some segments depend on its `findings`.
    pub fn keep(&mut self, segments: &[Segment], findings: impl Iterator<Item = Findings>) {
        for (segment, findings) in segments.iter().zip(findings) {
            let column = self.first_column.wrapping_add(segment.column() as u32);
            self.found_sources[segment.index()] = findings.sources;
            self.sought_keys[segment.index()] = findings.keys;
            self.copied_columns[segment.index()] = findings.columns.rotate_left(column);
        }
    }

    /// Adds to the `stale` segments of some `batches` those whose findings no longer hold. Their rows and those above
    /// have been rekeyed, and `changed_columns` has the columns that changed in each, as bits that wrap round.
    pub fn add_outdated(
        &mut self,
        canvas: &Surface,
        grid: &SegmentGrid,
        changed_columns: &[u64],
        batches: &[Segment],
        stale: &mut [u64],
    ) {
        if !self.is_on() {
            return;
        }
        let mut doubtful = std::mem::take(&mut self.doubtful);
        dispatch!(canvas.format().simd, simd => {
            for (batch, (&first, stale)) in batches.iter().zip(&mut *stale).enumerate() {
                let count = BATCH.min(grid.columns - first.column());
                let Some(Risk { reach, columns, keys }) = self.risk(first, changed_columns) else { continue };
                let (copies_a_change, sought_a_new_key) = self.test(simd, first, count, columns, keys);
                *stale |= copies_a_change & reach & low_bits(count);
                for further in ones(sought_a_new_key & reach & low_bits(count) & !*stale) {
                    doubtful.push((batch, further, self.found_sources[first.index() + further]));
                }
            }
            for (batch, further, sources) in doubtful.drain(..) {
                let segment = batches[batch].further(further);
                for (piece, source) in each_finding(sources) {
                    stale[batch] |= u64::from(self.keys.search(simd, segment, piece).1 != source) << further;
                }
            }
        });
        self.doubtful = doubtful;
    }

    /// For the batch that starts with `first`, unless nothing has changed where it looks.
    #[inline(always)]
    fn risk(&self, first: Segment, changed_columns: &[u64]) -> Option<Risk> {
        let y = first.y();
        let above = y.checked_sub(self.rows_up).unwrap_or(y);
        let changed = changed_columns[y] | changed_columns[above];
        let is_unsure = y < self.unsure_rows;
        // In its own row a segment looks only to the left.
        let is_own_row_only = (above == y || changed_columns[above] == 0) && !is_unsure && first.column() == 0;
        (changed != 0 || is_unsure).then(|| Risk {
            reach: if is_own_row_only { changed | changed.wrapping_neg() } else { u64::MAX },
            columns: (changed as u32 | (changed >> 32) as u32).rotate_left(self.first_column),
            keys: if is_unsure { u64::MAX } else { self.new_keys[y] | self.new_keys[above] },
        })
    }

    /// Of `count` segments from `first` on, and a few more: those that copy from one of `columns`, and those that
    /// sought one of `keys`.
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, first: Segment, count: usize, columns: u32, keys: u64) -> (u64, u64) {
        let vectors = count.div_ceil(TESTED_TOGETHER);
        let copied = &self.copied_columns[first.index()..].as_chunks::<TESTED_TOGETHER>().0[..vectors];
        let sought = &self.sought_keys[first.index()..].as_chunks::<TESTED_TOGETHER>().0[..vectors];
        let (mut no_column, mut no_key) = (0, 0);
        for (copied, sought) in copied.iter().zip(sought).rev() {
            no_column =
                no_column << TESTED_TOGETHER | (u32x8::from_slice(simd, copied) & columns).simd_eq(0).to_bitmask();
            no_key = no_key << TESTED_TOGETHER | (u64x8::from_slice(simd, sought) & keys).simd_eq(0).to_bitmask();
        }
        (!no_column, !no_key)
    }
}

/// What may have outdated the findings of a batch.
struct Risk {
    /// The segments that it can reach.
    reach: u64,
    /// The columns of the plane that have changed. A piece that was found, and has lost its key, is in one of them.
    columns: u32,
    /// A search can otherwise only end elsewhere if a new piece has its key.
    keys: u64,
}

/// The bytes that are not zero, each with its piece.
#[inline(always)]
fn each_finding(mut sources: u64) -> impl Iterator<Item = (usize, MatchSource)> {
    std::iter::from_fn(move || {
        let piece = (sources != 0).then_some(sources.trailing_zeros() as usize / 8)?;
        let source = (sources >> (8 * piece)) as MatchSource;
        sources &= !(0xff << (8 * piece));
        Some((piece, source))
    })
}
