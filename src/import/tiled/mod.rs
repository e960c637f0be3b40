//! Tiled's maps, tilesets and templates. `docs/tiled.md` says what is drawn.
//!
//! XML and JSON are both read into one tree of [`node::Node`]s, and all else works from that, so a file of either
//! kind may name files of the other.

mod catalog;
mod data;
mod document;
mod json;
mod layer;
mod node;
mod object;
mod projection;
mod tileset;
mod xml;

pub(crate) use catalog::{Catalog, TileUse};
pub(crate) use data::Chunk;
pub(crate) use document::Document;
pub(crate) use layer::{Content, Layer, Style};
pub(crate) use object::Object;
pub(crate) use projection::Projection;
pub(crate) use tileset::Tileset;

use crate::{
    Result,
    geometry::{Point, Rect, Size, round},
    input::{Files, check_size},
    raster::Rgb,
};
use layer::{LayerReader, Spread};

pub(crate) struct Map {
    pub projection: Projection,
    pub is_infinite: bool,
    /// As it looks over black.
    pub background: Rgb,
    /// The camera at which layers of any parallax line up.
    pub parallax_origin: [f64; 2],
    pub catalog: Catalog,
    /// Those to be drawn, bottom first.
    pub layers: Vec<Layer>,
    /// Of every layer and group, drawn or not.
    pub names: Vec<String>,
    spread: Spread,
}

impl Map {
    /// Reads a map and the files that it names. It keeps the layers and groups that `only` names, or else those
    /// that are visible.
    pub fn read(document: &Document, only: Option<&[String]>, files: &Files) -> Result<Self> {
        let root = document.root("map")?;
        let (projection, is_infinite) = (Projection::of(&root)?, root.flag("infinite")? == Some(true));
        let [color @ .., alpha] = root.color("backgroundcolor")?.unwrap_or_default();
        let background = color.map(|channel| round(f64::from(channel) * f64::from(alpha) / 255.0) as u8);
        let parallax_origin = root.reals(["parallaxoriginx", "parallaxoriginy"], 0.0)?;

        let (objects, layers, names, spread) = Default::default();
        let catalog = Catalog::of(&root, files)?;
        let mut reader = LayerReader { files, only, is_infinite, catalog, objects, layers, names, spread };
        reader.read_group(&root, Style::PLAIN, only.is_none())?;
        let LayerReader { catalog, layers, names, spread, .. } = reader;
        Ok(Self { projection, is_infinite, background, parallax_origin, catalog, layers, names, spread })
    }

    /// The top-left and the size of the picture that `tmxrasterizer` makes of it. The error is the cause.
    pub fn frame(&self) -> Result<(Point, Size), String> {
        let tiles = match self.is_infinite {
            true => self.spread.tiles.unwrap_or(Rect::from_xywh(0, 0, 1, 1)),
            false => self.projection.lattice.extent.rect(),
        };
        let (corner, extent) = self.projection.bounds(tiles);
        let [across, down] = [(corner.x, extent.x, 0), (corner.y, extent.y, 1)].map(|(start, length, axis)| {
            let images = self.spread.images[axis].iter();
            images.fold(start..start + length, |all, image| all.start.min(image.start)..all.end.max(image.end))
        });
        let corner = Point::new(across.start, down.start);
        let extent = Point::new(across.end, down.end) - corner;
        let [before, after] = self.spread.margins.map(|[x, y]| Point::new(x, y));
        let Point { x: width, y: height } = before + extent + after;
        let size = [width, height].map(|side| side.clamp(0, u32::MAX.into()) as u32).into();
        let advice = "to see a part of it, name it as a scene's \"backdrop\"";
        check_size(size).map_err(|cause| format!("the whole map cannot be shown: {cause}; {advice}"))?;
        Ok((corner - before, size))
    }
}
