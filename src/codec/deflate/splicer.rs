//! Makes each stream from the last one and the segments that changed.
//!
//! First the tables follow the view, and the changed rects say which segments are stale. Then one walk goes down the
//! rows. In each, the changed segments give their sums and keys, which may make more stale, the stale ones are coded,
//! and the others are copied from the old stream.

use super::{
    Tuning,
    bits::{BitWriter, OVERSHOOT},
    checksum::PatchedAdler,
    codes::{Codes, MAX_SEGMENT_BYTES},
    grid::{BATCH, SegmentGrid, ones, slide_table},
    huffman::HEADER_BYTES,
    neighbours::Row,
    old_stream::{OldStream, SPARE_LENGTHS},
    parser::Parser,
    repeats::Repeats,
    staleness::Staleness,
};
use crate::{
    geometry::{Point, Rect},
    raster::{Pixel, Surface, for_format},
    system::memory,
};
use fearless_simd::Simd;
use std::ops::Range;

pub(crate) struct Splicer {
    grid: SegmentGrid,
    parser: Parser,
    repeats: Repeats,
    codes: Codes,
    adler: PatchedAdler,
    staleness: Staleness,
    /// The newer of the two comes first. Each is a prefix, the stream and spare room.
    buffers: [Vec<u8>; 2],
    /// The bit at which the first row starts.
    rows_start: usize,
    /// The bits of the newer buffer that hold the segments of the grid.
    segments: Range<usize>,
    /// The bits in each of those. The first of a row has the filter byte too.
    lengths: Vec<u16>,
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

        Self {
            adler: PatchedAdler::new(&grid, canvas.format().pixel_bytes()),
            staleness: Staleness::new(&grid, parser.fixed.iter().map(|fixed| fixed.place), repeats.rows_up()),
            buffers: [buffer.clone(), buffer],
            rows_start,
            segments: rows_start..rows_start,
            lengths: vec![0; grid.len() + SPARE_LENGTHS],
            grid,
            parser,
            repeats,
            codes,
        }
    }

    /// A buffer with the prefix, the stream of `canvas` and some spare room; and where in it the stream ends.
    ///
    /// The canvas shows the plane from `origin` on, and `changed` holds its pixels that differ from what the last
    /// canvas showed of the same place in the plane.
    pub fn compress(&mut self, canvas: &Surface, origin: Point, changed: &[Rect]) -> (&mut [u8], usize) {
        if origin != self.grid.origin {
            self.follow(origin);
        }
        self.staleness.mark_changes(&self.grid, changed);
        self.buffers.swap(0, 1);
        let rows_end = for_format!(canvas.format(), simd, P => self.splice::<_, P>(simd, canvas));
        self.segments = self.rows_start..rows_end;
        self.staleness.clear();
        self.repeats.end_stream(&self.grid);

        let mut writer = BitWriter::resume(&mut self.buffers[0], rows_end);
        writer.write(self.codes.end_of_block);
        let end = writer.position.div_ceil(8);
        self.buffers[0][end..end + 4].copy_from_slice(&self.adler.value().to_be_bytes());
        (&mut self.buffers[0], end + 4)
    }

    /// Moves the view.
    ///
    /// Each table moves as one run. That carries some entries round from one side of the view to the other, but only
    /// to segments that are then stale.
    fn follow(&mut self, origin: Point) {
        let old = self.grid;
        let slide = self.grid.move_to(origin);
        self.parser.follow(&self.grid);
        let Some(slide) = slide else {
            self.adler.slide(&self.grid, 0);
            return self.staleness.mark_all(&self.grid);
        };
        let lengths = &mut self.lengths[..self.grid.len()];
        let lost = slide.segments.unsigned_abs().min(lengths.len());
        if slide.segments > 0 {
            self.segments.start += total_bits(&lengths[..lost]);
        } else {
            self.segments.end -= total_bits(&lengths[lengths.len() - lost..]);
        }
        slide_table(lengths, slide.segments);
        self.adler.slide(&self.grid, slide.segments);
        self.repeats.slide(&self.grid, slide);
        self.staleness.slide(&old, &self.grid, slide);
    }

    /// Codes the stale segments again, and copies the others. Returns the bit after the last.
    #[inline(always)]
    fn splice<S: Simd, P: Pixel>(&mut self, simd: S, canvas: &Surface) -> usize {
        let [mut new, old_bytes] = std::mem::take(&mut self.buffers);
        let mut old = OldStream::new(&old_bytes, self.segments.clone());
        let mut written = self.rows_start;
        for y in 0..self.grid.view.height as usize {
            if !self.staleness.is_busy[y] {
                continue;
            }
            let risk = self.repeats.risk(&self.staleness.changed_columns, y);
            for first in (0..self.grid.columns).step_by(BATCH) {
                let marks = self.staleness.marks(y, first);
                let recut = self.staleness.recut(first);
                let batch = RowBatch { row: Row::new(canvas, y), first, segment: y * self.grid.columns + first };
                self.take_in::<S, P>(simd, batch, marks.changed, recut);
                let mut stale = self.staleness.stale(marks, batch.segment) | recut;
                if let Some(risk) = risk {
                    stale |= self.repeats.outdated(simd, &self.grid, risk, first, !stale);
                }
                if stale == 0 {
                    continue;
                }
                self.parse::<S, P>(simd, batch, stale);

                make_room(&mut new, (written + old.remaining()) / 8 + BATCH * MAX_SEGMENT_BYTES);
                let mut writer = BitWriter::resume(&mut new, written);
                for slots in stretches(stale) {
                    old.copy_up_to(simd, &mut writer, &self.lengths, batch.segment + slots.start);
                    self.write::<P>(&mut writer, &mut old, batch, slots);
                }
                written = writer.position;
            }
        }
        make_room(&mut new, (written + old.remaining()) / 8);
        let mut writer = BitWriter::resume(&mut new, written);
        old.copy_the_rest(simd, &mut writer);
        let end = writer.position;
        self.buffers = [new, old_bytes];
        end
    }

    /// Takes the sums and keys of the segments that `changed`, and the sums of those that were `recut`.
    #[inline(always)]
    fn take_in<S: Simd, P: Pixel>(&mut self, simd: S, batch: RowBatch, changed: u64, recut: u64) {
        for slot in ones(changed | recut) {
            self.adler.patch::<S, P>(simd, batch.row, self.parser.span(batch.first + slot), batch.segment + slot);
        }
        for slot in ones(if self.repeats.is_on() { changed } else { 0 }) {
            self.repeats.rekey::<P>(&self.grid, batch.row, batch.first + slot);
        }
    }

    #[inline(always)]
    fn parse<S: Simd, P: Pixel>(&mut self, simd: S, batch: RowBatch, stale: u64) {
        for slot in ones(stale) {
            let dependence = self.parser.parse::<S, P>(simd, &self.grid, &self.repeats, batch.row, batch.first + slot);
            self.staleness.looked_up[batch.segment + slot] = dependence.looked_up;
            if self.repeats.is_on() {
                self.repeats.findings[batch.segment + slot] = dependence.findings;
            }
        }
    }

    /// Writes the parsed segments in these `slots` of a batch, in place of the next ones of the `old` stream.
    #[inline(always)]
    fn write<P: Pixel>(&mut self, writer: &mut BitWriter, old: &mut OldStream, batch: RowBatch, slots: Range<usize>) {
        let columns = batch.first + slots.start..batch.first + slots.end;
        let mut start = writer.position as u16;
        if columns.start == 0 {
            writer.write(self.codes.no_filter());
        }
        self.parser.write::<P>(&mut self.codes, writer, batch.row, columns.clone());
        for (length, end) in self.lengths[batch.segment..][slots].iter_mut().zip(self.parser.ends(columns)) {
            old.skip(*length);
            *length = end.wrapping_sub(std::mem::replace(&mut start, end));
        }
    }
}

/// Up to [`BATCH`] segments of a row.
#[derive(Clone, Copy)]
struct RowBatch<'a> {
    row: Row<'a>,
    /// The column of the first, and its place in the tables.
    first: usize,
    segment: usize,
}

fn total_bits(lengths: &[u16]) -> usize {
    lengths.iter().map(|&bits| usize::from(bits)).sum()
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
        // New zeros cost nothing until they are touched.
        memory::expect(2 * needed);
        let old = std::mem::replace(buffer, vec![0; 2 * needed]);
        buffer[..old.len()].copy_from_slice(&old);
    }
}
