//! Tiled's maps, tilesets and templates. `docs/tiled.md` says what is drawn.
//!
//! XML and JSON are both read into one tree of [`node::Node`]s, and all else works from that, so a file of either
//! kind may name files of the other. The layers are read first, and the [`catalog`] notes each tile that they show.
//! Only then are tilesets opened, and only the images of those tiles decoded.

mod bounds;
mod catalog;
mod data;
mod document;
mod image;
mod json;
mod layer;
mod node;
mod object;
mod projection;
mod tileset;
mod tree_limits;
mod xml;

use super::map::{Map, MapRequest};
use crate::{
    Result,
    geometry::round,
    input::{Document, Files},
};
use catalog::Catalog;
use layer::LayerReader;
use projection::Projection;
use std::path::Path;

/// What every part of the reading of one map needs.
#[derive(Clone, Copy)]
struct MapContext<'a> {
    path: &'a Path,
    projection: &'a Projection,
    request: MapRequest<'a>,
    files: &'a Files,
}

/// Reads a map, and those of the files that it names that `request` shows.
pub(crate) fn read(document: &Document, request: MapRequest, files: &Files) -> Result<Map> {
    let root = document::root(document, "map")?;
    let projection = Projection::of(&root)?;
    let [color @ .., alpha] = root.color("backgroundcolor")?.unwrap_or_default();
    let parallax_origin = root.reals(["parallaxoriginx", "parallaxoriginy"], 0.0)?;

    let context = MapContext { path: &document.text().path, projection: &projection, request, files };
    let LayerReader { catalog, layers, names, bounds, .. } = LayerReader::read(&root, Catalog::of(&root, context)?)?;
    let (tiles, extra_tiles) = catalog.load()?;
    Ok(Map {
        background: color.map(|channel| round(f64::from(channel) * f64::from(alpha) / 255.0) as u8),
        bounds: bounds.corners(&projection),
        period: projection.period(),
        parallax_origin,
        layers,
        names,
        tiles,
        extra_tiles,
    })
}
