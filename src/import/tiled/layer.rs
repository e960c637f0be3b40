//! Flattens a map's layers and groups into the layers that are to be drawn.

use super::{
    MapContext,
    bounds::MapBounds,
    catalog::Catalog,
    data,
    image::{self, image_in},
    node::Node,
    object::ObjectReader,
};
use crate::{
    Result,
    import::map::{Appearance, LayerPart, MapLayer},
    input::limits,
    raster::Blend,
};

/// The layers of a map as they are gathered.
pub(super) struct LayerReader<'a> {
    pub catalog: Catalog<'a>,
    pub layers: Vec<MapLayer>,
    pub names: Vec<String>,
    pub bounds: MapBounds,
    objects: ObjectReader,
}

impl<'a> LayerReader<'a> {
    pub fn read(map: &'a Node<'a>, catalog: Catalog<'a>) -> Result<Self> {
        let shows_all = catalog.context.request.only.is_none();
        let mut reader = Self {
            catalog,
            layers: Vec::new(),
            names: Vec::new(),
            bounds: MapBounds::default(),
            objects: ObjectReader::default(),
        };
        reader.read_group(map, Appearance::PLAIN, shows_all)?;
        Ok(reader)
    }

    fn read_group(&mut self, group: &'a Node<'a>, around: Appearance, is_group_shown: bool) -> Result<()> {
        let is_layer = |node: &&Node| matches!(node.name, "group" | "layer" | "objectgroup" | "imagelayer");
        for node in group.children.iter().filter(is_layer) {
            let too_many = format_args!("the map is over the limit of {} layers", limits::LAYERS);
            node.ensure(self.names.len() < limits::LAYERS, "", too_many)?;
            let name = node.text("name").unwrap_or_default().to_owned();
            let mut appearance = appearance(node, around)?;
            let request = self.catalog.context.request;
            let is_named = request.only.is_some_and(|only| only.contains(&name));
            let is_chosen = is_named || is_group_shown && node.flag("visible")? != Some(false);
            // A layer of no opacity shows nothing, but edits may still be meant for it.
            let is_shown = is_chosen && (appearance.opacity > 0.0 || request.has_edits);
            self.names.push(name.clone());
            // Tiled takes the mode from the layer that it draws, and ignores a group's.
            if is_shown && node.name != "group" {
                appearance.blend = node.choice("mode", &Blend::NAMED)?.unwrap_or_default();
            }
            let part = match node.name {
                "group" => self.read_group(node, appearance, is_shown).map(|()| None)?,
                "layer" => self.tile_layer(node, appearance.offset, is_shown)?,
                "imagelayer" => self.image_layer(node, appearance.offset, is_shown)?,
                _ if is_shown => self.object_layer(node)?,
                _ => None,
            };
            self.layers.extend(part.map(|part| MapLayer { name, appearance, parts: vec![part] }));
        }
        Ok(())
    }

    fn tile_layer(&mut self, layer: &'a Node<'a>, offset: [f64; 2], is_shown: bool) -> Result<Option<LayerPart>> {
        let MapContext { projection, request, files, .. } = self.catalog.context;
        let is_measured = request.is_whole && projection.is_infinite;
        self.bounds.add_tile_layer(offset);
        if !is_shown && !is_measured {
            return Ok(None);
        }
        let mut chunks = Vec::new();
        for (mut chunk, holder) in data::read(layer, files)? {
            if is_shown {
                self.catalog.renumber(&mut chunk, holder)?;
            }
            chunks.push(chunk);
        }
        if is_measured {
            self.bounds.add_chunks(&chunks);
        }
        Ok(is_shown.then(|| LayerPart::Tiles(projection.field(chunks))))
    }

    fn image_layer(&mut self, layer: &Node, offset: [f64; 2], is_shown: bool) -> Result<Option<LayerPart>> {
        let context = self.catalog.context;
        let repeat = [layer.flag("repeatx")?, layer.flag("repeaty")?].map(|flag| flag == Some(true));
        let image = match image_in(layer) {
            Some(node) if is_shown => Some(image::read(node, context)?),
            // As in Tiled, a hidden image that cannot be read has no size.
            Some(node) if context.request.is_whole => image::read(node, context).ok(),
            _ => None,
        };
        let size = image.as_ref().map_or([0; 2], |image| image.rect.size().into());
        self.bounds.add_image_layer(offset, size, repeat);
        Ok(image.filter(|_| is_shown).map(|image| LayerPart::Image { image, repeat }))
    }

    fn object_layer(&mut self, layer: &'a Node<'a>) -> Result<Option<LayerPart>> {
        let objects = self.objects.read(layer, &mut self.catalog)?;
        Ok((!objects.is_empty()).then_some(LayerPart::Objects(objects)))
    }
}

/// How `layer` is drawn in a group that is drawn as `around` says.
fn appearance(layer: &Node, around: Appearance) -> Result<Appearance> {
    // Before Tiled 0.15, image layers kept their offset in `x` and `y`.
    let is_old_image = layer.name == "imagelayer" && layer.text("offsetx").or(layer.text("offsety")).is_none();
    let offset = layer.reals(if is_old_image { ["x", "y"] } else { ["offsetx", "offsety"] }, 0.0)?;
    let parallax = layer.reals(["parallaxx", "parallaxy"], 1.0)?;
    let tint = layer.color("tintcolor")?.unwrap_or([255; 4]).map(|channel| f64::from(channel) / 255.0);
    let appearance = Appearance {
        offset: [0, 1].map(|axis| around.offset[axis] + offset[axis]),
        parallax: [0, 1].map(|axis| around.parallax[axis] * parallax[axis]),
        tint: [0, 1, 2].map(|channel| around.tint[channel] * tint[channel]),
        opacity: around.opacity * tint[3] * layer.real("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0),
        blend: Blend::Normal,
    };
    let too_fast = format_args!("the parallax is over the limit of {}", limits::PARALLAX);
    layer.ensure(appearance.parallax.iter().all(|factor| factor.abs() <= limits::PARALLAX as f64), "", too_fast)?;
    Ok(appearance)
}
