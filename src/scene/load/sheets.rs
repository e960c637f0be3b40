//! Gathers a scene's sheets, from the scene itself and from files that it shares, and finds them by name.

use super::{Materials, sheet::load_sheet};
use crate::{
    Result,
    import::font::{BuiltIn, Typeface},
    input::{At, Cause, Named, OneOrMany, cause, try_map, unknown},
    scene::{
        format::{SheetSpec, SheetsSpec},
        sprites::Sheet,
    },
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What a sheet holds: cells, a font, or both.
pub(crate) struct SheetArt {
    pub cells: Option<Arc<Sheet>>,
    pub typeface: Option<Box<dyn Typeface>>,
}

pub(super) struct Sheets {
    /// The built-in font, and then in the order of the file.
    pub all: Vec<SheetArt>,
    numbers: FxHashMap<String, u32>,
}

impl Sheets {
    pub const BUILT_IN_FONT: u32 = 0;

    /// With only the built-in font.
    pub fn new() -> Self {
        Self { all: vec![SheetArt { cells: None, typeface: Some(Box::new(BuiltIn)) }], numbers: FxHashMap::default() }
    }

    pub fn load(spec: Option<&OneOrMany<SheetsSpec>>, materials: Materials, at: At) -> Result<Self> {
        let mut sheets = Self::new();
        match spec {
            None => {}
            Some(OneOrMany::One(spec)) => sheets.add(spec, materials, at)?,
            Some(OneOrMany::Many(specs)) => {
                specs.iter().enumerate().try_for_each(|(index, spec)| sheets.add(spec, materials, at.index(index)))?;
            }
        }
        Ok(sheets)
    }

    fn add(&mut self, spec: &SheetsSpec, materials: Materials, at: At) -> Result<()> {
        match spec {
            SheetsSpec::Inline(specs) => self.add_named(specs, materials, at),
            SheetsSpec::Path(path) => at.follow(path, |path| {
                let file = materials.files.json(path)?;
                self.add_named(&file.parse()?, materials, file.top())
            }),
        }
    }

    fn add_named(&mut self, specs: &Named<SheetSpec>, materials: Materials, at: At) -> Result<()> {
        for (number, (name, _)) in (self.all.len() as u32..).zip(&specs.0) {
            let is_new = self.numbers.insert(name.clone(), number).is_none();
            at.key(name).ensure(is_new, format_args!("there is already a sheet called {name:?}"))?;
        }
        self.all.extend(try_map(&specs.0, |_, (name, spec)| load_sheet(spec, materials, at.key(name)))?);
        Ok(())
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.all.iter().filter_map(|sheet| Some(sheet.typeface.as_ref()?.doubt()?.to_owned()))
    }

    /// In the order of the file.
    pub fn into_named(self) -> Vec<(String, SheetArt)> {
        let mut names: Vec<_> = self.numbers.into_iter().collect();
        names.sort_by_key(|&(_, number)| number);
        let named = self.all.into_iter().skip(Self::BUILT_IN_FONT as usize + 1);
        names.into_iter().map(|(name, _)| name).zip(named).collect()
    }

    pub fn number(&self, name: &str) -> Result<u32, Cause> {
        self.numbers.get(name).copied().ok_or_else(|| unknown("sheet", name, self.numbers.keys()))
    }

    /// The cells of a sheet, to tile scenery with.
    pub fn cells(&self, name: &str) -> Result<&Arc<Sheet>, Cause> {
        let cells = self.all[self.number(name)? as usize].cells.as_ref();
        cells.ok_or_else(|| cause!("{name:?} is a font, which has no cells"))
    }
}
