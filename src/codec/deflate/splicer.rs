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
    grid::{SegmentGrid, ones, slide_table},
    huffman::HEADER_BYTES,
    neighbours::Row,
    old_stream::{BATCH, OldStream, total_bits},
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
            staleness: Staleness::new(&grid, parser.fixed.iter().map(|fixed| fixed.place)),
            buffers: [buffer.clone(), buffer],
            rows_start,
            segments: rows_start..rows_start,
            lengths: vec![0; grid.len()],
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
            return self.staleness.mark_all();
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
        self.staleness.slide(&old, &self.grid, slide);
    }

    /// Codes the stale segments again, and copies the others. Returns the bit after the last.
    #[inline(always)]
    fn splice<S: Simd, P: Pixel>(&mut self, simd: S, canvas: &Surface) -> usize {
        let Self { grid, parser, repeats, codes, adler, staleness, lengths, buffers: [new, old], .. } = self;
        let grid = &*grid;
        let mut old = OldStream::new(old, self.segments.clone());
        let mut written = self.rows_start;
        for y in 0..grid.view.height as usize {
            let risk = repeats.risk(&staleness.changed_columns, y);
            if risk.is_none() && staleness.is_row_fresh(y) {
                continue;
            }
            let row = Row::new(canvas, y);
            let row_start = y * grid.columns;
            for (batch, &changed) in staleness.changed.row(y).iter().enumerate() {
                for column in ones(changed | staleness.recut(batch * BATCH)).map(|slot| batch * BATCH + slot) {
                    adler.patch::<S, P>(simd, row, parser.span(column), row_start + column);
                }
                for slot in ones(if repeats.is_on() { changed } else { 0 }) {
                    repeats.rekey::<P>(grid, row, batch * BATCH + slot);
                }
            }

            for first in (0..grid.columns).step_by(BATCH) {
                let mut stale = staleness.stale(y, first);
                if let Some(risk) = risk {
                    stale |= repeats.outdated(simd, grid, risk, first, !stale);
                }
                if stale == 0 {
                    continue;
                }
                old.locate(lengths, row_start + first..row_start + grid.columns.min(first + BATCH));
                for column in ones(stale).map(|slot| first + slot) {
                    let dependence = parser.parse::<S, P>(simd, grid, repeats, row, column);
                    repeats.findings[row_start + column] = dependence.findings;
                    staleness.looked_up[row_start + column] = dependence.looked_up;
                }

                make_room(new, (written + old.remaining()) / 8 + BATCH * MAX_SEGMENT_BYTES);
                let mut writer = BitWriter::resume(new, written);
                for slots in stretches(stale) {
                    old.copy_up_to(simd, &mut writer, slots.clone());
                    let columns = first + slots.start..first + slots.end;
                    let mut start = writer.position as u16;
                    if columns.start == 0 {
                        writer.write(codes.no_filter());
                    }
                    parser.write::<P>(codes, &mut writer, row, columns.clone());
                    for column in columns {
                        let end = parser.position(parser.span(column).end);
                        lengths[row_start + column] = end.wrapping_sub(std::mem::replace(&mut start, end));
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
        // New zeros cost nothing until they are touched.
        memory::expect(2 * needed);
        let old = std::mem::replace(buffer, vec![0; 2 * needed]);
        buffer[..old.len()].copy_from_slice(&old);
    }
}
