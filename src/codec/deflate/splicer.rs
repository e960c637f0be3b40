//! Makes each stream from the last one and the segments that changed.

use super::{
    Tuning,
    bits::{BitWriter, OVERSHOOT},
    checksum::PatchedAdler,
    codes::Codes,
    neighbours::Neighbours,
    segment::{BATCH, MAX_SEGMENT_BYTES, Parser},
};
use crate::{
    geometry::{Rect, Size},
    raster::{PixelMask, Surface, pixels_per_word},
};
use fearless_simd::{Simd, dispatch};
use std::ops::Range;

/// Room for a header's code lengths.
const HEADER_BYTES: usize = 512;

pub(crate) struct Splicer {
    neighbours: Neighbours,
    parser: Parser,
    codes: Codes,
    /// The newer of the two comes first. Each is a prefix, the stream and spare room.
    buffers: [Vec<u8>; 2],
    /// The bits of the newer buffer that its segments take up.
    segments: Range<usize>,
    /// Bits in each segment of the newer stream, row by row.
    lengths: Vec<u16>,
    /// The segments to code again: a grid with a "pixel" for each.
    stale: PixelMask,
    adler: PatchedAdler,
}

impl Splicer {
    /// For pictures of the size and format of `canvas`. Each stream comes after a copy of `prefix`.
    pub fn new(canvas: &Surface, tuning: &Tuning, prefix: &[u8]) -> Self {
        let neighbours = tuning.neighbours(canvas);
        let codes = Codes::new(&neighbours, canvas.format().depth(), &tuning.tally(canvas));
        let mut buffer = [prefix, &[0; HEADER_BYTES]].concat();
        let mut writer = BitWriter::resume(&mut buffer, prefix.len() * 8);
        codes.write_header(&mut writer);
        let start = writer.position;

        let (size, segment) = (canvas.size(), pixels_per_word(canvas.format().depth()));
        let grid = Size::new(size.width.div_ceil(segment as u32), size.height);
        let mut stale = PixelMask::new(grid);
        stale.fill(grid.rect());
        let adler = PatchedAdler::new(canvas.stride(), size.height as usize, segment * canvas.format().depth());
        Self {
            parser: Parser::new(&neighbours, canvas),
            neighbours,
            codes,
            buffers: [buffer.clone(), buffer],
            segments: start..start,
            lengths: vec![0; grid.area() as usize],
            stale,
            adler,
        }
    }

    /// A buffer with the prefix, the stream of `canvas` and some spare room; and where in it the stream ends.
    pub fn compress(&mut self, canvas: &Surface, changed: &[Rect]) -> (&mut [u8], usize) {
        self.mark_stale(canvas, changed);
        self.buffers.swap(0, 1);
        self.segments.end = dispatch!(canvas.format().simd, simd => match canvas.format().depth() {
            1 => self.splice::<_, 1>(simd, canvas),
            _ => self.splice::<_, 3>(simd, canvas),
        });
        self.stale.remove(self.stale.size().rect());

        let mut writer = BitWriter::resume(&mut self.buffers[0], self.segments.end);
        writer.write(self.codes.end_of_block);
        let end = writer.position.div_ceil(8);
        self.buffers[0][end..end + 4].copy_from_slice(&self.adler.value().to_be_bytes());
        (&mut self.buffers[0], end + 4)
    }

    /// Marks the segments that hold a changed pixel, or copy from one.
    fn mark_stale(&mut self, canvas: &Surface, changed: &[Rect]) {
        let view = canvas.size().rect();
        // Coding a segment that has not changed is harmless, and past this point quicker than finding out.
        if changed.iter().map(|rect| rect.area()).sum::<u64>() > view.area() / 2 {
            return self.stale.fill(self.stale.size().rect());
        }
        let segment = pixels_per_word(canvas.format().depth()) as i32;
        let moves = self.neighbours.iter().flatten().map(|near| Rect::default().translated(near.left, near.up));
        let (near, far): (Vec<Rect>, Vec<Rect>) = moves.partition(|moved| moved.left <= 1);
        let spreads = [vec![near.into_iter().fold(Rect::default(), Rect::hull)], far].concat();
        for (rect, spread) in changed.iter().flat_map(|rect| spreads.iter().map(move |spread| (rect, spread))) {
            let (left, top) = (rect.left + spread.left, rect.top + spread.top);
            let reached = Rect { left, top, right: rect.right + spread.right, bottom: rect.bottom + spread.bottom };
            if let Some(reached) = reached.intersection(view) {
                self.stale.fill(Rect {
                    left: reached.left / segment,
                    right: (reached.right - 1) / segment + 1,
                    ..reached
                });
            }
        }
    }

    /// Codes the stale segments again, and copies the others. Returns the bit after the last.
    #[inline(always)]
    fn splice<S: Simd, const DEPTH: usize>(&mut self, simd: S, canvas: &Surface) -> usize {
        let ([new, old], columns, stride) = (&mut self.buffers, self.parser.columns(), canvas.stride());
        let mut old = OldStream::new(old, self.segments.clone());
        let (mut written, mut new_ends) = (self.segments.start, [0; BATCH]);
        for (y, words) in self.stale.rows().enumerate() {
            for (first, &stale) in (0..).step_by(BATCH).zip(words).filter(|&(_, &stale)| stale != 0) {
                let batch = y * columns + first..y * columns + columns.min(first + BATCH);
                old.locate(&self.lengths, batch.clone());
                self.parser.parse_each::<S, DEPTH>(simd, canvas.padded_bytes(), y * stride, first, stale);
                let row = &canvas.padded_bytes()[y * stride..];
                self.adler.patch(y, &row[..stride], first, stale);

                make_room(new, (written + old.remaining()) / 8 + BATCH * MAX_SEGMENT_BYTES);
                let (mut writer, pixels) =
                    (BitWriter::resume(new, written), &row[first * pixels_per_word(DEPTH) * DEPTH..]);
                for slots in stretches(stale) {
                    old.copy_up_to(simd, &mut writer, slots.clone());
                    let mut start = writer.position;
                    if first + slots.start == 0 {
                        writer.write(self.codes.no_filter());
                    }
                    self.parser.write::<DEPTH>(&self.codes, &mut writer, pixels, slots.clone(), &mut new_ends);
                    for (length, &end) in self.lengths[batch.start + slots.start..].iter_mut().zip(&new_ends[slots]) {
                        *length = (end - std::mem::replace(&mut start, end)) as u16;
                    }
                }
                written = writer.position;
            }
        }
        make_room(new, (written + old.remaining()) / 8);
        let mut writer = BitWriter::resume(new, written);
        writer.copy(simd, old.bytes, old.unused.start, old.remaining());
        writer.position
    }
}

/// The last stream, read from front to back.
struct OldStream<'a> {
    bytes: &'a [u8],
    /// The bits that have been neither copied nor passed over.
    unused: Range<usize>,
    /// The segments of the batch in hand; and the bit at which each starts, and the one after the last.
    batch: Range<usize>,
    starts: [usize; BATCH + 1],
}

impl<'a> OldStream<'a> {
    #[inline(always)]
    fn new(bytes: &'a [u8], bits: Range<usize>) -> Self {
        Self { bytes, starts: [bits.start; _], unused: bits, batch: 0..0 }
    }

    #[inline(always)]
    fn remaining(&self) -> usize {
        self.unused.len()
    }

    /// Moves on to a later batch, whose `lengths` are still the old ones.
    #[inline(always)]
    fn locate(&mut self, lengths: &[u16], batch: Range<usize>) {
        let between: usize = lengths[self.batch.end..batch.start].iter().map(|&bits| usize::from(bits)).sum();
        let mut start = self.starts[self.batch.len()] + between;
        self.starts[0] = start;
        for (end, &bits) in self.starts[1..].iter_mut().zip(&lengths[batch.clone()]) {
            start += usize::from(bits);
            *end = start;
        }
        self.batch = batch;
    }

    /// Copies all that comes before these `slots` of the batch, and passes over them.
    #[inline(always)]
    fn copy_up_to<S: Simd>(&mut self, simd: S, writer: &mut BitWriter, slots: Range<usize>) {
        writer.copy(simd, self.bytes, self.unused.start, self.starts[slots.start] - self.unused.start);
        self.unused.start = self.starts[slots.end];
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

fn make_room(buffer: &mut Vec<u8>, bytes: usize) {
    if buffer.len() < bytes + 2 * OVERSHOOT {
        buffer.resize(bytes + 2 * OVERSHOOT, 0);
    }
}
