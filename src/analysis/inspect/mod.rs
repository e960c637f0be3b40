//! What a scene, sheet, atlas, font or map holds, under the numbers and names that a scene would use for it.
//!
//! Each file is read by the loader that a scene would use, so what is listed is what a scene gets.

mod contact_sheet;
mod contents;
mod map;

pub use contents::Contents;

use crate::{
    Error, InputError, Result,
    geometry::Size,
    import::{
        self,
        font::{self, FontOptions, Typeface},
        grid,
    },
    input::{Cause, Document, Files, Locate, check_size},
    raster::Cell,
    scene::{Animation, Clock, Kind, Outline, Scene, Sheet, SheetArt, sheet_of_atlas},
    system::memory,
};
use contact_sheet::Thumbnail;
use contents::{AnimationEntry, CellEntry, LayerEntry, Playing, SheetContents};
use std::path::{Path, PathBuf};

/// The pixels to the em at which a TrueType or OpenType font is shown.
const FONT_SIZE: f64 = 16.0;
const FONT_EXTENSIONS: [&str; 7] = ["bdf", "fnt", "otf", "ttc", "ttf", "woff", "woff2"];

/// How to read a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspect {
    /// Cuts a picture into cells of this size, as a sheet's `cell` does.
    pub cell: Option<Size>,
    /// As a sheet's.
    pub margin: u32,
    /// As a sheet's.
    pub spacing: u32,
    /// Whether to gather pictures for a [contact sheet](Contents::save_contact_sheet).
    pub pictures: bool,
}

impl Inspect {
    /// Lists what the file holds.
    pub fn read(&self, path: &Path) -> Result<Contents> {
        let files = Files::default();
        let mut contents = memory::catch(|| import::refusing_by_name(path, || self.read_any(path, &files)))?;
        contents.inputs.insert(0, PathBuf::from(path));
        contents.inputs.extend(files.into_paths());
        Ok(contents)
    }

    fn read_any(&self, path: &Path, files: &Files) -> Result<Contents> {
        let bytes = files.bytes(path)?;
        let aseprite_layers = import::aseprite_layers(&bytes).at(path)?;
        let is_picture = image::guess_format(&bytes).is_ok_and(|format| format.reading_enabled());
        match (self.cell, aseprite_layers) {
            (Some(cell), layers) if is_picture || layers.is_some() => return self.grid(path, Some(cell), files),
            (Some(_), _) => return Err(Error::Usage("only a picture can be cut into cells".into())),
            (None, Some(layers)) => {
                let layers =
                    layers.into_iter().map(|(name, shows)| LayerEntry { name: Some(name), shows: shows.into() });
                return Ok(Contents { layers: layers.collect(), ..self.atlas(path, files)? });
            }
            // A still picture is no atlas.
            (None, None) if is_picture => return self.atlas(path, files).or_else(|_| self.grid(path, None, files)),
            (None, None) => {}
        }
        let extension = path.extension().unwrap_or_default();
        if FONT_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            return self.font(path, files);
        }
        let file = match import::open_document(path, files) {
            Ok(Document::Json(file)) if file.strict().trim_start().starts_with('{') => file,
            Ok(Document::Xml(file)) if !file.text.contains("<font") => {
                return map::contents(path, self.pictures, files);
            }
            _ => {
                let unknown = |_| InputError::whole(path, "is not a scene, picture, atlas, font or map");
                return self.font(path, files).map_err(unknown);
            }
        };
        match Kind::of(&file) {
            Kind::Map => map::contents(path, self.pictures, files),
            Kind::ATLAS => self.atlas(path, files),
            Kind::SHEETS => Ok(self.outlined("sheets", Outline::of_sheets(&file, files)?)),
            _ => {
                let scene = Scene::load(path)?;
                Ok(Contents {
                    size: Some(scene.size()),
                    frames: Some(scene.frames()),
                    fps: Some(scene.fps()),
                    sprites: scene.sprite_ids().map(str::to_owned).collect(),
                    inputs: scene.inputs,
                    ..self.outlined("scene", Outline::of_scene(&file, files)?)
                })
            }
        }
    }

    fn outlined(&self, kind: &'static str, Outline { sheets, layers }: Outline) -> Contents {
        let sheet = |(name, SheetArt { cells, typeface }): (String, SheetArt)| {
            let of_cells = cells.as_deref().map(|sheet| self.sheet(sheet));
            let of_font = typeface.map(|typeface| self.typeface(&*typeface)).unwrap_or_default();
            let line_height = of_font.line_height;
            let characters = of_font.characters.clone();
            SheetContents { name: Some(name), line_height, characters, ..of_cells.unwrap_or(of_font) }
        };
        let layers = layers.into_iter().map(|(name, shows)| LayerEntry { name, shows }).collect();
        Contents { kind, sheets: sheets.into_iter().map(sheet).collect(), layers, ..Contents::default() }
    }

    fn grid(&self, path: &Path, cell: Option<Size>, files: &Files) -> Result<Contents> {
        let image = import::image::read(path, None, files)?;
        let size = Size::new(image.width(), image.height());
        let cell = cell.unwrap_or(size);
        check_size(cell).context("cannot be cut up").at(path)?;
        let rects = grid::cut(&image, cell, self.margin, self.spacing, files).at(path)?;
        let sheet = Sheet::new(rects.map(|rect| Cell::region(image.clone(), rect)).collect());
        if sheet.cells.is_empty() {
            return Err(InputError::whole(path, format_args!("no {cell} cell fits in the {size} image")));
        }
        Ok(Contents { kind: "sheet", size: Some(size), own: self.sheet(&sheet), ..Contents::default() })
    }

    fn atlas(&self, path: &Path, files: &Files) -> Result<Contents> {
        // An atlas is timed in milliseconds, so the frame rate plays no part.
        let sheet = sheet_of_atlas(import::read_atlas(path, None, None, files)?, 1.0);
        Ok(Contents { kind: "atlas", own: self.sheet(&sheet), ..Contents::default() })
    }

    fn font(&self, path: &Path, files: &Files) -> Result<Contents> {
        let size = font::has_outlines(&files.bytes(path)?).then_some(FONT_SIZE);
        let typeface = font::read(path, FontOptions { size, antialias: None, color_key: None }, files)?;
        Ok(Contents { kind: "font", own: self.typeface(&*typeface), ..Contents::default() })
    }

    fn sheet(&self, sheet: &Sheet) -> SheetContents {
        let entry = |(number, cell): (u32, &Cell)| CellEntry {
            number,
            name: None,
            size: cell.size(),
            pivot: sheet.pivot(number),
        };
        let mut cells: Vec<CellEntry> = (0..).zip(&sheet.cells).map(entry).collect();
        for (name, &number) in &sheet.cell_names {
            cells[number as usize].name = Some(name.clone());
        }

        let animation = |(name, animation): (&str, Result<&Animation, &Cause>)| {
            let playing = match animation {
                Err(cause) => Playing::Refused { error: cause.to_string() },
                Ok(animation) => Playing::Steps {
                    cells: animation.cells().collect(),
                    holds: animation.holds().collect(),
                    unit: if matches!(animation.clock(), Clock::Frames) { "frames" } else { "ms" },
                    loops: animation.loops(),
                },
            };
            AnimationEntry { name: name.to_owned(), playing }
        };
        let mut animations: Vec<AnimationEntry> = sheet.named_animations().map(animation).collect();
        animations.sort_by(|a, b| a.name.cmp(&b.name));

        let pictured = (0..).zip(&sheet.cells).filter(|_| self.pictures);
        let thumbnails = pictured.map(|(number, cell): (u32, _)| Thumbnail::of_cell(number, cell)).collect();
        SheetContents { cells, animations, thumbnails, ..SheetContents::default() }
    }

    /// A font gives no list of its characters, so each is asked for. One that no text could show is left out.
    fn typeface(&self, typeface: &dyn Typeface) -> SheetContents {
        let files = Files::default();
        let mut characters = String::new();
        let mut thumbnails = Vec::new();
        for character in char::MIN..=char::MAX {
            let Ok(Some(glyph)) = typeface.glyph(character, &files) else { continue };
            characters.push(character);
            if let Some((image, rect)) = glyph.pixels.filter(|_| self.pictures) {
                let code = format!("{:04X}", u32::from(character));
                thumbnails.push(Thumbnail::of_cell(code, &Cell::region(image, rect)));
            }
        }
        let line_height = Some(typeface.line_height());
        SheetContents { line_height, characters: Some(characters), thumbnails, ..SheetContents::default() }
    }
}
