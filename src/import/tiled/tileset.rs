//! Tilesets: a grid cut from one image, or a collection with an image for each tile.

use super::{
    MapContext, document,
    image::{self, image_in},
    node::{IDS, Node},
    projection::tile_size,
};
use crate::{
    Result,
    geometry::Rect,
    import::{grid::CellLayout, image::ImagePart, map::MapTile},
    input::{Cause, Document, Locate, cause, limits, try_map},
};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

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

/// How a map names the tileset that is built into the editor, whose tiles are the marks of automapping rules.
const BUILT_IN: [&str; 2] = [":/", "qrc:/"];

/// By id: the tile with no flips, `None` for a mark of the editor's, or why there is no such tile.
pub(super) type Lookup = FxHashMap<u32, Result<Option<MapTile>, Cause>>;

/// Finds some tiles of a map's or a template's `tileset`, or of the file that it names.
pub(super) fn look_up(node: &Node, ids: &[u32], context: MapContext) -> Result<Lookup> {
    match node.text("source") {
        None => look_up_inline(node, ids, context),
        Some(source) if BUILT_IN.iter().any(|start| source.starts_with(start)) => {
            Ok(ids.iter().map(|&id| (id, Ok(None))).collect())
        }
        Some(_) => node.follow("source", |path| {
            let document = Document::open(path, context.files)?;
            let root = document::root(&document, "tileset")?;
            root.ensure(root.text("source").is_none(), "source", "a tileset file cannot name another")?;
            look_up_inline(&root, ids, context)
        }),
    }
}

fn look_up_inline(tileset: &Node, ids: &[u32], context: MapContext) -> Result<Lookup> {
    let offset = tileset.child("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.reals(["x", "y"], 0.0))?;
    let alignment = tileset.choice("objectalignment", &ALIGNMENTS)?.flatten();
    let fits_grid = tileset.choice("tilerendersize", &[("tile", false), ("grid", true)])? == Some(true);
    let keeps_aspect = tileset.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])? == Some(true);

    let described = described_tiles(tileset)?;
    let mut animations = BTreeMap::new();
    for &id in ids {
        animations.insert(id, TileAnimation::of(id, described.get(&id).copied(), context.request.until)?);
    }
    let in_animations = animations.values().flat_map(|animation| &animation.steps).map(|&(id, _)| id);
    let images = read_images(tileset, &described, in_animations.chain(ids.iter().copied()).collect(), context)?;

    let name = tileset.text("name").unwrap_or_default();
    let image = |id: u32| images.get(&id).cloned().ok_or_else(|| cause!("the tileset {name:?} has no tile {id}"));
    let tile = |id: u32, TileAnimation { steps, loops }| {
        let still = MapTile::still(image(id)?);
        let step = |(id, milliseconds)| Ok((image(id).context("in its animation")?, milliseconds));
        Ok(Some(MapTile {
            steps: steps.into_iter().map(step).collect::<Result<_, Cause>>()?,
            loops,
            size_on_lattice: if fits_grid { context.projection.tile } else { still.size },
            keeps_aspect,
            alignment: alignment.unwrap_or(context.projection.alignment()),
            offset,
            ..still
        }))
    };
    Ok(animations.into_iter().map(|(id, animation)| (id, tile(id, animation))).collect())
}

/// The tiles that have an image or an animation of their own, by id.
fn described_tiles<'a>(tileset: &'a Node<'a>) -> Result<FxHashMap<u32, &'a Node<'a>>> {
    let matters = |tile: &&Node| tile.child("image").or(tile.child("animation")).is_some();
    tileset.all("tile").filter(matters).map(|tile| Ok((tile.required("id", IDS)?, tile))).collect()
}

/// The images of those of `ids` that the tileset has.
fn read_images(
    tileset: &Node,
    described: &FxHashMap<u32, &Node>,
    ids: BTreeSet<u32>,
    context: MapContext,
) -> Result<FxHashMap<u32, ImagePart>> {
    let mut collected = Vec::new();
    let mut in_grid = Vec::new();
    for id in ids {
        match described.get(&id).and_then(|&tile| Some((tile, image_in(tile)?))) {
            Some((tile, image)) => collected.push((id, tile, image)),
            None => in_grid.push(id),
        }
    }
    let own_image = |_, &(id, tile, image)| Ok((id, part_shown(tile, image::read(image, context)?)?));
    let mut images: FxHashMap<_, _> = try_map(&collected, own_image)?.into_iter().collect();
    if let Some(node) = image_in(tileset).filter(|_| !in_grid.is_empty()) {
        let ImagePart { image, .. } = image::read(node, context)?;
        let [margin, spacing] = ["margin", "spacing"].map(|key| tileset.whole(key, 0..=limits::SIDE));
        let layout = CellLayout::of(&image, tile_size(tileset)?, margin?.unwrap_or(0), spacing?.unwrap_or(0));
        let cell = |id| Some((id, ImagePart { rect: layout.get(id)?, image: image.clone() }));
        images.extend(in_grid.into_iter().filter_map(cell));
    }
    Ok(images)
}

/// A tile of a collection may be a part of its image.
fn part_shown(tile: &Node, ImagePart { image, rect: whole }: ImagePart) -> Result<ImagePart> {
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| tile.whole(key, 0..=limits::SIDE));
    let [width, height] = [width?.unwrap_or(whole.width()), height?.unwrap_or(whole.height())];
    let part = Rect::from_xywh(x?.unwrap_or(0), y?.unwrap_or(0), width, height);
    let outside = || tile.error("x", format_args!("{part:?} is no part of the {} image", whole.size()));
    Ok(ImagePart { image, rect: part.intersection(whole).ok_or_else(outside)? })
}

/// What one tile shows in turn.
struct TileAnimation {
    /// Ids and milliseconds. There is at least one.
    steps: Vec<(u32, u64)>,
    loops: bool,
}

impl TileAnimation {
    /// The steps that start no later than `until`. A tile with no animation has itself as its one step.
    fn of(id: u32, tile: Option<&Node>, until: u64) -> Result<Self> {
        let frames = tile.into_iter().flat_map(|tile| tile.all("animation")).flat_map(|all| all.all("frame"));
        let mut steps = Vec::new();
        let mut start = 0;
        for frame in frames {
            if start > until {
                return Ok(Self { steps, loops: false });
            }
            let milliseconds = frame.required("duration", IDS)?;
            steps.push((frame.required("tileid", IDS)?, milliseconds));
            // Tiled stays for good on a frame that lasts no time, which is how an animation is made to play once.
            if milliseconds == 0 {
                return Ok(Self { steps, loops: false });
            }
            start += milliseconds;
        }
        Ok(if steps.is_empty() { Self { steps: vec![(id, 0)], loops: false } } else { Self { steps, loops: true } })
    }
}
