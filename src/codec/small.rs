//! PNGs that are kept, and so are worth a search by zlib through the whole window.

use super::{chunk, deflate::whole};
use crate::{
    geometry::Rect,
    raster::{Rgb, Surface},
};
use image::RgbImage;
use png::{BitDepth, ColorType, DeflateCompression, Filter};
use rustc_hash::FxHashMap;
use std::{borrow::Cow, io::Write};

const BEST_LEVEL: u8 = 9;
/// A golden's filter is chosen on this many rows running, out of each [`TRIAL_STEP`].
const TRIAL_ROWS: i32 = 4;
const TRIAL_STEP: usize = 100;
const TRIAL_LEVEL: u8 = 3;
/// A picture with a palette counts as flat if zlib packs more pixels than this into a byte.
const FLAT_PIXELS_PER_BYTE: u64 = 40;

/// The smallest of the PNGs that the `png` crate makes of a picture at its highest effort.
pub(super) fn smallest_png(canvas: &Surface) -> Vec<u8> {
    let image = canvas.to_image();
    let unfiltered = Rows::unfiltered(&image).png(BEST_LEVEL);
    // Filters help gradients and photographs. On flat art they are slow and lose early, so they get a trial first.
    let filtered = Rows::filtered(&image);
    if !filtered.fits_in(unfiltered.len() + unfiltered.len() / 16 + 64) {
        return unfiltered;
    }
    std::cmp::min_by_key(filtered.png(BEST_LEVEL), unfiltered, Vec::len)
}

/// A PNG that is nearly as small as [`PngEffort::Small`](super::PngEffort::Small) makes, in a fraction of the time.
/// Its bytes depend on the pixels alone.
pub fn golden_png(canvas: &Surface) -> Vec<u8> {
    let image = canvas.to_image();
    if filters_help(canvas) {
        return Rows::filtered(&image).png(6);
    }
    let rows = Rows::unfiltered(&image);
    if rows.palette.is_none() {
        let mut file = chunk::rgb_header(canvas.size());
        chunk::write_chunk(&mut file, b"IDAT", &[&whole::compress(&image)]);
        file.extend(chunk::END);
        return file;
    }
    // A longer search is quick on a flat picture, and can halve it.
    let file = rows.png(6);
    if canvas.size().area() > FLAT_PIXELS_PER_BYTE * file.len() as u64 { rows.png(8) } else { file }
}

fn filters_help(canvas: &Surface) -> bool {
    let view = canvas.size().rect();
    let mut bytes = Vec::new();
    for top in (0..view.bottom).step_by(TRIAL_STEP) {
        let band = Rect { top, bottom: view.bottom.min(top + TRIAL_ROWS), ..view };
        let start = bytes.len();
        bytes.resize(start + band.area() as usize * 3, 0);
        canvas.read_rgb(band, &mut bytes[start..]);
    }
    let width = canvas.size().width;
    let height = bytes.len() as u32 / 3 / width;
    let trial = RgbImage::from_raw(width, height, bytes).expect("the bands are whole rows");
    Rows::filtered(&trial).png(TRIAL_LEVEL).len() < Rows::unfiltered(&trial).png(TRIAL_LEVEL).len()
}

/// One way to store a picture.
struct Rows<'a> {
    image: &'a RgbImage,
    filter: Filter,
    palette: Option<(Vec<Rgb>, BitDepth)>,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Rows<'a> {
    fn filtered(image: &'a RgbImage) -> Self {
        Self { image, filter: Filter::Adaptive, palette: None, bytes: Cow::Borrowed(image) }
    }

    /// With a palette, if the colours fit one.
    fn unfiltered(image: &'a RgbImage) -> Self {
        let plain = Self { filter: Filter::NoFilter, ..Self::filtered(image) };
        let Some((colors, indices)) = index(image) else { return plain };
        let depths = [BitDepth::One, BitDepth::Two, BitDepth::Four];
        let (depth, bytes) = match depths.into_iter().find(|&depth| colors.len() <= 1 << depth as u8) {
            Some(depth) => (depth, pack(&indices, image.width() as usize, depth as usize)),
            None => (BitDepth::Eight, indices),
        };
        Self { palette: Some((colors, depth)), bytes: bytes.into(), ..plain }
    }

    fn encoder<W: Write>(&self, file: W, level: u8) -> png::Encoder<'_, W> {
        let mut encoder = png::Encoder::new(file, self.image.width(), self.image.height());
        encoder.set_color(ColorType::Rgb);
        encoder.set_deflate_compression(DeflateCompression::Level(level));
        encoder.set_filter(self.filter);
        if let Some((colors, depth)) = &self.palette {
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette(colors.as_flattened());
            encoder.set_depth(*depth);
        }
        encoder
    }

    fn png(&self, level: u8) -> Vec<u8> {
        let mut file = Vec::new();
        let writer = self.encoder(&mut file, level).write_header();
        let written = writer.and_then(|mut writer| writer.write_image_data(&self.bytes).and_then(|()| writer.finish()));
        written.expect("a picture that is not empty can be written to memory");
        file
    }

    /// Whether the best level makes a file of at most this length. It gives up as soon as it is over.
    fn fits_in(&self, bytes: usize) -> bool {
        let mut room = vec![0; bytes];
        let writer = self.encoder(&mut room[..], BEST_LEVEL).write_header();
        writer.is_ok_and(|mut writer| writer.stream_writer().is_ok_and(|mut rows| rows.write_all(&self.bytes).is_ok()))
    }
}

/// The picture's colours and each pixel's index among them, if they fit a palette.
fn index(image: &RgbImage) -> Option<(Vec<Rgb>, Vec<u8>)> {
    let mut palette = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut indices = Vec::with_capacity(image.len() / 3);
    for run in image.as_chunks::<3>().0.chunk_by(|a, b| a == b) {
        let number = *numbers.entry(run[0]).or_insert_with(|| {
            palette.push(run[0]);
            palette.len() - 1
        });
        indices.resize(indices.len() + run.len(), u8::try_from(number).ok()?);
    }
    Some((palette, indices))
}

fn pack(indices: &[u8], width: usize, bits: usize) -> Vec<u8> {
    let byte = |group: &[u8]| group.iter().zip(1..).fold(0, |byte, (index, place)| byte | index << (8 - place * bits));
    indices.chunks(width).flat_map(|row| row.chunks(8 / bits).map(byte)).collect()
}
