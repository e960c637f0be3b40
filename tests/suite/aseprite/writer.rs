//! Writes Aseprite files from the format's description. It shares no code with the reader.

use flate2::{Compression, write::ZlibEncoder};
use std::io::Write;

pub const VISIBLE: u16 = 1;
pub const BACKGROUND: u16 = 8;
pub const REFERENCE: u16 = 64;

pub struct AseFile {
    pub size: [u16; 2],
    /// 32, 16 or 8.
    pub bits: u16,
    pub composes_groups: bool,
    pub transparent_index: u8,
    /// The milliseconds and the chunks of each.
    pub frames: Vec<(u16, Vec<Vec<u8>>)>,
}

impl AseFile {
    /// In colour, with frames of 100 ms.
    pub fn new(size: [u16; 2], frames: impl IntoIterator<Item = Vec<Vec<u8>>>) -> Self {
        let frames = frames.into_iter().map(|chunks| (100, chunks)).collect();
        Self { size, bits: 32, composes_groups: false, transparent_index: 0, frames }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let flags = 1 + 2 * u16::from(self.composes_groups);
        let mut body = words([0xa5e0, self.frames.len() as u16, self.size[0], self.size[1], self.bits, flags]);
        body.resize(24, 0);
        body.push(self.transparent_index);
        body.resize(124, 0);
        for (milliseconds, chunks) in &self.frames {
            body.extend(sized(
                [words([0xf1fa, chunks.len() as u16, *milliseconds, 0, 0, 0]), chunks.concat()].concat(),
            ));
        }
        sized(body)
    }
}

#[derive(Clone, Copy)]
pub struct AseLayer {
    pub flags: u16,
    /// 0 for pixels, 1 for a group and 2 for a tilemap of the one tileset.
    pub kind: u16,
    pub level: u16,
    pub blend: u16,
    pub opacity: u8,
}

pub const LAYER: AseLayer = AseLayer { flags: VISIBLE, kind: 0, level: 0, blend: 0, opacity: 255 };
pub const GROUP: AseLayer = AseLayer { kind: 1, ..LAYER };

impl AseLayer {
    pub fn named(self, name: &str) -> Vec<u8> {
        let fields = words([self.flags, self.kind, self.level, 0, 0, self.blend, self.opacity.into(), 0]);
        chunk(0x2004, &[fields, string(name), vec![0; if self.kind == 2 { 4 } else { 0 }]])
    }
}

#[derive(Clone, Copy)]
pub struct AseCel {
    pub layer: u16,
    pub at: [i16; 2],
    pub opacity: u8,
    pub z_index: i16,
}

pub fn on(layer: u16) -> AseCel {
    AseCel { layer, at: [0; 2], opacity: 255, z_index: 0 }
}

impl AseCel {
    pub fn pixels(self, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
        self.chunk(2, [words(size), deflated(pixels)].concat())
    }

    pub fn plain_pixels(self, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
        self.chunk(0, [&words(size), pixels].concat())
    }

    pub fn linked_to(self, frame: u16) -> Vec<u8> {
        self.chunk(1, words([frame]))
    }

    /// The top three bits of a tile flip x, y and the diagonal.
    pub fn tiles(self, size: [u16; 2], tiles: &[u32]) -> Vec<u8> {
        let masks = longs(&[(1 << 29) - 1, 1 << 31, 1 << 30, 1 << 29]);
        self.chunk(3, [words(size), words([32]), masks, vec![0; 10], deflated(&longs(tiles))].concat())
    }

    fn chunk(self, kind: u16, content: Vec<u8>) -> Vec<u8> {
        let place = words([self.layer, self.at[0] as u16, self.at[1] as u16]);
        chunk(0x2005, &[place, vec![self.opacity], words([kind, self.z_index as u16]), vec![0; 5], content])
    }
}

pub fn palette(colors: &[[u8; 4]]) -> Vec<u8> {
    let count = colors.len() as u32;
    let entries = colors.iter().flat_map(|color| [&[0, 0], &color[..]].concat()).collect();
    chunk(0x2019, &[longs(&[count, 0, count - 1, 0, 0]), entries])
}

pub fn old_palette(colors: &[[u8; 3]]) -> Vec<u8> {
    chunk(0x0004, &[vec![1, 0, 0, colors.len() as u8], colors.concat()])
}

/// Each is a name, a first and a last frame, a direction and a repeat count.
pub fn tags(tags: &[(&str, [u16; 2], u8, u16)]) -> Vec<u8> {
    let tag = |&(name, frames, direction, repeat): &(&str, [u16; 2], u8, u16)| {
        [words(frames), vec![direction], words([repeat]), vec![0; 10], string(name)].concat()
    };
    chunk(0x2018, &[words([tags.len() as u16]), vec![0; 8], tags.iter().flat_map(tag).collect()])
}

pub fn slice_with_pivot([left, top]: [u32; 2], [x, y]: [u32; 2]) -> Vec<u8> {
    chunk(0x2022, &[longs(&[1, 2, 0]), string("slice"), longs(&[0, left, top, 1, 1, x, y])])
}

pub fn tileset(count: u32, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
    let packed = deflated(pixels);
    chunk(0x2023, &[longs(&[0, 6, count]), words(size), vec![0; 16], string(""), longs(&[packed.len() as u32]), packed])
}

fn chunk(kind: u16, fields: &[Vec<u8>]) -> Vec<u8> {
    sized([words([kind]), fields.concat()].concat())
}

fn sized(body: Vec<u8>) -> Vec<u8> {
    [longs(&[body.len() as u32 + 4]), body].concat()
}

fn words<const COUNT: usize>(values: [u16; COUNT]) -> Vec<u8> {
    values.map(u16::to_le_bytes).concat()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [words([text.len() as u16]), text.into()].concat()
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
