//! The PNG container.

use crate::raster::Surface;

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
    let (mut file, size, palette) = (SIGNATURE.to_vec(), canvas.size(), &canvas.format().palette);
    let color_type = if palette.is_some() { png::ColorType::Indexed } else { png::ColorType::Rgb };
    let form = [8, color_type as u8, 0, 0, 0];
    write_chunk(&mut file, b"IHDR", &[&size.width.to_be_bytes(), &size.height.to_be_bytes(), &form]);
    if let Some(palette) = palette {
        write_chunk(&mut file, b"PLTE", &[&palette.colors().flatten().collect::<Vec<u8>>()]);
    }
    file
}
