//! Makes each stream from the last one and the segments that changed.
//!
//! First the tables follow the view, and the changed rects say which segments are stale. Then one walk goes down the
//! rows, a band at a time. In each, the changed segments give their sums and keys, which may make more stale, the stale
//! ones are coded, and the others are copied from the old stream.

use super::{
    Tuning,
    band::Band,
    bits::{BitWriter, OVERSHOOT},
    checksum::PatchedAdler,
    codes::{Codes, MAX_SEGMENT_BYTES},
    grid::Segment,
    group::{MAX_GROUP, Tokens},
    huffman::HEADER_BYTES,
    neighbours::{FIRST_CHOICES, Picture},
    old_stream::{Lengths, OldStream},
    staleness::Staleness,
    tokeniser::Tokeniser,
};
use crate::{
    geometry::{Point, Rect},
    raster::{Pixel, Surface, for_format},
    system::memory,
};
use fearless_simd::{Level, dispatch};
use std::ops::Range;

pub(crate) struct Splicer {
    tokeniser: Tokeniser,
    codes: Codes,
    adler: PatchedAdler,
    staleness: Staleness,
    /// The newer of the two comes first. Each is a prefix, the stream and spare room.
    buffers: [Vec<u8>; 2],
    /// The bit at which the first row starts.
    rows_start: usize,
    /// The bits of the newer buffer that hold the segments of the grid.
    segments: Range<usize>,
    lengths: Lengths,
    /// Kept only for their memory: the last band, and the list of segments that wait to be coded.
    lists: (Band, Vec<Segment>),
}

impl Splicer {
    /// For pictures of the size and format of `canvas`. Each stream comes after a copy of `prefix`.
    pub fn new(canvas: &Surface, tuning: &Tuning, prefix: &[u8]) -> Self {
        let tokeniser = tuning.tokeniser(canvas);
        let grid = &tokeniser.grid;
        let codes = Codes::new(canvas, tokeniser.sources(), &tuning.tally(canvas, grid));
        let mut buffer = [prefix, &[0; HEADER_BYTES]].concat();
        let mut writer = BitWriter::resume(&mut buffer, prefix.len() * 8);
        codes.write_header(&mut writer);
        let rows_start = writer.position;

        Self {
            adler: PatchedAdler::new(grid, canvas.format().pixel_bytes()),
            staleness: Staleness::new(grid, &tokeniser.matcher.fixed, tokeniser.repeats.rows_up),
            buffers: [buffer.clone(), buffer],
            rows_start,
            segments: rows_start..rows_start,
            lengths: Lengths::new(grid.len()),
            lists: Default::default(),
            tokeniser,
            codes,
        }
    }

    /// A buffer with the prefix, the stream of `canvas` and some spare room; and where in it the stream ends.
    ///
    /// The canvas shows the plane from `origin` on, and `changed` holds its pixels that differ from what the last
    /// canvas showed of the same place in the plane.
    pub fn compress(&mut self, canvas: &Surface, origin: Point, changed: &[Rect]) -> (&mut [u8], usize) {
        if origin != self.tokeniser.grid.origin {
            self.follow(canvas.format().simd, origin);
        }
        self.staleness.mark_changes(&self.tokeniser.grid, changed);
        self.buffers.swap(0, 1);
        let rows_end = self.splice(canvas);
        self.segments = self.rows_start..rows_end;
        self.staleness.clear();
        self.tokeniser.repeats.end_stream();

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
    fn follow(&mut self, level: Level, origin: Point) {
        let old = self.tokeniser.grid;
        let slide = self.tokeniser.move_to(origin);
        let grid = &self.tokeniser.grid;
        let Some(slide) = slide else {
            self.adler.slide(grid, 0);
            return self.staleness.mark_all(grid);
        };
        self.segments = self.lengths.slide(level, slide.segments, self.segments.clone());
        self.adler.slide(grid, slide.segments);
        self.staleness.slide(&old, grid, slide);
    }

    /// Codes the stale segments again, and copies the others. Returns the bit after the last.
    fn splice(&mut self, canvas: &Surface) -> usize {
        let level = canvas.format().simd;
        let [mut new, old_bytes] = std::mem::take(&mut self.buffers);
        let mut old = OldStream::new(&old_bytes, self.segments.clone());
        let mut written = self.rows_start;
        let mut rows = 0..canvas.size().height as usize;
        let (mut band, mut stale) = std::mem::take(&mut self.lists);
        while !rows.is_empty() {
            band.advance(level, &mut rows, &self.tokeniser.grid, &self.staleness);
            self.take_in(canvas, &mut band);
            band.list_stale(level, &mut stale);

            make_room(&mut new, written, old.remaining() / 8 + stale.len() * MAX_SEGMENT_BYTES);
            let mut done = 0;
            // Those that may not fill a group wait for the next band's.
            while stale.len() - done >= if rows.is_empty() { 1 } else { MAX_GROUP } {
                let group = self.tokeniser.tokenise(canvas, &stale[done..]);
                written = self.write(canvas, group, &mut old, BitWriter::resume(&mut new, written));
                done += group.len();
            }
            stale.drain(..done);
        }
        let mut writer = BitWriter::resume(&mut new, written);
        dispatch!(level, simd => old.copy_the_rest(simd, &mut writer));
        let end = writer.position;
        self.buffers = [new, old_bytes];
        self.lists = (band, stale);
        end
    }

    /// Takes the sums and keys of a band's changed segments, and adds those that the keys make stale.
    fn take_in(&mut self, canvas: &Surface, band: &mut Band) {
        let Tokeniser { grid, columns, repeats, .. } = &mut self.tokeniser;
        self.adler.patch(canvas, columns, &band.changed);
        self.adler.patch(canvas, columns, &band.recut);
        repeats.rekey(canvas, columns, &band.changed);
        repeats.add_outdated(canvas, grid, &self.staleness.changed_columns, &band.batches, &mut band.stale);
    }

    /// Writes the `segments` that were tokenised last in place of their old bits, and copies those that come between.
    /// Returns the bit after them.
    fn write(&mut self, canvas: &Surface, segments: &[Segment], stream: &mut OldStream, writer: BitWriter) -> usize {
        let Self { tokeniser: Tokeniser { columns, group, parser, .. }, codes, staleness, lengths, .. } = self;
        let picture = Picture::of(canvas);
        for_format!(canvas.format(), simd, P => {
            // As locals, they stay in registers.
            let (mut old, mut writer) = (stream.clone(), writer);
            for (segment, tokens) in segments.iter().zip(group.tokens()) {
                let column = &columns[segment.column()];
                old.copy_up_to(simd, &mut writer, lengths, segment.index());
                let start = writer.position;
                if segment.column() == 0 {
                    writer.write(codes.no_filter());
                }
                match tokens {
                    Tokens::Whole(source) => {
                        writer.write(codes.of(column.whole_token(source)));
                        staleness.looked_further[segment.index()] = usize::from(source) >= FIRST_CHOICES;
                    }
                    Tokens::InLane(lane) => {
                        if !P::IS_INDEX {
                            let pixels = picture.segment::<P>(picture.offset::<P>(column.span.start, segment.y()));
                            codes.spell(parser.unmatched(lane) & column.pixels, pixels);
                        }
                        for token in parser.tokens(lane, column.pixels) {
                            writer.write(codes.of(token));
                        }
                        staleness.looked_further[segment.index()] = true;
                    }
                }
                old.skip(lengths.replace(segment.index(), writer.position - start));
            }
            *stream = old;
            writer.position
        })
    }
}

/// Makes room for so many `bytes` after the bits that are `written`.
fn make_room(buffer: &mut Vec<u8>, written: usize, bytes: usize) {
    let kept = written / 8 + 1;
    let needed = kept + bytes + 2 * OVERSHOOT;
    if buffer.len() < needed {
        // New zeros cost nothing until they are touched.
        memory::expect(2 * needed);
        let old = std::mem::replace(buffer, vec![0; 2 * needed]);
        buffer[..kept].copy_from_slice(&old[..kept]);
    }
}
