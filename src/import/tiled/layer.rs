//! Flattens a map's layers and groups into the layers that are to be drawn.

use super::{Catalog, Chunk, Object, data, node::Node, object::ObjectReader, tileset::image_of};
use crate::{
    Result,
    geometry::{Rect, Size},
    input::{Files, limits},
};
use image::RgbaImage;
use std::{ops::Range, sync::Arc};

/// The editor holds tiles in blocks of this size, whatever the size of the file's chunks.
const EDITOR_CHUNK: Size = Size::new(16, 16);

pub(crate) struct Layer {
    pub name: String,
    pub style: Style,
    pub content: Content,
}

pub(crate) enum Content {
    Tiles(Vec<Chunk>),
    Objects(Vec<Object>),
    Image { image: Arc<RgbaImage>, repeat: [bool; 2] },
}

/// How a layer is drawn, with all the groups around it taken into account.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub offset: [f64; 2],
    pub parallax: [f64; 2],
    /// Red, green and blue, from 0 to 1.
    pub tint: [f64; 3],
    /// Includes the alpha of the tint.
    pub opacity: f64,
}

impl Style {
    pub const PLAIN: Self = Self { offset: [0.0; 2], parallax: [1.0; 2], tint: [1.0; 3], opacity: 1.0 };

    /// The style of `layer`, in a group that has this one.
    fn of_child(self, layer: &Node) -> Result<Self> {
        // Before Tiled 0.15, image layers kept their offset in `x` and `y`.
        let is_old_image = layer.name == "imagelayer" && layer.text("offsetx").or(layer.text("offsety")).is_none();
        let offset = layer.reals(if is_old_image { ["x", "y"] } else { ["offsetx", "offsety"] }, 0.0)?;
        let parallax = layer.reals(["parallaxx", "parallaxy"], 1.0)?;
        let tint = layer.color("tintcolor")?.unwrap_or([255; 4]).map(|channel| f64::from(channel) / 255.0);
        let style = Self {
            offset: [0, 1].map(|axis| self.offset[axis] + offset[axis]),
            parallax: [0, 1].map(|axis| self.parallax[axis] * parallax[axis]),
            tint: [0, 1, 2].map(|channel| self.tint[channel] * tint[channel]),
            opacity: self.opacity * tint[3] * layer.real("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0),
        };
        let too_fast = format_args!("the parallax is over the limit of {}", limits::PARALLAX);
        layer.ensure(style.parallax.iter().all(|factor| factor.abs() <= limits::PARALLAX as f64), "", too_fast)?;
        Ok(style)
    }
}

/// What decides the edges of a whole map's picture. Hidden layers count too.
#[derive(Default)]
pub(super) struct Spread {
    /// The editor's blocks that hold any tile, in columns and rows.
    pub tiles: Option<Rect>,
    /// Along x and y, the stretches that image layers cover without repeating.
    pub images: [Vec<Range<i64>>; 2],
    /// The most that any tile layer is moved left and up, and right and down.
    pub margins: [[i64; 2]; 2],
}

/// The layers of a map as they are gathered.
pub(super) struct LayerReader<'a> {
    pub files: &'a Files,
    /// The names of the layers and groups to draw, rather than all that are visible.
    pub only: Option<&'a [String]>,
    pub is_infinite: bool,
    pub catalog: Catalog,
    pub objects: ObjectReader,
    pub layers: Vec<Layer>,
    pub names: Vec<String>,
    pub spread: Spread,
}

impl LayerReader<'_> {
    /// Reads what a map or a group holds.
    pub fn read_group(&mut self, group: &Node, style: Style, is_shown: bool) -> Result<()> {
        let is_layer = |node: &&Node| matches!(node.name, "group" | "layer" | "objectgroup" | "imagelayer");
        for node in group.children.iter().filter(is_layer) {
            let too_many = format_args!("the map is over the limit of {} layers", limits::LAYERS);
            node.ensure(self.names.len() < limits::LAYERS, "", too_many)?;
            let (name, style) = (node.text("name").unwrap_or_default().to_owned(), style.of_child(node)?);
            let is_named = self.only.is_some_and(|only| only.contains(&name));
            let is_shown = is_named || is_shown && node.flag("visible")? != Some(false);
            self.names.push(name.clone());
            if let Some(mode) = node.text("mode").filter(|&mode| is_shown && mode != "normal") {
                return Err(node.error("mode", format_args!("the blend mode {mode:?} cannot be drawn")));
            }
            if node.name == "group" {
                self.read_group(node, style, is_shown)?;
                continue;
            }
            self.widen_frame(node, style.offset)?;
            if is_shown {
                let content = self.content(node)?;
                self.layers.extend(content.map(|content| Layer { name, style, content }));
            } else if node.name == "layer" && self.is_infinite && self.only.is_none() {
                self.measure(&data::read(node, self.files, |_| Ok(()))?);
            }
        }
        Ok(())
    }

    fn widen_frame(&mut self, layer: &Node, offset: [f64; 2]) -> Result<()> {
        if layer.name == "layer" {
            for (margins, sign) in self.spread.margins.iter_mut().zip([-1.0, 1.0]) {
                *margins = [0, 1].map(|axis| margins[axis].max((sign * offset[axis]).ceil() as i64));
            }
        } else if layer.name == "imagelayer" && self.only.is_none() {
            // An image that cannot be read has no size here. It is an error only if its layer is drawn.
            let image = image_of(layer, self.files).ok().flatten();
            let size = image.map_or([0; 2], |image| [image.width(), image.height()]);
            for (axis, key) in ["repeatx", "repeaty"].into_iter().enumerate() {
                if layer.flag(key)? != Some(true) {
                    let end = offset[axis] + f64::from(size[axis]);
                    self.spread.images[axis].push(offset[axis].floor() as i64..end.ceil() as i64);
                }
            }
        }
        Ok(())
    }

    fn content(&mut self, node: &Node) -> Result<Option<Content>> {
        Ok(match node.name {
            "layer" => {
                let chunks = data::read(node, self.files, |chunk| self.check_ids(chunk))?;
                self.measure(&chunks);
                Some(Content::Tiles(chunks))
            }
            "objectgroup" => {
                let objects = self.objects.read(node, &mut self.catalog, self.files)?;
                (!objects.is_empty()).then_some(Content::Objects(objects))
            }
            _ => {
                let repeat = [node.flag("repeatx")?, node.flag("repeaty")?].map(|flag| flag == Some(true));
                image_of(node, self.files)?.map(|image| Content::Image { image, repeat })
            }
        })
    }

    fn check_ids(&self, chunk: &Chunk) -> Result<(), String> {
        chunk.tiles().try_for_each(|([column, row], gid)| {
            self.catalog.find(gid).map(drop).map_err(|cause| format!("at column {column}, row {row}, {cause}"))
        })
    }

    fn measure(&mut self, chunks: &[Chunk]) {
        if self.is_infinite {
            let sites = chunks.iter().flat_map(Chunk::tiles).map(|([x, y], _)| Rect::from_xywh(x, y, 1, 1));
            let hull = sites.chain(self.spread.tiles).reduce(Rect::hull);
            self.spread.tiles = hull.map(|hull| hull.snapped_outward(EDITOR_CHUNK));
        }
    }
}
