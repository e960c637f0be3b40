//! The tile objects of an object layer, and the templates that they start from. Shapes and text are the editor's
//! marks, and are left out.

use super::{
    catalog::{Catalog, Numbering, ShownBy, TileId},
    document,
    node::{IDS, Node},
};
use crate::{
    Result,
    import::map::MapObject,
    input::{Document, Locate},
};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// What a template can settle for an object.
#[derive(Clone, Copy)]
struct Template {
    tile: Option<TileId>,
    size: [f64; 2],
    rotation: f64,
    opacity: f64,
    visible: bool,
}

impl Template {
    const NONE: Self = Self { tile: None, size: [0.0; 2], rotation: 0.0, opacity: 1.0, visible: true };

    /// The same, but for what `object` says itself. `numbering` is that of its file.
    fn overridden_by(self, object: &Node, numbering: &Numbering) -> Result<Self> {
        let gid: i64 = object.whole("gid", i32::MIN.into()..=*IDS.end())?.unwrap_or(0);
        let tile = numbering.find(gid as u32).at(object.key("gid"))?.or(self.tile);
        if tile.is_none() {
            return Ok(self);
        }
        let size = object.reals(["width", "height"], 0.0)?;
        Ok(Self {
            tile,
            size: [0, 1].map(|axis| if size[axis] == 0.0 { self.size[axis] } else { size[axis] }),
            rotation: object.real("rotation")?.unwrap_or(self.rotation),
            opacity: object.real("opacity")?.unwrap_or(self.opacity),
            visible: object.flag("visible")?.unwrap_or(self.visible),
        })
    }
}

/// Reads objects, and each template once.
#[derive(Default)]
pub(super) struct ObjectReader {
    templates: FxHashMap<PathBuf, Template>,
}

impl ObjectReader {
    /// The visible tile objects of a layer, in drawing order.
    pub fn read<'a>(&mut self, layer: &'a Node<'a>, catalog: &mut Catalog<'a>) -> Result<Vec<MapObject>> {
        let mut objects = Vec::new();
        for (node, place) in layer.all("object").zip(0..) {
            if node.flag("visible")? == Some(false) {
                continue;
            }
            let template = match node.text("template") {
                Some(_) => node.follow("template", |path| self.template(path, node, catalog))?,
                None => Template::NONE,
            };
            let settled = template.overridden_by(node, &catalog.numbering)?;
            if let Template { tile: Some(tile), size, rotation, opacity, visible: true } = settled {
                objects.push(MapObject {
                    // Old maps have no ids.
                    id: node.whole("id", IDS)?.unwrap_or(place),
                    tile: catalog.number(tile, ShownBy::Object(node)),
                    position: node.reals(["x", "y"], 0.0)?,
                    size,
                    rotation,
                    opacity: opacity.clamp(0.0, 1.0),
                });
            }
        }
        if layer.choice("draworder", &[("topdown", true), ("index", false)])? != Some(false) {
            // Adding zero turns -0.0 into 0.0.
            objects.sort_by(|a, b| (a.position[1] + 0.0).total_cmp(&(b.position[1] + 0.0)));
        }
        objects.iter_mut().for_each(|object| object.position = catalog.context.projection.locate(object.position));
        Ok(objects)
    }

    fn template<'a>(&mut self, path: &Path, user: &'a Node<'a>, catalog: &mut Catalog<'a>) -> Result<Template> {
        if let Some(&template) = self.templates.get(path) {
            return Ok(template);
        }
        let document = Document::open(path, catalog.context.files)?;
        let root = document::root(&document, "template")?;
        let object = root.child("object").ok_or_else(|| root.missing("object"))?;
        object.ensure(object.text("template").is_none(), "template", "a template cannot name another")?;
        let template = Template::NONE.overridden_by(object, &catalog.add_template(&root, user)?)?;
        self.templates.insert(path.to_owned(), template);
        Ok(template)
    }
}
