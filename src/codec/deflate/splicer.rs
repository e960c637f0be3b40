//! Makes each stream from the last one and the segments that changed.
//!
//! A frame takes four steps. The tables follow the view. The changed rects mark the segments that hold them and those
//! that copy from them. The changed segments give their sums and keys, which may mark more. Then one walk through the
//! old stream copies what is not marked, and codes the rest.

use super::{
    Tuning,
    bits::{BitWriter, OVERSHOOT},
    checksum::PatchedAdler,
    codes::{Codes, MAX_SEGMENT_BYTES},
    grid::{SegmentGrid, ones, slide_table},
    huffman::HEADER_BYTES,
    neighbours::Row,
    old_stream::{BATCH, OldStream, total_bits},
    parser::Parser,
    repeats::Repeats,
};
use crate::{
    geometry::{Point, Rect},
    raster::{Pixel, PixelMask, Surface, for_format},
    system::memory,
};
use fearless_simd::{Simd, dispatch};
use std::ops::Range;

/// Neighbours this close are marked together, as one rect that is a little larger than the change.
const NEAR: i32 = 4;

pub(crate) struct Splicer {
    grid: SegmentGrid,
    parser: Parser,
    repeats: Repeats,
    codes: Codes,
    adler: PatchedAdler,
    /// How far the sides of a changed rect move to take in the pixels that copy from it.
    spreads: Vec<Rect>,
    /// The newer of the two comes first. Each is a prefix, the stream and spare room.
    buffers: [Vec<u8>; 2],
    /// The bit at which the first row starts.
    rows_start: usize,
    /// The bits of the newer buffer that hold the segments of the grid.
    segments: Range<usize>,
    /// The bits in each of those. The first of a row has the filter byte too.
    lengths: Vec<u16>,
    /// The segments whose own pixels may have changed, with a "pixel" for each.
    changed: PixelMask,
    /// Those, and the others that must be coded again.
    stale: PixelMask,
}

impl Splicer {
    /// For pictures of the size and format of `canvas`. Each stream comes after a copy of `prefix`.
    pub fn new(canvas: &Surface, tuning: &Tuning, prefix: &[u8]) -> Self {
        let (grid, parser, repeats) = tuning.matchers(canvas);
        let repeat_sources = repeats.places.iter().zip(0..=u8::MAX).filter_map(|(place, n)| Some(((*place)?, n)));
        let sources = parser.fixed.iter().map(|fixed| (fixed.place, fixed.source)).chain(repeat_sources);
        let codes = Codes::new(canvas, sources, &tuning.tally(canvas, &grid));
        let mut buffer = [prefix, &[0; HEADER_BYTES]].concat();
        let mut writer = BitWriter::resume(&mut buffer, prefix.len() * 8);
        codes.write_header(&mut writer);
        let rows_start = writer.position;

        let moves = parser.fixed.iter().map(|fixed| Rect::default().translated(fixed.place.left, fixed.place.up));
        let (near, mut spreads): (Vec<_>, Vec<_>) = moves.partition(|by| by.left.abs() <= NEAR && by.top <= NEAR);
        spreads.push(near.into_iter().fold(Rect::default(), Rect::hull));
        let mut splicer = Self {
            adler: PatchedAdler::new(&grid, canvas.format().pixel_bytes()),
            spreads,
            buffers: [buffer.clone(), buffer],
            rows_start,
            segments: rows_start..rows_start,
            lengths: vec![0; grid.len()],
            changed: PixelMask::new(grid.size()),
            stale: PixelMask::new(grid.size()),
            grid,
            parser,
            repeats,
            codes,
        };
        splicer.mark_all();
        splicer
    }

    /// A buffer with the prefix, the stream of `canvas` and some spare room; and where in it the stream ends.
    ///
    /// The canvas shows the plane from `origin` on, and `changed` holds its pixels that differ from what the last
    /// canvas showed of the same place in the plane.
    pub fn compress(&mut self, canvas: &Surface, origin: Point, changed: &[Rect]) -> (&mut [u8], usize) {
        if origin != self.grid.origin {
            self.follow(origin);
        }
        // Coding a segment that has not changed is harmless, and past this point quicker than finding out.
        if changed.iter().map(|rect| rect.area()).sum::<u64>() > canvas.size().area() / 2 {
            self.mark_all();
        } else {
            changed.iter().for_each(|&rect| self.mark(rect));
        }
        for_format!(canvas.format(), simd, P => self.take_in_changes::<_, P>(simd, canvas));
        if self.repeats.is_on() {
            let level = canvas.format().simd;
            dispatch!(level, simd => self.repeats.mark_stale(simd, &self.grid, &self.changed, &mut self.stale));
        }
        self.buffers.swap(0, 1);
        let rows_end = for_format!(canvas.format(), simd, P => self.splice::<_, P>(simd, canvas));
        self.segments = self.rows_start..rows_end;
        self.changed.clear();
        self.stale.clear();

        let mut writer = BitWriter::resume(&mut self.buffers[0], rows_end);
        writer.write(self.codes.end_of_block);
        let end = writer.position.div_ceil(8);
        self.buffers[0][end..end + 4].copy_from_slice(&self.adler.value().to_be_bytes());
        (&mut self.buffers[0], end + 4)
    }

    /// Moves the view, and marks the pixels that come into it or leave it.
    ///
    /// Each table moves as one run. That carries some entries round from one side of the view to the other, but only
    /// to segments that are marked.
    fn follow(&mut self, origin: Point) {
        let old = self.grid.origin;
        let slide = self.grid.move_to(origin);
        self.parser.follow(&self.grid);
        let Some(slide) = slide else {
            self.adler.slide(&self.grid, 0);
            return self.mark_all();
        };
        let lost = slide.segments.unsigned_abs().min(self.lengths.len());
        if slide.segments > 0 {
            self.segments.start += total_bits(&self.lengths[..lost]);
        } else {
            self.segments.end -= total_bits(&self.lengths[self.lengths.len() - lost..]);
        }
        slide_table(&mut self.lengths, slide.segments);
        self.adler.slide(&self.grid, slide.segments);
        self.repeats.slide(&self.grid, slide);

        let x = (origin.x - old.x) as i32;
        let y = (origin.y - old.y) as i32;
        let view = self.grid.view.rect();
        let wide = Rect { right: view.right + 2 * self.grid.segment as i32, ..view };
        if x != 0 {
            // A pixel more than has moved, so that the segments at the sides are marked even if they are whole.
            self.mark(Rect { left: (-x).min(0), right: (-x).max(0) + 1, ..view });
            self.mark(Rect { left: view.right - x.max(0) - 1, right: wide.right + x.abs(), ..view });
        }
        if y != 0 {
            self.mark(Rect { top: (-y).min(0), bottom: (-y).max(0), ..wide });
            self.mark(Rect { top: view.bottom - y.max(0), ..wide });
        }
    }

    fn mark_all(&mut self) {
        self.changed.fill(self.grid.size().rect());
        self.stale.fill(self.grid.size().rect());
    }

    /// Marks the segments that hold a pixel of `rect`, or have one as a fixed neighbour.
    fn mark(&mut self, rect: Rect) {
        if let Some(segments) = self.grid.segments_in(rect) {
            self.changed.fill(segments);
        }
        for spread in &self.spreads {
            let left = rect.left + spread.left;
            let top = rect.top + spread.top;
            let reached = Rect { left, top, right: rect.right + spread.right, bottom: rect.bottom + spread.bottom };
            if let Some(segments) = self.grid.segments_in(reached) {
                self.stale.fill(segments);
            }
        }
    }

    #[inline(always)]
    fn take_in_changes<S: Simd, P: Pixel>(&mut self, simd: S, canvas: &Surface) {
        let grid = self.grid;
        for (y, words) in self.changed.rows().enumerate() {
            let row = Row::new(canvas, y);
            for (batch, &changed) in words.iter().enumerate() {
                for slot in ones(changed) {
                    let column = batch * BATCH + slot;
                    self.adler.patch::<S, P>(simd, row, self.parser.span(column), y * grid.columns + column);
                    if self.repeats.is_on() {
                        self.repeats.rekey::<P>(&grid, row, column);
                    }
                }
            }
        }
    }

    /// Codes the stale segments again, and copies the others. Returns the bit after the last.
    #[inline(always)]
    fn splice<S: Simd, P: Pixel>(&mut self, simd: S, canvas: &Surface) -> usize {
        let grid = self.grid;
        let [new, old] = &mut self.buffers;
        let mut old = OldStream::new(old, self.segments.clone());
        let mut written = self.rows_start;
        for (y, words) in self.stale.rows().enumerate() {
            let row = Row::new(canvas, y);
            let row_start = y * grid.columns;
            for (batch, &stale) in words.iter().enumerate().filter(|&(_, &stale)| stale != 0) {
                let first = batch * BATCH;
                old.locate(&self.lengths, row_start + first..row_start + grid.columns.min(first + BATCH));
                for slot in ones(stale) {
                    let findings = self.parser.parse::<S, P>(simd, &grid, &self.repeats, row, first + slot);
                    self.repeats.findings[row_start + first + slot] = findings;
                }

                make_room(new, (written + old.remaining()) / 8 + BATCH * MAX_SEGMENT_BYTES);
                let mut writer = BitWriter::resume(new, written);
                for slots in stretches(stale) {
                    old.copy_up_to(simd, &mut writer, slots.clone());
                    let columns = first + slots.start..first + slots.end;
                    let mut start = writer.position as u16;
                    if columns.start == 0 {
                        writer.write(self.codes.no_filter());
                    }
                    let span = self.parser.span(columns.start).start..self.parser.span(columns.end - 1).end;
                    self.parser.write::<P>(&self.codes, &mut writer, row, span);
                    for column in columns {
                        let end = self.parser.position(self.parser.span(column).end);
                        self.lengths[row_start + column] = end.wrapping_sub(std::mem::replace(&mut start, end));
                    }
                }
                written = writer.position;
            }
        }
        make_room(new, (written + old.remaining()) / 8);
        let mut writer = BitWriter::resume(new, written);
        old.copy_the_rest(simd, &mut writer);
        writer.position
    }
}

/// The stretches of set bits in a word, lowest first.
#[inline(always)]
fn stretches(mut word: u64) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        // Adding its lowest bit carries through a stretch, to the place after it.
        let carried = word.wrapping_add(word & word.wrapping_neg());
        let stretch = word.trailing_zeros() as usize..carried.trailing_zeros() as usize;
        (word != 0).then(|| word &= carried).map(|()| stretch)
    })
}

#[inline(always)]
fn make_room(buffer: &mut Vec<u8>, bytes: usize) {
    let needed = bytes + 2 * OVERSHOOT;
    if buffer.len() < needed {
        if buffer.capacity() < needed {
            memory::expect(needed.max(2 * buffer.capacity()));
        }
        buffer.resize(needed, 0);
    }
}
