//! Tells an animated picture from a still one by its structure, without decoding any pixels.

use super::read_bytes;
use crate::{InputError, Result};
use std::path::Path;

/// The bytes of a picture that stands for one frame. Only the first of an animation's would be decoded, and the others
/// would pass unseen.
pub(crate) fn read_still(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_bytes(path)?;
    if has_several_frames(&bytes) {
        return Err(InputError::whole(path, "is an animation; save each of its frames as a picture of its own"));
    }
    Ok(bytes)
}

/// Whether a PNG, GIF or WebP file holds more than one picture. What is broken is left for the decoder to report.
fn has_several_frames(bytes: &[u8]) -> bool {
    let found = match image::guess_format(bytes) {
        Ok(image::ImageFormat::Png) => second_in_png(bytes),
        Ok(image::ImageFormat::Gif) => second_in_gif(bytes),
        Ok(image::ImageFormat::WebP) => second_in_webp(bytes),
        _ => None,
    };
    found.is_some()
}

/// Where the second picture's data lies. Only the first is in `IDAT` chunks.
fn second_in_png(bytes: &[u8]) -> Option<usize> {
    let mut at = 8;
    let mut is_animated = false;
    loop {
        let (length, rest) = bytes.get(at..)?.split_first_chunk()?;
        match rest.first_chunk()? {
            b"acTL" => is_animated = true,
            b"IDAT" if !is_animated => return None,
            b"fdAT" => return Some(at),
            _ => {}
        }
        at = (at + 12).checked_add(u32::from_be_bytes(*length) as usize)?;
    }
}

fn second_in_gif(bytes: &[u8]) -> Option<usize> {
    const EXTENSION: u8 = 0x21;
    const IMAGE: u8 = 0x2c;
    let palette_bytes = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6_usize << (flags & 7) };
    let mut at = 13 + palette_bytes(*bytes.get(10)?);
    let mut has_image = false;
    loop {
        match *bytes.get(at)? {
            EXTENSION => at += 2,
            IMAGE if has_image => return Some(at),
            IMAGE => {
                has_image = true;
                at += 11 + palette_bytes(*bytes.get(at + 9)?);
            }
            _ => return None,
        }
        // The data of either is in blocks that start with their length, and the last is empty.
        while let length @ 1.. = *bytes.get(at)? {
            at += 1 + usize::from(length);
        }
        at += 1;
    }
}

fn second_in_webp(bytes: &[u8]) -> Option<usize> {
    let mut at = 12;
    let mut has_frame = false;
    loop {
        let (kind, rest) = bytes.get(at..)?.split_first_chunk()?;
        if kind == b"ANMF" && std::mem::replace(&mut has_frame, true) {
            return Some(at);
        }
        let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
        at = (at + 8 + length % 2).checked_add(length)?;
    }
}
