//! The tile objects of an object layer, and the templates that they start from.

use super::{Catalog, TileUse, catalog::Numbering, document::Document, node::Node, tileset::IDS};
use crate::{Result, input::Files};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// An object that shows a tile. Shapes and text are the editor's marks, and are left out.
pub(crate) struct Object {
    /// Tiled's, or in maps from before it had them, its place in the layer.
    pub id: u32,
    pub tile: TileUse,
    /// In the map's pixels, which on an isometric map run along its columns and rows.
    pub position: [f64; 2],
    /// A side of zero stands for the tile's own.
    pub size: [f64; 2],
    /// Degrees clockwise about its position.
    pub rotation: f64,
    pub opacity: f64,
}

/// What a template can settle for an object.
#[derive(Clone, Copy)]
struct Traits {
    tile: Option<TileUse>,
    size: [f64; 2],
    rotation: f64,
    opacity: f64,
    visible: bool,
}

impl Traits {
    const DEFAULT: Self = Self { tile: None, size: [0.0; 2], rotation: 0.0, opacity: 1.0, visible: true };

    /// These, but for what `object` says itself. Its id is numbered as `numbering` says, or else as the map's are.
    fn overridden_by(self, object: &Node, catalog: &Catalog, numbering: Option<&Numbering>) -> Result<Self> {
        let find = |gid| numbering.map_or_else(|| catalog.find(gid), |numbering| catalog.find_by(numbering, gid));
        let gid = object.whole("gid", i32::MIN.into()..=*IDS.end())?.map(|gid: i64| gid as u32);
        let tile = gid.map(find).transpose().map_err(|cause| object.error("gid", cause))?.flatten().or(self.tile);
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
    templates: FxHashMap<PathBuf, Traits>,
}

impl ObjectReader {
    /// The visible tile objects of a layer, in drawing order.
    pub fn read(&mut self, layer: &Node, catalog: &mut Catalog, files: &Files) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for (node, place) in layer.all("object").zip(0..) {
            let template = match node.text("template") {
                Some(_) => node.follow("template", |path| self.template(path, catalog, files))?,
                None => Traits::DEFAULT,
            };
            if let Traits { tile: Some(tile), size, rotation, opacity, visible: true } =
                template.overridden_by(node, catalog, None)?
            {
                let (id, position) = (node.whole("id", IDS)?.unwrap_or(place), node.reals(["x", "y"], 0.0)?);
                objects.push(Object { id, tile, position, size, rotation, opacity });
            }
        }
        if layer.choice("draworder", &[("topdown", true), ("index", false)])? != Some(false) {
            // Adding zero turns -0.0 into 0.0.
            objects.sort_by(|a, b| (a.position[1] + 0.0).total_cmp(&(b.position[1] + 0.0)));
        }
        Ok(objects)
    }

    fn template(&mut self, path: &Path, catalog: &mut Catalog, files: &Files) -> Result<Traits> {
        if let Some(&traits) = self.templates.get(path) {
            return Ok(traits);
        }
        let document = Document::open(path, files)?;
        let root = document.root("template")?;
        let object = root.child("object").ok_or_else(|| root.missing("object"))?;
        object.ensure(object.text("template").is_none(), "template", "a template cannot name another")?;
        let numbering = catalog.add(&root, files)?;
        let traits = Traits::DEFAULT.overridden_by(object, catalog, Some(&numbering))?;
        self.templates.insert(path.to_owned(), traits);
        Ok(traits)
    }
}
