//! The PNG container.

use crate::{geometry::Size, raster::Surface};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// An empty `IEND` chunk and its checksum.
pub(super) const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

pub(super) fn write_chunk(file: &mut Vec<u8>, kind: &[u8; 4], parts: &[&[u8]]) {
    file.extend((parts.iter().map(|part| part.len()).sum::<usize>() as u32).to_be_bytes());
    let checked = file.len();
    file.extend(kind);
    parts.iter().for_each(|part| file.extend_from_slice(part));
    file.extend(crc32fast::hash(&file[checked..]).to_be_bytes());
}

/// All that comes before the pixels of `canvas`, as they are stored.
pub(super) fn header(canvas: &Surface) -> Vec<u8> {
    let Some(palette) = &canvas.format().palette else { return rgb_header(canvas.size()) };
    let mut file = start(canvas.size(), png::ColorType::Indexed);
    write_chunk(&mut file, b"PLTE", &[&palette.colors().flatten().collect::<Vec<u8>>()]);
    file
}

/// All that comes before the pixels of an RGB picture.
pub(super) fn rgb_header(size: Size) -> Vec<u8> {
    start(size, png::ColorType::Rgb)
}

fn start(size: Size, color_type: png::ColorType) -> Vec<u8> {
    let mut file = SIGNATURE.to_vec();
    // Eight bits to a sample, then the only methods of compressing and filtering that there are, and no interlacing.
    let form = [8, color_type as u8, 0, 0, 0];
    write_chunk(&mut file, b"IHDR", &[&size.width.to_be_bytes(), &size.height.to_be_bytes(), &form]);
    file
}
