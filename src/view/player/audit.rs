//! What the player shows only of a capture: the pixels that were missed, and those that were sent for nothing.

use crate::{
    analysis::{
        audit::{FrameWaste, SentCounts, Waste, WasteSums, sent_counts},
        check::{members, spots},
    },
    codec::{PngEffort, PngEncoder, Tuning},
    geometry::{Rect, Size},
    lock,
    pipeline::Frame,
    raster::{PixelMask, Surface},
    system::memory,
};
use image::RgbImage;
use std::sync::Mutex;

/// The most places that the page lists.
const PLACES: usize = 50;
/// What the three channels of a pixel can count to.
const HOTTEST: u32 = (1 << 24) - 1;

/// One frame's findings.
#[derive(Default)]
pub(super) struct FrameAudit {
    /// `None` on the first frame, and for a capture with no rects.
    pub counts: Option<SentCounts>,
    /// A PNG of the view, clear but for the missed pixels. Empty if there are none.
    pub missed_png: Vec<u8>,
    /// Around each cluster of them.
    pub missed_spots: Vec<Rect>,
}

/// The sums over a run, which every lane adds to.
pub(super) struct RunAudit(Mutex<WasteSoFar>);

struct WasteSoFar {
    view: Size,
    /// For each pixel, how many more times it was wasted than the pixel to its left, wrapping. A rect then takes two
    /// additions for each row. Each row has one entry to spare.
    steps: Vec<u32>,
    waste: WasteSums,
    labels: Vec<String>,
}

impl WasteSoFar {
    fn add(&mut self, Rect { left, top, right, bottom }: Rect, times: i32) {
        let stride = self.view.width as usize + 1;
        for row in (top as usize..bottom as usize).map(|y| y * stride) {
            for (x, step) in [(left, times), (right, -times)] {
                self.steps[row + x as usize] = self.steps[row + x as usize].wrapping_add_signed(step);
            }
        }
    }
}

impl RunAudit {
    pub fn new(view: Size) -> Self {
        Self(Mutex::new(WasteSoFar { view, steps: Vec::new(), waste: WasteSums::default(), labels: Vec::new() }))
    }

    pub fn add(&self, frame: &Frame) -> FrameAudit {
        let Some(captured) = frame.captured else { return FrameAudit::default() };
        let (Some(changed), Some(missed)) = (captured.changed, captured.missed) else { return FrameAudit::default() };
        let waste = FrameWaste::of(frame.update, changed);
        let mut sent = PixelMask::new(changed.size());
        frame.update.present.iter().for_each(|&rect| sent.fill(rect));
        let sent: Vec<&[u64]> = sent.rows().collect();

        let mut sums = lock(&self.0);
        if sums.steps.is_empty() {
            let length = (sums.view.width as usize + 1) * sums.view.height as usize;
            memory::expect(length * size_of::<u32>());
            sums.steps = vec![0; length];
            sums.labels = captured.labels.to_vec();
        }
        sums.waste.add(waste);
        // Every sending of a pixel is waste, but for one if the pixel changed.
        frame.update.present.iter().for_each(|&rect| sums.add(rect, 1));
        for (x, y) in members(changed).filter(|&(x, y)| sent[y as usize][x as usize / 64] >> (x % 64) & 1 == 1) {
            sums.add(Rect::from_xywh(x, y, 1, 1), -1);
        }
        drop(sums);

        let counts = sent_counts(frame);
        if counts.is_none_or(|counts| counts.missed == 0) {
            return FrameAudit { counts, ..FrameAudit::default() };
        }
        FrameAudit { counts, missed_png: mask_png(missed), missed_spots: spots(missed) }
    }

    /// The worst places, and a PNG in which each pixel's colour, read as `0xrrggbb`, is how often it was wasted.
    /// `None` if no frame had rects to judge.
    pub fn finish(&self) -> Option<(Vec<Waste>, Vec<u8>)> {
        let sums = &mut *lock(&self.0);
        if sums.steps.is_empty() {
            return None;
        }
        let mut heat = RgbImage::new(sums.view.width, sums.view.height);
        for (pixels, steps) in heat.rows_mut().zip(sums.steps.chunks_exact(sums.view.width as usize + 1)) {
            let mut times = 0u32;
            for (pixel, &step) in pixels.zip(steps) {
                times = times.wrapping_add(step);
                pixel.0.copy_from_slice(&times.min(HOTTEST).to_be_bytes()[1..]);
            }
        }
        let png = PngEncoder::new(PngEffort::Fast, Tuning::default()).encode(&Surface::from(heat), &[]).to_vec();
        let mut places = std::mem::take(&mut sums.waste).by_place(&sums.labels, sums.view);
        places.truncate(PLACES);
        Some((places, png))
    }
}

/// A bit for each pixel: clear, or the magenta that the check page too gives to pixels that are wrong.
fn mask_png(mask: &PixelMask) -> Vec<u8> {
    let Size { width, height } = mask.size();
    // A mask has its leftmost pixel in the lowest bit, and a PNG in the highest.
    let row_bytes = |row: &[u64]| -> Vec<u8> {
        row.iter().flat_map(|word| word.reverse_bits().to_be_bytes()).take(width.div_ceil(8) as usize).collect()
    };
    let bits: Vec<u8> = mask.rows().flat_map(row_bytes).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(&[0, 0, 0, 255, 0, 160][..]);
    encoder.set_trns(&[0][..]);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&bits));
    written.expect("a picture can be written to memory");
    file
}
