//! Codes the segments of a row, in two passes.
//!
//! Each token is the longest match at its place. The first pass finds that match for every pixel of a segment at
//! once, in vectors. The second only steps from token to token and writes bits, through any number of segments in
//! one loop. Apart, neither waits for the other after a mispredicted branch.

use super::{
    bits::BitWriter,
    codes::{Codes, FIRST_FIXED, LITERALS, MatchSource, Tally, match_token, shortest_match},
    grid::{MAX_SEGMENT, SegmentGrid},
    longest::Longest,
    neighbours::{MAX_FIXED, Neighbour, Row},
    repeats::{Findings, Repeats},
};
use crate::raster::{Pixel, Surface, low_bits};
use fearless_simd::{Simd, prelude::*, u8x64};
use std::{hint::select_unpredictable, ops::Range};

/// What the segments of one column have in common.
struct Column {
    span: Range<usize>,
    /// The pixels of a row that it may copy from.
    sides: Range<usize>,
    /// How many pixels of a whole segment lie before the span.
    hidden: usize,
    /// A bit for each pixel of the span.
    whole: u64,
    /// A bit at the first pixel of each piece, and one at the last of each that lies whole in the span.
    piece_firsts: u64,
    piece_lasts: u64,
    /// For each fixed neighbour, the pixels that may copy from it.
    allowed: [u64; MAX_FIXED],
    /// The pixels that nothing matches, in the last of them that was parsed.
    literals: u64,
}

/// A neighbour that every segment tries.
pub(super) struct Fixed {
    pub place: Neighbour,
    pub source: MatchSource,
    bytes_back: usize,
}

/// What a segment's tokens depend on, beside its own pixels and the fixed neighbours in its row.
#[derive(Clone, Copy, Default)]
pub(super) struct Dependence {
    pub findings: Findings,
    /// Whether it looked at the neighbours in the rows above. It does not if one in its own row matches all of it.
    pub looked_up: bool,
}

pub(super) struct Parser {
    pub fixed: Vec<Fixed>,
    /// The source of the first of them that is in another row.
    first_above: MatchSource,
    columns: Vec<Column>,
    /// The piece that each pixel of a whole segment is in.
    piece_of: [u8; MAX_SEGMENT],
    /// For each pixel of a row, the token that would start there,
    tokens: Vec<u16>,
    /// how many pixels it stands for,
    steps: Vec<u8>,
    /// and, once it is written, the low bits of its place in the stream.
    positions: Vec<u16>,
}

impl Parser {
    /// The `neighbours` have the sources from [`FIRST_FIXED`] on, even if some are out of reach in `canvas`.
    pub fn new(canvas: &Surface, grid: &SegmentGrid, neighbours: &[Neighbour]) -> Self {
        let room = grid.view.width as usize + MAX_SEGMENT;
        let fixed = |(&place, source): (&Neighbour, MatchSource)| {
            let bytes_back = place.distance(canvas)? - place.up as usize;
            Some(Fixed { place, source, bytes_back })
        };
        let mut parser = Self {
            fixed: neighbours.iter().zip(FIRST_FIXED as MatchSource..).filter_map(fixed).collect(),
            first_above: (FIRST_FIXED + neighbours.iter().take_while(|place| place.up == 0).count()) as MatchSource,
            columns: Vec::new(),
            piece_of: std::array::from_fn(|pixel| (pixel / grid.piece) as u8),
            tokens: vec![0; room],
            steps: vec![0; room],
            positions: vec![0; room],
        };
        parser.follow(grid);
        parser
    }

    /// Takes in where `grid` now cuts a row.
    pub fn follow(&mut self, grid: &SegmentGrid) {
        let piece_starts: u64 = (0..grid.pieces).map(|piece| 1 << (piece * grid.piece)).sum();
        let column = |column| {
            let span = grid.span(column);
            let sides = grid.sides(column);
            let hidden = if column == 0 { grid.hidden } else { 0 };
            let whole = if span.is_empty() { 0 } else { low_bits(span.len()) };
            let piece_firsts = piece_starts >> hidden;
            let mut allowed = [0; MAX_FIXED];
            for (allowed, fixed) in allowed.iter_mut().zip(&self.fixed) {
                *allowed = fixed.place.within_sides(&span, &sides);
            }
            let piece_lasts = piece_firsts << (grid.piece - 1) & whole;
            Column { span, sides, hidden, whole, piece_firsts, piece_lasts, allowed, literals: 0 }
        };
        self.columns = (0..grid.columns).map(column).collect();
    }

    /// The pixels of a row that a column takes up.
    #[inline(always)]
    pub fn span(&self, column: usize) -> &Range<usize> {
        &self.columns[column].span
    }

    /// Finds the tokens of a segment. It spoils those to its right, so a row is parsed from left to right.
    #[inline(always)]
    pub fn parse<S: Simd, P: Pixel>(
        &mut self,
        simd: S,
        grid: &SegmentGrid,
        repeats: &Repeats,
        row: Row,
        column: usize,
    ) -> Dependence {
        let Column { span, sides, hidden, whole, piece_firsts, piece_lasts, allowed, literals } =
            &mut self.columns[column];
        *literals = 0;
        let x = span.start;
        let pixels = span.end - span.start;
        if pixels == 0 {
            return Dependence::default();
        }
        row.prefetch_below::<S, P>(simd, span);
        let mut fixed_matches = [0; MAX_FIXED];
        let mut whole_match = 0;
        for (index, fixed) in self.fixed.iter().enumerate().take(MAX_FIXED) {
            fixed_matches[index] = row.matches::<S, P>(simd, x, fixed.place, fixed.bytes_back) & allowed[index];
            let is_first_whole = (fixed_matches[index] == *whole) & (whole_match == 0);
            whole_match = select_unpredictable(is_first_whole, fixed.source, whole_match);
            // Comparing indices costs less than a branch that may be mispredicted.
            if !P::IS_INDEX && whole_match != 0 {
                break;
            }
        }
        if whole_match != 0 && pixels >= shortest_match(P::BYTES) {
            self.tokens[x] = match_token(whole_match, pixels);
            self.steps[x] = pixels as u8;
            return Dependence { findings: 0, looked_up: whole_match >= self.first_above };
        }

        let mut matched = 0;
        let mut longest = Longest::new(simd);
        for (fixed, &matches) in self.fixed.iter().zip(&fixed_matches) {
            longest.offer(simd, matches, fixed.source);
            matched |= matches;
        }
        // Adding one at the start of a piece carries to its last pixel if all between match.
        let whole_pieces = |matches: u64| (matches & !*piece_lasts).wrapping_add(*piece_firsts) & matches;
        let mut with_literals = if repeats.is_on() { *piece_lasts & !whole_pieces(matched) } else { 0 };
        let mut findings = 0;
        while with_literals != 0 {
            let piece = usize::from(self.piece_of[(with_literals.trailing_zeros() as usize + *hidden) % MAX_SEGMENT]);
            with_literals &= with_literals - 1;
            let source = repeats.search(simd, row.y, column * grid.pieces + piece);
            findings |= Findings::from(source) << (8 * piece);
            if let Some(place) = repeats.places[usize::from(source)] {
                let matches = row.matches_in::<S, P>(simd, span, sides, place);
                longest.offer(simd, matches, source);
                matched |= matches;
                with_literals &= !whole_pieces(matches);
            }
        }
        *literals = *whole & !matched;
        self.store_tokens::<S, P>(simd, longest, row, x);
        Dependence { findings, looked_up: true }
    }

    #[inline(always)]
    fn store_tokens<S: Simd, P: Pixel>(&mut self, simd: S, longest: Longest<S>, row: Row, x: usize) {
        let (lengths, sources) = longest.finish(simd);
        let is_match = lengths.max(shortest_match(P::BYTES) as u8).simd_eq(lengths);
        is_match.select(lengths, u8x64::splat(simd, 1)).store_slice(&mut self.steps[x..x + MAX_SEGMENT]);

        // The token of an RGB literal only says that it is one.
        let literals = if P::IS_INDEX { u8x64::from_slice(simd, &row.from::<P>(x)[..64]) } else { lengths };
        let sources = is_match.select(sources, u8x64::splat(simd, 0)).widen();
        let entries = is_match.select(lengths - 1, literals).widen();
        let (low, high) = self.tokens[x..x + MAX_SEGMENT].split_at_mut(MAX_SEGMENT / 2);
        ((sources.0 << MAX_SEGMENT.ilog2()) + entries.0).store_slice(low);
        ((sources.1 << MAX_SEGMENT.ilog2()) + entries.1).store_slice(high);
    }

    /// Writes the parsed segments in these `columns` of a row.
    #[inline(always)]
    pub fn write<P: Pixel>(&mut self, codes: &mut Codes, writer: &mut BitWriter, row: Row, columns: Range<usize>) {
        let span = self.span(columns.start).start..self.span(columns.end - 1).end;
        if !P::IS_INDEX {
            for Column { span, literals, .. } in self.columns[columns].iter().filter(|column| column.literals != 0) {
                let pixels = row.from::<P>(span.start).as_chunks().0;
                codes.spell(span.start, *literals, pixels, &mut self.tokens[span.start..]);
            }
        }
        let codes = codes.by_token();
        let tokens = &self.tokens[..span.end];
        let steps = &self.steps[..span.end];
        let positions = &mut self.positions[..span.end];
        let mut x = span.start;
        while x < span.end {
            positions[x] = writer.position as u16;
            writer.write(codes(tokens[x]));
            x += usize::from(steps[x]);
        }
        self.positions[span.end] = writer.position as u16;
    }

    /// For each of these `columns`, the low bits of the place in the stream at which it ended when it was written.
    #[inline(always)]
    pub fn ends(&self, columns: Range<usize>) -> impl Iterator<Item = u16> {
        self.columns[columns].iter().map(|column| self.positions[column.span.end])
    }

    /// Counts what [`write`](Self::write) would write.
    pub fn count<P: Pixel>(&self, row: Row, span: Range<usize>, tally: &mut Tally) {
        let mut x = span.start;
        while x < span.end {
            let token = usize::from(self.tokens[x]);
            let step = usize::from(self.steps[x]);
            if token < LITERALS {
                row.from::<P>(x)[..P::BYTES].iter().for_each(|&byte| tally.literals[usize::from(byte)] += 1);
            } else {
                tally.lengths[step] += 1;
                tally.sources[token / MAX_SEGMENT] += 1;
            }
            x += step;
        }
    }
}
