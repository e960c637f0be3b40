//! Reads the header, the frames and their chunks. Chunks that have no say in the picture are stepped over.

use super::{
    blend::LayerBlend,
    cursor::Fields,
    file::{AsepriteFile, AsepriteFrame, AsepriteLayer, AsepriteTileset, Cel, LayerKind, TileMasks},
    pixels::{ColorMode, ColorTable, PackedBytes},
};
use crate::{
    import::timeline::{Direction, PivotKeys, TimelineTag},
    input::{Cause, Locate, cause, limits},
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const HEADER_BYTES: usize = 128;
const FILE_MAGIC: u16 = 0xa5e0;
const FRAME_MAGIC: u16 = 0xf1fa;

// The flags of the header.
const HAS_LAYER_OPACITY: u32 = 1;
const COMPOSES_GROUPS: u32 = 2;

// The flags of a layer.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

// The flags of a tileset.
const LINKS_TO_FILE: u32 = 1;
const HOLDS_TILES: u32 = 2;

// The flags of a slice.
const HAS_CENTRE: u32 = 1;
const HAS_PIVOT: u32 = 2;

// The types of chunk.
const OLD_PALETTE: u16 = 0x0004;
const SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

pub(in crate::import) fn is_aseprite(bytes: &[u8]) -> bool {
    // Some letters in UTF-8 have the same two bytes, but no text has them just there and a zero in the colour depth.
    bytes.get(4..6) == Some(&FILE_MAGIC.to_le_bytes()) && bytes.get(13).is_none_or(|&high| high == 0)
}

pub(super) fn parse(bytes: &[u8]) -> Result<AsepriteFile<'_>, Cause> {
    let mut rest = Fields(bytes);
    let mut parser = ChunkParser::of_header(Fields(rest.take(HEADER_BYTES)?), bytes)?;
    for number in 0..parser.frame_count {
        let frame = parser.frame(&mut rest).context(format_args!("frame {number}"))?;
        parser.file.frames.push(frame);
    }
    Ok(parser.file)
}

struct ChunkParser<'a> {
    file: AsepriteFile<'a>,
    /// The whole file, to say where a fault lies.
    bytes: &'a [u8],
    frame_count: u16,
    /// For frames that give none.
    default_milliseconds: u16,
    has_layer_opacity: bool,
    /// As the chunks so far have left them.
    colors: Arc<ColorTable>,
    /// Once there is a chunk of the newer kind, the older ones are only for older programs.
    has_new_palette: bool,
}

impl<'a> ChunkParser<'a> {
    fn of_header(mut header: Fields, bytes: &'a [u8]) -> Result<Self, Cause> {
        header.skip(6)?;
        let frame_count = header.u16()?;
        Cause::unless(frame_count > 0, "it has no frames")?;
        let size = header.size()?;
        let color_mode = match header.u16()? {
            32 => ColorMode::Rgba,
            16 => ColorMode::Grey,
            8 => ColorMode::Indexed,
            bits => return Err(cause!("no colour mode has {bits} bits")),
        };
        let flags = header.u32()?;
        let default_milliseconds = header.u16()?;
        header.skip(8)?;
        let file = AsepriteFile {
            size,
            color_mode,
            transparent_index: header.u8()?,
            composes_groups: flags & COMPOSES_GROUPS != 0,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: FxHashMap::default(),
            tags: Vec::new(),
            pivots: PivotKeys::default(),
        };
        Ok(Self {
            file,
            bytes,
            frame_count,
            default_milliseconds,
            has_layer_opacity: flags & HAS_LAYER_OPACITY != 0,
            colors: Arc::new([[0; 4]; 256]),
            has_new_palette: false,
        })
    }

    fn frame(&mut self, file: &mut Fields<'a>) -> Result<AsepriteFrame<'a>, Cause> {
        let mut frame = file.block()?;
        Cause::unless(frame.u16()? == FRAME_MAGIC, "it does not start as a frame does")?;
        let short_count = frame.u16()?;
        let milliseconds = frame.u16()?;
        frame.skip(2)?;
        let long_count = frame.u32()?;
        let mut cels = Vec::new();
        for _ in 0..if long_count == 0 { short_count.into() } else { long_count } {
            let offset = frame.0.as_ptr().addr() - self.bytes.as_ptr().addr();
            self.chunk(&mut frame, &mut cels).context(format_args!("the chunk at byte {offset}"))?;
        }
        cels.sort_by_key(|cel| cel.layer);
        cels.dedup_by_key(|cel| cel.layer);
        let milliseconds = if milliseconds == 0 { self.default_milliseconds } else { milliseconds };
        Ok(AsepriteFrame { milliseconds: milliseconds.into(), colors: self.colors.clone(), cels })
    }

    fn chunk(&mut self, frame: &mut Fields<'a>, cels: &mut Vec<Cel<'a>>) -> Result<(), Cause> {
        let mut chunk = frame.block()?;
        match chunk.u16()? {
            OLD_PALETTE if !self.has_new_palette => self.old_palette(chunk, |value| value),
            SIX_BIT_PALETTE if !self.has_new_palette => self.old_palette(chunk, |value| value << 2 | value >> 4),
            PALETTE => self.palette(chunk),
            LAYER => self.layer(chunk),
            CEL => self.cel(chunk).map(|cel| cels.extend(cel)),
            TAGS => self.tags(chunk),
            SLICE if self.file.pivots.0.is_empty() => self.slice(chunk),
            TILESET => self.tileset(chunk),
            _ => Ok(()),
        }
    }

    /// A palette may be longer than any index can reach.
    fn set_color(&mut self, index: u32, color: [u8; 4]) {
        if let Some(entry) = Arc::make_mut(&mut self.colors).get_mut(index as usize) {
            *entry = color;
        }
    }

    fn old_palette(&mut self, mut chunk: Fields, widen: fn(u8) -> u8) -> Result<(), Cause> {
        let mut index = 0;
        for _ in 0..chunk.u16()? {
            index += u32::from(chunk.u8()?);
            // A count of 0 stands for 256.
            for _ in 0..=chunk.u8()?.wrapping_sub(1) {
                let [red, green, blue] = chunk.array()?.map(widen);
                self.set_color(index, [red, green, blue, u8::MAX]);
                index += 1;
            }
        }
        Ok(())
    }

    fn palette(&mut self, mut chunk: Fields) -> Result<(), Cause> {
        self.has_new_palette = true;
        chunk.skip(4)?;
        let indices = chunk.u32()?..=chunk.u32()?;
        chunk.skip(8)?;
        for index in indices {
            let has_name = chunk.u16()? & 1 != 0;
            self.set_color(index, chunk.array()?);
            if has_name {
                chunk.string()?;
            }
        }
        Ok(())
    }

    fn layer(&mut self, mut chunk: Fields) -> Result<(), Cause> {
        let layers = &mut self.file.layers;
        let flags = chunk.u16()?;
        let kind = chunk.u16()?;
        let level = usize::from(chunk.u16()?);
        chunk.skip(4)?;
        let blend = chunk.u16()?;
        let opacity = chunk.u8()?;
        chunk.skip(3)?;
        let name = chunk.string()?;
        let kind = match kind {
            _ if flags & REFERENCE != 0 => LayerKind::Reference,
            0 => LayerKind::Image,
            1 => LayerKind::Group,
            2 => LayerKind::Tilemap { tileset: chunk.u32()? },
            _ => return Err(cause!("the layer {name:?} is of an unknown kind, {kind}")),
        };
        let has_blend = flags & BACKGROUND == 0 && (kind != LayerKind::Group || self.file.composes_groups);
        let blend = if has_blend { LayerBlend::numbered(blend) } else { Some(LayerBlend::Normal) };
        let mut around = std::iter::successors(layers.len().checked_sub(1), |&place| layers[place].parent);
        let parent = around.find(|&place| layers[place].depth < level && layers[place].kind == LayerKind::Group);
        let depth = parent.map_or(0, |parent| layers[parent].depth + 1);
        let [most, deepest] = [limits::LAYERS, limits::NESTING];
        Cause::unless(layers.len() < most, format_args!("the file is over the limit of {most} layers"))?;
        Cause::unless(depth <= deepest, format_args!("its groups are over the limit of {deepest} deep"))?;
        layers.push(AsepriteLayer {
            blend: blend.ok_or_else(|| cause!("the layer {name:?} has an unknown blend mode"))?,
            name,
            kind,
            parent,
            depth,
            is_visible: flags & VISIBLE != 0,
            is_background: flags & BACKGROUND != 0,
            opacity: if has_blend && self.has_layer_opacity { opacity } else { u8::MAX },
        });
        Ok(())
    }

    /// Nothing, for a link to a frame that has no cel on the layer.
    fn cel(&self, mut chunk: Fields<'a>) -> Result<Option<Cel<'a>>, Cause> {
        let layer = usize::from(chunk.u16()?);
        Cause::unless(layer < self.file.layers.len(), format_args!("there is no layer {layer} for its cel"))?;
        let position = [chunk.i16()?, chunk.i16()?].map(i32::from);
        let opacity = chunk.u8()?;
        let kind = chunk.u16()?;
        let z_index = chunk.i16()?.into();
        chunk.skip(5)?;
        let (size, tile_masks, bytes) = match kind {
            0 => (chunk.size()?, None, PackedBytes::Plain(chunk.0)),
            1 => {
                let frame = chunk.u16()?;
                let linked = self.file.frames.get(usize::from(frame));
                let cels =
                    &linked.ok_or_else(|| cause!("its cel is linked to frame {frame}, which is not earlier"))?.cels;
                let Ok(place) = cels.binary_search_by_key(&layer, |cel| cel.layer) else { return Ok(None) };
                return Ok(Some(Cel { position, opacity, z_index, ..cels[place] }));
            }
            2 => (chunk.size()?, None, PackedBytes::Zlib(chunk.0)),
            3 => (chunk.size()?, Some(tile_masks(&mut chunk)?), PackedBytes::Zlib(chunk.0)),
            _ => return Err(cause!("its cel is of an unknown kind, {kind}")),
        };
        Ok(Some(Cel { layer, position, opacity, z_index, size, bytes, tile_masks }))
    }

    fn tags(&mut self, mut chunk: Fields) -> Result<(), Cause> {
        use Direction::{Forward, Pingpong, PingpongReverse, Reverse};
        let count = chunk.u16()?;
        chunk.skip(8)?;
        for _ in 0..count {
            let [first, last] = [chunk.u16()?, chunk.u16()?].map(u32::from);
            let direction = [Forward, Reverse, Pingpong, PingpongReverse].get(usize::from(chunk.u8()?)).copied();
            let repeat = chunk.u16()?.into();
            chunk.skip(10)?;
            let frames = first..=last.max(first);
            let direction = direction.unwrap_or_default();
            self.file.tags.push(TimelineTag { name: chunk.string()?, frames, direction, repeat });
        }
        Ok(())
    }

    fn slice(&mut self, mut chunk: Fields) -> Result<(), Cause> {
        let count = chunk.u32()?;
        let flags = chunk.u32()?;
        chunk.skip(4)?;
        chunk.string()?;
        for _ in (0..count).take_while(|_| flags & HAS_PIVOT != 0) {
            let frame = chunk.u32()?;
            let [left, top] = [chunk.i32()?, chunk.i32()?].map(f64::from);
            chunk.skip(if flags & HAS_CENTRE != 0 { 24 } else { 8 })?;
            let [x, y] = [chunk.i32()?, chunk.i32()?].map(f64::from);
            self.file.pivots.0.push((frame, [left + x, top + y]));
        }
        Ok(())
    }

    fn tileset(&mut self, mut chunk: Fields<'a>) -> Result<(), Cause> {
        let id = chunk.u32()?;
        let flags = chunk.u32()?;
        let count = chunk.u32()?;
        let tile = chunk.size()?;
        chunk.skip(16)?;
        chunk.string()?;
        chunk.skip(if flags & LINKS_TO_FILE != 0 { 8 } else { 0 })?;
        let mut bytes = None;
        if flags & HOLDS_TILES != 0 {
            let length = chunk.u32()?;
            bytes = Some(PackedBytes::Zlib(chunk.take(length as usize)?));
        }
        self.file.tilesets.insert(id, AsepriteTileset { tile, count, bytes });
        Ok(())
    }
}

fn tile_masks(chunk: &mut Fields) -> Result<TileMasks, Cause> {
    let bits = chunk.u16()?;
    Cause::unless(bits == 32, format_args!("its tilemap has {bits} bits for a tile, not 32"))?;
    let masks = TileMasks { id: chunk.u32()?, flip: [chunk.u32()?, chunk.u32()?], diagonal: chunk.u32()? };
    chunk.skip(10).map(|()| masks)
}
