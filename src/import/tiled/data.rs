//! The tiles of a tile layer, in every encoding and compression.

use super::node::{Node, mismatch, parse_whole};
use crate::{
    Result,
    geometry::Rect,
    import::{image::from_base64, map::Chunk},
    input::{Cause, Files, Locate, cause, limits},
};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use std::io::{self, Read};

#[derive(Clone, Copy)]
enum Compression {
    Zlib,
    Gzip,
    Zstd,
}

/// The chunks of a layer, whose tiles are still global ids, each with the node that holds it.
pub(super) fn read<'a>(layer: &'a Node<'a>, files: &Files) -> Result<Vec<(Chunk, &'a Node<'a>)>> {
    use Compression::{Gzip, Zlib, Zstd};
    // In JSON the layer itself holds all this.
    let data = layer.child("data").unwrap_or(layer);
    let is_base64 = data.choice("encoding", &[("csv", false), ("base64", true)])? == Some(true);
    let compression = data.choice("compression", &[("zlib", Zlib), ("gzip", Gzip), ("zstd", Zstd)])?;
    let [left, top] = position(layer)?;

    let read_chunk = |holder: &'a Node<'a>, sized: &Node, [x, y]: [i32; 2]| {
        let [width, height] = ["width", "height"].map(|key| sized.required(key, 0..=limits::TILES as i64));
        let area = Rect::from_xywh(left + x, top + y, width?, height?);
        files.reserve_tiles(area.area()).at(sized.key("width"))?;
        let count = area.area() as usize;
        let tiles = match is_base64 {
            true => unpack(holder.data_text(), compression, count).at(holder)?,
            false => split(holder, count)?,
        };
        if tiles.len() != count {
            let found = if tiles.len() > count { "more".to_owned() } else { tiles.len().to_string() };
            let size = area.size();
            return Err(holder.error("", format_args!("{size} calls for {count} tiles, but the data has {found}")));
        }
        Ok((Chunk { area, tiles }, holder))
    };
    if data.data.is_some() && data.child("chunk").is_none() {
        return Ok(vec![read_chunk(data, layer, [0; 2])?]);
    }
    data.all("chunk").map(|chunk| read_chunk(chunk, chunk, position(chunk)?)).collect()
}

/// In tiles. A chunk's is added to its layer's, which only the oldest maps set, and only by a little.
fn position(node: &Node) -> Result<[i32; 2]> {
    let limit = if node.name == "chunk" { limits::MAP_COORDINATE } else { limits::SIDE };
    let [x, y] = ["x", "y"].map(|key| node.whole(key, -limit..=limit));
    Ok([x?.unwrap_or(0), y?.unwrap_or(0)])
}

/// CSV or a JSON list, as far as one tile past `count`.
fn split(holder: &Node, count: usize) -> Result<Vec<u32>> {
    let list = holder.data_text().trim_start_matches('[').trim_end_matches(']').trim_ascii_end();
    let gid = |item: &str| {
        let item = item.trim_ascii().trim_matches('"');
        // Some exporters write a flipped tile as a negative 32-bit number.
        let gid = parse_whole(item).filter(|gid| (i32::MIN.into()..=u32::MAX.into()).contains(gid));
        gid.map(|gid| gid as u32).ok_or_else(|| holder.data_error(item, mismatch(item, "a tile's id")))
    };
    let mut tiles = Vec::with_capacity(count.min(list.len()));
    let mut start = 0;
    // Items are a few bytes long, so a search that is tuned for long strings would only slow this down.
    for bytes in list.as_bytes().split(|&byte| byte == b',').take(count + 1) {
        if start < list.len() {
            let item = &list[start..start + bytes.len()];
            tiles.push(match item.trim_ascii_start().parse() {
                Ok(plain) => plain,
                Err(_) => gid(item)?,
            });
        }
        start += bytes.len() + 1;
    }
    Ok(tiles)
}

/// Base64, as far as one tile past `count`, however much more it would inflate to.
fn unpack(text: &str, compression: Option<Compression>, count: usize) -> Result<Vec<u32>, Cause> {
    let packed = from_base64(text)?;
    let bytes = inflate(&packed, compression, 4 * (count as u64 + 1)).context("the data cannot be decompressed")?;
    match bytes.as_chunks() {
        (gids, []) => Ok(gids.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err(cause!("the data is {} bytes long, but each tile takes four", bytes.len())),
    }
}

fn inflate(packed: &[u8], compression: Option<Compression>, most: u64) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = match compression {
        None => Box::new(packed),
        // Tiled tells these two apart by their headers, so a mislabelled one goes unnoticed there.
        Some(Compression::Zlib | Compression::Gzip) => match packed {
            [0x1f, 0x8b, ..] => Box::new(GzDecoder::new(packed)),
            _ => Box::new(ZlibDecoder::new(packed)),
        },
        Some(Compression::Zstd) => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
    };
    let mut bytes = Vec::new();
    reader.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
