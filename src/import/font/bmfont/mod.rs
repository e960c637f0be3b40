//! AngelCode's BMFont: pages of glyphs, described in text, XML or binary.
//!
//! Many tools write it, each with attributes of its own and often with wrong counts, so only what places a glyph is
//! read. Ids are taken as Unicode.

mod binary;
mod tags;

pub(super) use binary::binary;
pub(super) use tags::{text, xml};

use super::{GlyphPicture, Typeface, white};
use crate::{
    Result,
    geometry::{Rect, Size},
    import::image::{self as images, ColorKey},
    input::{Cause, Files, Locate, beside, cause},
};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use std::{collections::BTreeMap, path::Path, sync::Arc};

/// What any of the three forms says.
#[derive(Default)]
pub(super) struct Description {
    line_height: Option<i32>,
    /// The width and height that its pages are said to have.
    page_size: [i32; 2],
    /// Whether each channel of a page holds glyphs of its own.
    is_packed: bool,
    /// The file of each page, by id.
    pages: BTreeMap<u32, String>,
    characters: FxHashMap<u32, Character>,
    kerning: FxHashMap<[u32; 2], i32>,
}

struct Character {
    rect: Rect,
    offset: [i32; 2],
    advance: i32,
    page: u32,
    /// Blue is 1, green 2, red 4 and alpha 8.
    channels: u8,
}

pub(super) struct BmFont {
    description: Description,
    pages: BTreeMap<u32, Page>,
    doubt: Option<String>,
}

struct Page {
    image: Arc<RgbaImage>,
    /// Whether it is white on black with no alpha, as an 8-bit export is.
    is_mask: bool,
}

impl Description {
    pub fn load(self, path: &Path, color_key: Option<ColorKey>, files: &Files) -> Result<BmFont> {
        Cause::unless(self.line_height.is_some(), "has no \"common\" block, so it is not a whole BMFont").at(path)?;
        let page = |(&id, name): (&u32, &String)| {
            let image = images::read(&beside(path, name), color_key, files)?;
            let is_grey = image.pixels().all(|pixel| pixel.0 == [pixel[0], pixel[0], pixel[0], 255]);
            Ok((id, Page { is_mask: is_grey && image.pixels().any(|pixel| pixel[0] == 0), image }))
        };
        let pages: BTreeMap<u32, Page> = self.pages.iter().map(page).collect::<Result<_>>()?;
        let stated = Size::from(self.page_size.map(i32::unsigned_abs));
        let mut sizes = pages.values().map(|page| Size::from(<[u32; 2]>::from(page.image.dimensions())));
        let doubt = sizes.find(|&size| stated.area() > 0 && size != stated).map(|size| {
            format!("{}: a page is {size}, not {stated} as it says, so glyphs may be cut wrongly", path.display())
        });
        Ok(BmFont { description: self, pages, doubt })
    }
}

impl BmFont {
    fn pixels(&self, character: &Character, files: &Files) -> Result<Option<(Arc<RgbaImage>, Rect)>, Cause> {
        let &Character { rect, page, channels, .. } = character;
        if rect.is_empty() {
            return Ok(None);
        }
        let Page { image, is_mask } = self.pages.get(&page).ok_or_else(|| cause!("there is no page {page}"))?;
        let size = Size::new(image.width(), image.height());
        Cause::unless(size.rect().contains(rect), format_args!("it lies outside its page of {size} pixels"))?;
        let channel = match (self.description.is_packed, channels) {
            (true, 1) => 2,
            (true, 2) => 1,
            (true, 4) => 0,
            (true, 8) => 3,
            _ if *is_mask => 0,
            _ => return Ok(Some((image.clone(), rect))),
        };
        white(rect.size(), files, |x, y| image[(rect.left as u32 + x, rect.top as u32 + y)][channel])
    }
}

impl Typeface for BmFont {
    fn line_height(&self) -> i32 {
        self.description.line_height.unwrap_or_default()
    }

    fn glyph(&self, character: char, files: &Files) -> Result<Option<GlyphPicture>, Cause> {
        let Some(found) = self.description.characters.get(&character.into()) else { return Ok(None) };
        let pixels = self.pixels(found, files).context(format_args!("the font's {character:?}"))?;
        Ok(Some(GlyphPicture { pixels, offset: found.offset, advance: found.advance }))
    }

    fn kerning(&self, pair: [char; 2]) -> i32 {
        self.description.kerning.get(&pair.map(u32::from)).copied().unwrap_or(0)
    }

    fn doubt(&self) -> Option<&str> {
        self.doubt.as_deref()
    }
}
