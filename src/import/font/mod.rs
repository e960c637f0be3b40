//! Fonts: BMFont, BDF, TrueType and OpenType, grids of cells, and the one that is built in.
//!
//! Each gives a [`Typeface`]. A scene asks it for just the characters that its texts use, so a font of fifty thousand
//! glyphs costs little more than one of fifty.

mod bdf;
mod bmfont;
mod built_in;
mod outline;

pub(crate) use built_in::BuiltIn;

use super::image::ColorKey;
use crate::{
    Result,
    geometry::{Rect, Size},
    input::{Cause, Files, Locate, TextFile, cause},
};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use std::{path::Path, sync::Arc};

/// A font that can give any of its glyphs. Every distance is in pixels, and within 16 bits.
pub(crate) trait Typeface: Send + Sync {
    /// From the top of one line to the top of the next.
    fn line_height(&self) -> i32;

    /// `None` if it lacks the character.
    fn glyph(&self, character: char, files: &Files) -> Result<Option<GlyphPicture>, Cause>;

    /// How much further the pen moves between two characters.
    fn kerning(&self, _pair: [char; 2]) -> i32 {
        0
    }

    /// What looks wrong with it, but need not be.
    fn doubt(&self) -> Option<&str> {
        None
    }
}

#[derive(Clone)]
pub(crate) struct GlyphPicture {
    /// A space has none.
    pub pixels: Option<(Arc<RgbaImage>, Rect)>,
    /// From the pen, which is at the top of the line, to the picture's top-left.
    pub offset: [i32; 2],
    /// How far it moves the pen.
    pub advance: i32,
}

/// A white picture with this alpha at each pixel, so that a tint gives it any colour; or none, if it has no size.
fn white(size: Size, files: &Files, alpha: impl Fn(u32, u32) -> u8) -> Result<Option<(Arc<RgbaImage>, Rect)>, Cause> {
    if size.area() == 0 {
        return Ok(None);
    }
    files.reserve_pixels(size)?;
    let image = RgbaImage::from_fn(size.width, size.height, |x, y| [255, 255, 255, alpha(x, y)].into());
    Ok(Some((Arc::new(image), size.rect())))
}

/// What a scene says about a font file.
#[derive(Clone, Copy)]
pub(crate) struct FontOptions {
    /// Pixels to the em, for outlines.
    pub size: Option<f64>,
    pub antialias: Option<bool>,
    /// For the pages of a BMFont.
    pub color_key: Option<ColorKey>,
}

/// Whether a file is TrueType or OpenType.
pub(crate) fn has_outlines(bytes: &[u8]) -> bool {
    matches!(bytes.first_chunk(), Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf"))
}

/// Reads a font of any format, which is told by its content.
pub(crate) fn read(path: &Path, options: FontOptions, files: &Files) -> Result<Box<dyn Typeface>> {
    let bytes = files.bytes(path)?;
    if has_outlines(&bytes) {
        return Ok(Box::new(outline::Outlines::new(bytes, options).at(path)?));
    }
    // Only names and comments can hold more than ASCII, and older tools write those in any encoding.
    let file = TextFile { path: path.to_owned(), text: encoding_rs::UTF_8.decode(&bytes).0.into_owned() };
    let starts_with = |start: &str| file.text.trim_start().starts_with(start);
    let font: Box<dyn Typeface> = if bytes.starts_with(b"BMF") {
        Box::new(bmfont::binary(&bytes).at(path)?.load(path, options.color_key, files)?)
    } else if starts_with("<") {
        Box::new(bmfont::xml(&file)?.load(path, options.color_key, files)?)
    } else if starts_with("info") || starts_with("common") {
        Box::new(bmfont::text(&file)?.load(path, options.color_key, files)?)
    } else if starts_with("STARTFONT") || starts_with("COMMENT") {
        Box::new(bdf::Bdf::read(&file)?)
    } else if starts_with("wOF") {
        return Err(cause!("is a WOFF font; give the TrueType or OpenType file that it was made from")).at(path);
    } else {
        return Err(cause!("is not a BMFont, BDF, TrueType or OpenType font")).at(path);
    };
    let advice = "is a bitmap font, which takes no \"size\" or \"antialias\"; give the sprite a \"scale\"";
    Cause::unless(options.size.is_none() && options.antialias.is_none(), advice).at(path)?;
    Ok(font)
}

/// A grid with a character in each cell.
pub(crate) struct GridFont {
    image: Arc<RgbaImage>,
    cell: Size,
    rects: FxHashMap<char, Rect>,
}

impl GridFont {
    /// A character that comes twice, as padding does, has its first cell.
    pub fn new(image: Arc<RgbaImage>, cell: Size, cells: &[Rect], characters: &str) -> Result<Self, Cause> {
        let count = characters.chars().count();
        Cause::unless(
            count <= cells.len(),
            format_args!("{count} characters are more than its {} cells", cells.len()),
        )?;
        let mut rects = FxHashMap::default();
        for (character, &rect) in characters.chars().zip(cells) {
            rects.entry(character).or_insert(rect);
        }
        Ok(Self { image, cell, rects })
    }
}

impl Typeface for GridFont {
    fn line_height(&self) -> i32 {
        self.cell.height as i32
    }

    fn glyph(&self, character: char, _: &Files) -> Result<Option<GlyphPicture>, Cause> {
        let pixels = self.rects.get(&character).map(|&rect| (self.image.clone(), rect));
        let is_there = pixels.is_some() || character == ' ';
        Ok(is_there.then_some(GlyphPicture { pixels, offset: [0; 2], advance: self.cell.width as i32 }))
    }
}
