//! Makes each stream from the last one and the segments that changed.

use super::{
    Style,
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

/// Room for a header's code lengths.
const HEADER_BYTES: usize = 512;

pub(crate) struct Splicer {
    neighbours: Neighbours,
    parser: Parser,
    codes: Codes,
    /// The newer of the two comes first. Each is a prefix, the stream and spare room.
    buffers: [Vec<u8>; 2],
    /// The bit at which the first segment starts.
    start: usize,
    /// Bits in each segment of the newer stream, row by row.
    lengths: Vec<u16>,
    /// The bits of all of them.
    total: usize,
    /// The segments to code again: a grid with a "pixel" for each.
    stale: PixelMask,
    adler: PatchedAdler,
}

impl Splicer {
    /// For pictures of the size and format of `canvas`. Each stream comes after a copy of `prefix`.
    pub fn new(canvas: &Surface, style: &Style, prefix: &[u8]) -> Self {
        let neighbours = style.neighbours(canvas);
        let codes = Codes::new(&neighbours, canvas.format().depth(), &style.tally(canvas));
        let mut buffer = [prefix, &[0; HEADER_BYTES]].concat();
        let mut writer = BitWriter::resume(&mut buffer, prefix.len() * 8);
        codes.write_header(&mut writer);
        let start = writer.position;

        let (size, segment) = (canvas.size(), pixels_per_word(canvas.format().depth()));
        let grid = Size::new(size.width.div_ceil(segment as u32), size.height);
        let mut stale = PixelMask::new(grid);
        stale.fill(grid.rect());
        let adler =
            PatchedAdler::new(canvas.stride(), size.height as usize, segment * canvas.format().depth());
        Self {
            parser: Parser::new(&neighbours, canvas),
            neighbours,
            codes,
            buffers: [buffer.clone(), buffer],
            start,
            lengths: vec![0; grid.area() as usize],
            total: 0,
            stale,
            adler,
        }
    }

    /// A buffer with the prefix, the stream of `canvas` and some spare room; and where in it the stream ends.
    pub fn compress(&mut self, canvas: &Surface, changed: &[Rect]) -> (&mut [u8], usize) {
        self.mark_stale(canvas, changed);
        self.buffers.swap(0, 1);
        dispatch!(canvas.format().simd, simd => match canvas.format().depth() {
            1 => self.splice::<_, 1>(simd, canvas),
            _ => self.splice::<_, 3>(simd, canvas),
        });
        self.stale.remove(self.stale.size().rect());

        let mut writer = BitWriter::resume(&mut self.buffers[0], self.start + self.total);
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
        let moves =
            self.neighbours.iter().flatten().map(|near| Rect::default().translated(near.left, near.up));
        let (near, far): (Vec<Rect>, Vec<Rect>) = moves.partition(|moved| moved.left <= 1);
        let spreads = [vec![near.into_iter().fold(Rect::default(), Rect::hull)], far].concat();
        for (rect, spread) in changed.iter().flat_map(|rect| spreads.iter().map(move |spread| (rect, spread)))
        {
            let (left, top) = (rect.left + spread.left, rect.top + spread.top);
            let reached =
                Rect { left, top, right: rect.right + spread.right, bottom: rect.bottom + spread.bottom };
            if let Some(reached) = reached.intersection(view) {
                self.stale.fill(Rect {
                    left: reached.left / segment,
                    right: (reached.right - 1) / segment + 1,
                    ..reached
                });
            }
        }
    }

    #[inline(always)]
    fn splice<S: Simd, const DEPTH: usize>(&mut self, simd: S, canvas: &Surface) {
        let ([new, old], bytes, stride) = (&mut self.buffers, canvas.padded_bytes(), canvas.stride());
        let (columns, old_end) = (self.stale.size().width as usize, self.start + self.total);
        // How far the new stream has got and how far the old has been used; a segment, and its start in the old.
        let (mut written, mut read, mut mark) = (self.start, self.start, (0, self.start));
        let (mut old_starts, mut new_ends) = ([0; BATCH + 1], [0; BATCH]);
        for (y, words) in self.stale.rows().enumerate() {
            for (first, &stale) in (0..).step_by(BATCH).zip(words).filter(|&(_, &stale)| stale != 0) {
                let batch = y * columns + first..y * columns + columns.min(first + BATCH);
                old_starts[0] = mark.1
                    + self.lengths[mark.0..batch.start].iter().map(|&bits| usize::from(bits)).sum::<usize>();
                let lengths = &mut self.lengths[batch.clone()];
                for (slot, &bits) in lengths.iter().enumerate() {
                    old_starts[slot + 1] = old_starts[slot] + usize::from(bits);
                }
                mark = (batch.end, old_starts[lengths.len()]);

                let mut unparsed = stale;
                while unparsed != 0 {
                    self.parser.parse::<S, DEPTH>(
                        simd,
                        bytes,
                        y * stride,
                        first + unparsed.trailing_zeros() as usize,
                    );
                    unparsed &= unparsed - 1;
                }
                let pixels = first * pixels_per_word(DEPTH) * DEPTH;
                self.adler.patch(y, &bytes[y * stride..][..stride], first, stale);

                make_room(new, (written + old_end - read) / 8 + BATCH * MAX_SEGMENT_BYTES);
                let (mut writer, mut unwritten) = (BitWriter::resume(new, written), stale);
                while unwritten != 0 {
                    // Adding its lowest bit carries through a stretch of set bits, to the place after it.
                    let carried = unwritten.wrapping_add(unwritten & unwritten.wrapping_neg());
                    let slots = unwritten.trailing_zeros() as usize..carried.trailing_zeros() as usize;
                    unwritten &= carried;
                    writer.copy(simd, old, read, old_starts[slots.start] - read);
                    read = old_starts[slots.end];
                    let mut start = writer.position;
                    if first + slots.start == 0 {
                        writer.write(self.codes.no_filter());
                    }
                    self.parser.write::<DEPTH>(
                        &self.codes,
                        &mut writer,
                        &bytes[y * stride + pixels..],
                        slots.clone(),
                        &mut new_ends,
                    );
                    for (length, &end) in lengths[slots.clone()].iter_mut().zip(&new_ends[slots]) {
                        *length = (end - std::mem::replace(&mut start, end)) as u16;
                    }
                }
                written = writer.position;
            }
        }
        make_room(new, (written + old_end - read) / 8);
        BitWriter::resume(new, written).copy(simd, old, read, old_end - read);
        self.total = written + old_end - read - self.start;
    }
}

fn make_room(buffer: &mut Vec<u8>, bytes: usize) {
    if buffer.len() < bytes + 2 * OVERSHOOT {
        buffer.resize(bytes + 2 * OVERSHOOT, 0);
    }
}
