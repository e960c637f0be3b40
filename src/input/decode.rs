//! The common image formats, told apart by content.

use super::{Cause, Locate, cause};
use crate::{geometry::Size, system::memory};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::io::Cursor;

const BROKEN: &str = "is a broken image";

/// Decodes an image, if `admit` allows the size in its header. A cause reads on from the name of the file.
pub(crate) fn decode_image(bytes: &[u8], admit: impl FnOnce(Size) -> Result<(), Cause>) -> Result<DynamicImage, Cause> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.ok_or_else(|| cause!("is not a PNG, GIF, BMP, JPEG or WebP image"))?;
    // The JPEG decoder would paint what is missing grey.
    let is_cut_short = format == ImageFormat::Jpeg && end_of_jpeg(bytes).is_none();
    Cause::unless(!is_cut_short, "the file is cut short").context(BROKEN)?;
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().context(BROKEN)?;
    let (width, height) = decoder.dimensions();
    let size = Size::new(width, height);
    admit(size)?;
    // Whoever asked will convert it to RGBA.
    let converted_bytes = if decoder.color_type() == image::ColorType::Rgba8 { 0 } else { 4 * size.area() };
    memory::check(decoder.total_bytes() + converted_bytes).context("cannot be decoded")?;
    DynamicImage::from_decoder(decoder).context(BROKEN)
}

/// Where the marker that ends the image lies. The codes are those of table B.1 of ITU-T T.81.
fn end_of_jpeg(bytes: &[u8]) -> Option<usize> {
    const MARKER: u8 = 0xff;
    const END_OF_IMAGE: u8 = 0xd9;
    let mut at = 0;
    loop {
        at += bytes.get(at..)?.iter().position(|&byte| byte == MARKER)? + 1;
        match *bytes.get(at..)? {
            [END_OF_IMAGE, ..] => return Some(at),
            // An escaped byte of data, a marker with no segment, or padding.
            [0x00 | 0x01 | 0xd0..=0xd8 | MARKER, ..] => {}
            // A segment is stepped over, as it may hold a thumbnail with an end of its own.
            [_, high, low, ..] => at += 1 + usize::from(u16::from_be_bytes([high, low])),
            _ => return None,
        }
    }
}
