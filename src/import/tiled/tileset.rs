//! Tilesets: a grid cut from one image, or a collection with an image for each tile.

use super::{document::Document, node::Node};
use crate::{
    Result,
    geometry::{Rect, Size},
    import::grid,
    input::{Files, limits, try_map},
};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use std::{ops::RangeInclusive, sync::Arc};

pub(super) const IDS: RangeInclusive<i64> = 0..=u32::MAX as i64;

const ALIGNMENTS: [(&str, Option<[f64; 2]>); 10] = [
    ("unspecified", None),
    ("topleft", Some([0.0, 0.0])),
    ("top", Some([0.5, 0.0])),
    ("topright", Some([1.0, 0.0])),
    ("left", Some([0.0, 0.5])),
    ("center", Some([0.5, 0.5])),
    ("right", Some([1.0, 0.5])),
    ("bottomleft", Some([0.0, 1.0])),
    ("bottom", Some([0.5, 1.0])),
    ("bottomright", Some([1.0, 1.0])),
];

#[derive(Default)]
pub(crate) struct Tileset {
    pub name: String,
    /// The part of an image that each tile shows: those of the grid, then those with an image of their own.
    pub pictures: Vec<(Arc<RgbaImage>, Rect)>,
    /// How many are the grid's, whose ids are their places in `pictures`.
    in_grid: u32,
    /// The places of the others, by id.
    collected: FxHashMap<u32, u32>,
    /// By picture: the id of each frame's tile, and its milliseconds. There is at least one frame.
    pub animations: FxHashMap<u32, Vec<(u32, u64)>>,
    /// Moves every tile, in its own pixels.
    pub offset: [f64; 2],
    /// The point of a tile object that sits at its position, as a share of its size.
    pub alignment: Option<[f64; 2]>,
    /// Whether tiles on a tile layer are scaled to the map's grid.
    pub fits_grid: bool,
    /// Whether a scaled tile keeps its shape, centred in the space that it was to fill.
    pub keeps_aspect: bool,
}

impl Tileset {
    /// Reads a map's or a template's `tileset`, or the file that it names.
    pub(super) fn read(node: &Node, files: &Files) -> Result<Self> {
        match node.text("source") {
            None => Self::inline(node, files),
            // The editor's own automapping marks, which maps often list and never show.
            Some(built_in) if built_in.starts_with(":/") => Ok(Self { name: built_in.to_owned(), ..Self::default() }),
            Some(_) => node.follow("source", |path| {
                let document = Document::open(path, files)?;
                let root = document.root("tileset")?;
                root.ensure(root.text("source").is_none(), "source", "a tileset file cannot name another")?;
                Self::inline(&root, files)
            }),
        }
    }

    /// The place in `pictures` of the tile with this id. The error is the cause.
    #[inline]
    pub fn picture(&self, id: u32) -> Result<u32, String> {
        let found = self.collected.get(&id).copied().or((id < self.in_grid).then_some(id));
        found.ok_or_else(|| format!("the tileset {:?} has no tile {id}", self.name))
    }

    fn inline(node: &Node, files: &Files) -> Result<Self> {
        let mut tileset = Self {
            name: node.text("name").unwrap_or_default().to_owned(),
            offset: node.child("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.reals(["x", "y"], 0.0))?,
            alignment: node.choice("objectalignment", &ALIGNMENTS)?.flatten(),
            fits_grid: node.choice("tilerendersize", &[("tile", false), ("grid", true)])? == Some(true),
            keeps_aspect: node.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])? == Some(true),
            ..Self::default()
        };
        if let Some(image) = image_of(node, files)? {
            let [margin, spacing] = ["margin", "spacing"].map(|key| node.whole(key, 0..=limits::SIDE));
            let rects = grid::cut(&image, tile_size(node)?, margin?.unwrap_or(0), spacing?.unwrap_or(0), files)
                .map_err(|cause| node.error("tilewidth", cause))?;
            tileset.pictures = rects.map(|rect| (image.clone(), rect)).collect();
            tileset.in_grid = tileset.pictures.len() as u32;
        }
        let tiles: Vec<&Node> = node.all("tile").collect();
        let images = try_map(&tiles, |_, tile| image_of(tile, files))?;
        for (tile, image) in tiles.into_iter().zip(images) {
            tileset.add_tile(tile, image, files)?;
        }
        Ok(tileset)
    }

    fn add_tile(&mut self, tile: &Node, image: Option<Arc<RgbaImage>>, files: &Files) -> Result<()> {
        let id = || tile.required("id", IDS);
        if let Some(image) = image {
            files.reserve_cells(1).map_err(|cause| tile.error("", cause))?;
            self.collected.insert(id()?, self.pictures.len() as u32);
            self.pictures.push((image.clone(), part_shown(tile, &image)?));
        }
        let frame = |frame: &Node| Ok((frame.required("tileid", IDS)?, frame.required("duration", IDS)?));
        let frames: Vec<_> =
            tile.all("animation").flat_map(|all| all.all("frame")).map(frame).collect::<Result<_>>()?;
        // A tileset keeps its notes on tiles that its image has lost.
        if !frames.is_empty()
            && let Ok(picture) = self.picture(id()?)
        {
            self.animations.insert(picture, frames);
        }
        Ok(())
    }
}

/// The tile size of a map or a tileset.
pub(super) fn tile_size(node: &Node) -> Result<Size> {
    Ok(Size::new(node.required("tilewidth", 1..=limits::SIDE)?, node.required("tileheight", 1..=limits::SIDE)?))
}

/// The image of a tileset, a tile or an image layer, if it has one.
pub(super) fn image_of(node: &Node, files: &Files) -> Result<Option<Arc<RgbaImage>>> {
    let Some(image) = node.child("image") else { return Ok(None) };
    let is_embedded =
        image.child("data").is_some() || image.text("source").is_some_and(|source| source.starts_with("data:"));
    image.ensure(!is_embedded, "source", "embedded images cannot be read; save the image as a file")?;
    let color_key = image.color("trans")?.map(|[red, green, blue, _]| [red, green, blue]);
    image.text("source").map(|_| image.follow("source", |path| files.keyed_image(path, color_key))).transpose()
}

fn part_shown(tile: &Node, image: &RgbaImage) -> Result<Rect> {
    let whole = Size::new(image.width(), image.height());
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| tile.whole(key, 0..=limits::SIDE));
    let [width, height] = [width?.unwrap_or(whole.width as i32), height?.unwrap_or(whole.height as i32)];
    let part = Rect::from_xywh(x?.unwrap_or(0), y?.unwrap_or(0), width, height);
    part.intersection(whole.rect())
        .ok_or_else(|| tile.error("x", format_args!("{part:?} is no part of the {whole} image")))
}
