//! Animated PNG, in which each frame after the first is only the rect around what changed.

use super::{
    PngEffort,
    chunk::{self, END, write_chunk},
    deflate::{Splicer, Tuning},
    zlib,
};
use crate::{
    geometry::{Point, Rect},
    raster::Surface,
};

/// One frame, compressed and ready to be numbered.
pub(crate) struct ApngFrame {
    rect: Rect,
    /// What comes before the first frame.
    header: Vec<u8>,
    pixels: Vec<u8>,
}

impl ApngFrame {
    pub fn new(canvas: &Surface, changed: &[Rect], effort: PngEffort, tuning: &Tuning) -> Self {
        // The format has no empty frame.
        let rect = changed.iter().copied().reduce(Rect::hull).unwrap_or(Rect::from_xywh(0, 0, 1, 1));
        let pixels = match effort {
            PngEffort::Fast => {
                let cropped = (rect != canvas.size().rect()).then(|| canvas.crop(rect));
                let part = cropped.as_ref().unwrap_or(canvas);
                let mut splicer = Splicer::new(part, tuning, &[]);
                let (stream, end) = splicer.compress(part, Point::default(), &[]);
                stream[..end].to_vec()
            }
            PngEffort::Small => {
                let rows: Vec<&[u8]> = (rect.top..rect.bottom).flat_map(|y| [&[0], canvas.span(rect, y)]).collect();
                zlib(&rows.concat(), 9)
            }
        };
        Self { rect, header: chunk::header(canvas), pixels }
    }
}

/// Puts frames in order into the bytes of one file.
pub(crate) struct ApngWriter {
    frames: u32,
    written: u32,
    /// Seconds for each frame, as a fraction.
    delay: [u16; 2],
}

impl ApngWriter {
    pub fn new(frames: u32, fps: f64) -> Self {
        // The finest fraction that fits, unless the rate is a whole number.
        let scale = if fps.fract() == 0.0 { 1.0 } else { (65535.0 / fps.max(1.0)).floor() };
        Self { frames, written: 0, delay: [scale as u16, (fps * scale).round() as u16] }
    }

    /// The next part of the file. The first frame must be of the whole canvas.
    pub fn bytes(&mut self, ApngFrame { rect, header, pixels }: ApngFrame) -> Vec<u8> {
        let mut file = Vec::new();
        let sequence = (2 * self.written).saturating_sub(1);
        if self.written == 0 {
            file = header;
            let forever = 0u32;
            write_chunk(&mut file, b"acTL", &[&self.frames.to_be_bytes(), &forever.to_be_bytes()]);
        }
        let place = [rect.width(), rect.height(), rect.left, rect.top].map(i32::to_be_bytes);
        let delay = self.delay.map(u16::to_be_bytes);
        let keep_and_replace = [0, 0];
        write_chunk(
            &mut file,
            b"fcTL",
            &[&sequence.to_be_bytes(), place.as_flattened(), delay.as_flattened(), &keep_and_replace],
        );
        if self.written == 0 {
            write_chunk(&mut file, b"IDAT", &[&pixels]);
        } else {
            write_chunk(&mut file, b"fdAT", &[&(sequence + 1).to_be_bytes(), &pixels]);
        }
        self.written += 1;
        if self.written == self.frames {
            file.extend(END);
        }
        file
    }
}
