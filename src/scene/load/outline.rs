//! A scene file's sheets and layers under the names that it gives them, which a loaded scene no longer has.

use super::{
    DEFAULT_FPS, Materials,
    sheets::{SheetArt, Sheets},
};
use crate::{
    Result,
    geometry::Size,
    input::{Files, JsonFile, OneOrMany},
    scene::format::{LayerSpec, SceneSpec, SheetsSpec},
};

pub(crate) struct Outline {
    /// In the order of the file.
    pub sheets: Vec<(String, SheetArt)>,
    /// Bottom first: the name of each, if it has one, and what it shows.
    pub layers: Vec<(Option<String>, String)>,
}

impl Outline {
    pub fn of_scene(file: &JsonFile, files: &Files) -> Result<Self> {
        let spec: SceneSpec = file.parse()?;
        let sheets = Sheets::load(spec.sheets.as_ref(), materials(files), file.top().key("sheets"))?;
        let backdrop = match &spec.backdrop {
            None => &[],
            Some(OneOrMany::One(layer)) => std::slice::from_ref(layer),
            Some(OneOrMany::Many(layers)) => &layers[..],
        };
        let backdrop = backdrop.iter().map(|layer| (layer.name.clone(), format!("backdrop of {}", shown_by(layer))));
        let above = spec.layers.iter().flatten().map(|layer| (layer.name.clone(), shown_by(layer)));
        Ok(Self { sheets: sheets.into_named(), layers: backdrop.chain(above).collect() })
    }

    /// For a file of sheets that scenes share.
    pub fn of_sheets(file: &JsonFile, files: &Files) -> Result<Self> {
        let spec = OneOrMany::One(SheetsSpec::Inline(file.parse()?));
        Ok(Self { sheets: Sheets::load(Some(&spec), materials(files), file.top())?.into_named(), layers: Vec::new() })
    }
}

/// Nothing is played, so only the files matter.
fn materials(files: &Files) -> Materials<'_> {
    Materials { files, view: Size::new(1, 1), fps: DEFAULT_FPS, frames: 1 }
}

fn shown_by(layer: &LayerSpec) -> String {
    match (&layer.sheet, &layer.map) {
        (Some(sheet), _) => format!("sheet {sheet}"),
        (None, Some(map)) => format!("map {map}"),
        (None, None) => "sprites".into(),
    }
}
