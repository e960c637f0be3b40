//! The common image formats, told apart by content.

use super::{Cause, Locate, cause};
use crate::{geometry::Size, system::memory};
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use std::io::Cursor;

const BROKEN: &str = "is a broken image";

type Admit<'a> = &'a mut dyn FnMut(Size) -> Result<(), Cause>;

/// Decodes an image, if `admit` allows the size in its header. A cause reads on from the name of the file.
pub(crate) fn decode_image(bytes: &[u8], admit: Admit) -> Result<DynamicImage, Cause> {
    DynamicImage::from_decoder(open(bytes, admit)?).context(BROKEN)
}

/// The same as 8-bit RGBA.
pub(crate) fn decode_rgba(bytes: &[u8], admit: Admit) -> Result<RgbaImage, Cause> {
    let decoder = open(bytes, admit)?;
    if decoder.color_type() != ColorType::Rgb8 {
        return DynamicImage::from_decoder(decoder).map(into_rgba).context(BROKEN);
    }
    // Painted backgrounds are large and RGB. Touching new memory for a second copy would take longer than decoding.
    let (width, height) = decoder.dimensions();
    let mut image = RgbaImage::new(width, height);
    let area = image.len() / 4;
    let bytes = &mut *image;
    decoder.read_image(&mut bytes[area..]).context(BROKEN)?;
    let width = width as usize;
    // With a byte to spare, each pixel is read as a word.
    let mut row = vec![0; 3 * width + 1];
    for start in (0..area).step_by(width) {
        row[..3 * width].copy_from_slice(&bytes[area + 3 * start..][..3 * width]);
        let pixels = bytes[4 * start..][..4 * width].as_chunks_mut().0;
        for (pixel, word) in pixels.iter_mut().zip(row.windows(4).step_by(3)) {
            *pixel = (u32::from_le_bytes([word[0], word[1], word[2], word[3]]) | 0xff << 24).to_le_bytes();
        }
    }
    Ok(image)
}

/// The image itself, if it is in that form already. Unlike `into_rgba8`, the conversion is compiled in this crate.
pub(crate) fn into_rgba(image: DynamicImage) -> RgbaImage {
    if let DynamicImage::ImageRgba8(image) = image { image } else { image.to() }
}

fn open<'a>(bytes: &'a [u8], admit: Admit) -> Result<impl ImageDecoder + use<'a>, Cause> {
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
    let converted_bytes = if decoder.color_type() == ColorType::Rgba8 { 0 } else { 4 * size.area() };
    memory::check(decoder.total_bytes() + converted_bytes).context("cannot be decoded")?;
    Ok(decoder)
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
