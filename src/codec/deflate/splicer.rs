//! Makes each stream from the last one and the segments that changed.

use super::{
    bits::{BitWriter, OVERSHOOT},
    checksum::PatchedAdler,
    codes::Codes,
    segment::{MAX_SEGMENT_BYTES, SegmentCoder},
};
use crate::{
    geometry::{Rect, Size},
    raster::{PixelMask, Surface, pixels_per_word},
};
use fearless_simd::{Simd, dispatch};

/// Segments that share a checksum. Fewer would spend more on calls than they save in bytes.
const BLOCK: usize = 8;
/// Room for a header's code lengths.
const HEADER_BYTES: usize = 512;

pub(crate) struct Splicer {
    coder: SegmentCoder,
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
    pub fn new(canvas: &Surface, tile_width: Option<u32>, prefix: &[u8]) -> Self {
        let codes = Codes::new(canvas, tile_width);
        let mut buffer = [prefix, &[0; HEADER_BYTES]].concat();
        let mut writer = BitWriter::resume(&mut buffer, prefix.len() * 8);
        codes.write_header(&mut writer);
        let start = writer.position;

        let (size, segment) = (canvas.size(), pixels_per_word(canvas.format().depth()));
        let grid = Size::new(size.width.div_ceil(segment as u32), size.height);
        let mut stale = PixelMask::new(grid);
        stale.fill(grid.rect());
        let (rows, blocks) = (size.height as usize, (grid.width as usize).div_ceil(BLOCK));
        let adler = PatchedAdler::new((canvas.stride() + 1) * rows, blocks * rows);
        Self {
            coder: SegmentCoder::new(codes, canvas),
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
        writer.write(self.coder.codes.end_of_block);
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
        let moves = self
            .coder
            .codes
            .neighbours
            .iter()
            .flatten()
            .map(|near| Rect::default().translated(near.left, near.up));
        let (near, far): (Vec<Rect>, Vec<Rect>) = moves.partition(|moved| moved.left <= 2);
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
        let ([new, old], pixels, stride) = (&mut self.buffers, canvas.padded_bytes(), canvas.stride());
        let (columns, old_end) = (self.stale.size().width as usize, self.start + self.total);
        // How far each stream has got, and the first segment that is in neither yet.
        let (mut written, mut read, mut next) = (self.start, self.start, 0);
        for (y, row) in self.stale.rows().enumerate().filter(|(_, row)| row.iter().any(|&word| word != 0)) {
            make_room(new, (written + old_end - read) / 8 + columns * MAX_SEGMENT_BYTES);
            let mut writer = BitWriter::resume(new, written);
            for (base, &(mut word)) in (0..).step_by(64).zip(row) {
                while word != 0 {
                    let column = base + word.trailing_zeros() as usize;
                    word &= word - 1;
                    let segment = y * columns + column;
                    if next < segment {
                        let kept = self.lengths[next..segment].iter().map(|&bits| usize::from(bits)).sum();
                        writer.copy(simd, old, read, kept);
                        read += kept;
                    }
                    let before = writer.position;
                    self.coder.write::<S, DEPTH>(simd, &mut writer, pixels, y * stride, column);
                    read += usize::from(std::mem::replace(
                        &mut self.lengths[segment],
                        (writer.position - before) as u16,
                    ));
                    next = segment + 1;
                }
            }
            written = writer.position;
            patch_row(&mut self.adler, canvas, y, row);
        }
        make_room(new, (written + old_end - read) / 8);
        BitWriter::resume(new, written).copy(simd, old, read, old_end - read);
        self.total = written + old_end - read - self.start;
    }
}

fn patch_row(adler: &mut PatchedAdler, canvas: &Surface, y: usize, stale: &[u64]) {
    let depth = canvas.format().depth();
    let (row, block_bytes) =
        (canvas.span(canvas.size().rect(), y as i32), BLOCK * pixels_per_word(depth) * depth);
    let first_block = y * row.len().div_ceil(block_bytes);
    let flags = stale.iter().flat_map(|word| word.to_le_bytes());
    for (block, (bytes, _)) in
        row.chunks(block_bytes).zip(flags).enumerate().filter(|(_, (_, flags))| *flags != 0)
    {
        adler.patch(first_block + block, y * (row.len() + 1) + 1 + block * block_bytes, bytes);
    }
}

fn make_room(buffer: &mut Vec<u8>, bytes: usize) {
    if buffer.len() < bytes + 2 * OVERSHOOT {
        buffer.resize(bytes + 2 * OVERSHOOT, 0);
    }
}
