//! A picture of everything that a file holds, each thing over its number.

use super::{Contents, contents::SheetContents};
use crate::{
    InputError, Result,
    codec::golden_png,
    geometry::{Point, Rect, Size},
    import::font::{BuiltIn, Typeface},
    input::{Files, Locate, check_size},
    output::{self, Claims, OutputFile},
    raster::{Cell, Placement, Rgb, Surface, Transform},
    render::{Enlarger, Scale},
    system::memory,
};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use std::{num::NonZeroU32, path::Path};

/// A larger picture is shrunk by a whole factor until its sides are at most this long.
const LONGEST_SIDE: u32 = 256;
/// Around everything, in pixels.
const GAP: i32 = 4;
/// The sheet is at least this wide, and otherwise about square.
const LEAST_WIDTH: i32 = 320;
/// The most characters in a label or a heading.
const LONGEST_TEXT: usize = 40;
const PAPER: Rgb = [32, 34, 40];
/// The squares that show through what is transparent. Both black and white art stand out from them.
const CHECKS: [Rgb; 2] = [[104, 104, 112], [120, 120, 128]];
const CHECK_SIDE: i32 = 4;

#[derive(Debug)]
pub(super) struct Thumbnail {
    label: String,
    picture: Cell,
}

impl Thumbnail {
    pub fn new(label: impl ToString, size: Size, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let step = size.width.max(size.height).div_ceil(LONGEST_SIDE).max(1);
        let [width, height] = [size.width, size.height].map(|side| side.div_ceil(step));
        let picture = RgbaImage::from_fn(width, height, |x, y| pixel(x * step, y * step).into());
        Self { label: label.to_string(), picture: Cell::new(picture) }
    }

    pub fn of_cell(label: impl ToString, cell: &Cell) -> Self {
        Self::new(label, cell.size(), |x, y| cell.row(y)[x as usize])
    }
}

impl Contents {
    /// Writes the contact sheet as a PNG, enlarged by `factor`. It fails unless the contents were read
    /// [with pictures](super::Inspect::pictures), and if `path` holds somebody's work.
    pub fn save_contact_sheet(&self, path: &Path, factor: NonZeroU32) -> Result<()> {
        Claims::new(&self.inputs).claim_picture(path)?;
        let source = &*self.inputs[0];
        let sections: Vec<_> =
            [&self.own].into_iter().chain(&self.sheets).filter(|s| !s.thumbnails.is_empty()).collect();
        if sections.is_empty() {
            return Err(InputError::whole(source, "holds no pictures for a contact sheet"));
        }
        let lettering = Lettering::new();
        let layout = ContactLayout::of(&sections, &lettering);
        check_size(layout.size).context("its contact sheet would be too large").at(source)?;
        let scale = Scale::new(factor, layout.size)?;
        let mut signed = Vec::new();
        memory::catch(|| {
            let sheet = layout.draw(&lettering);
            output::sign(&golden_png(Enlarger::new(scale).enlarge(&sheet, &[layout.size.rect()]).0), &mut signed);
            Ok(())
        })?;
        OutputFile::create(path)?.finish_with(&signed)
    }
}

/// Where everything goes. Thumbnails run in rows, under their sheet's name.
struct ContactLayout<'a> {
    size: Size,
    pictures: Vec<(Rect, &'a Cell)>,
    texts: Vec<([i32; 2], &'a str)>,
}

impl<'a> ContactLayout<'a> {
    fn of(sections: &[&'a SheetContents], lettering: &Lettering) -> Self {
        let line = BuiltIn.line_height();
        let slots: Vec<Vec<Rect>> = sections.iter().map(|section| slots(&section.thumbnails, lettering)).collect();
        let area: u64 = slots.iter().flatten().map(|slot| slot.area()).sum();
        let width = (area.isqrt() as i32).max(LEAST_WIDTH);

        let mut pictures = Vec::new();
        let mut texts = Vec::new();
        let mut bottom = GAP;
        for (section, slots) in sections.iter().zip(slots) {
            if let Some(name) = &section.name {
                texts.push(([GAP, bottom], &**name));
                bottom += line + GAP;
            }
            let mut left = GAP;
            let mut top = bottom;
            for (Thumbnail { label, picture }, slot) in section.thumbnails.iter().zip(slots) {
                if left + slot.width() > width {
                    left = GAP;
                    top = bottom;
                }
                let size = picture.size().rect();
                pictures.push((Rect::from_xywh(left, top, size.width(), size.height()), picture));
                texts.push(([left, top + size.height() + 1], &**label));
                left += slot.width();
                bottom = bottom.max(top + slot.height());
            }
            bottom += GAP;
        }
        Self { size: Size::new(width as u32, bottom as u32), pictures, texts }
    }

    fn draw(&self, lettering: &Lettering) -> Surface {
        let mut sheet = Surface::new(self.size);
        sheet.fill(self.size.rect(), PAPER);
        for &(place, picture) in &self.pictures {
            for top in (0..place.height()).step_by(CHECK_SIDE as usize) {
                for left in (0..place.width()).step_by(CHECK_SIDE as usize) {
                    let square = Rect::from_xywh(place.left + left, place.top + top, CHECK_SIDE, CHECK_SIDE);
                    let color = CHECKS[((left + top) / CHECK_SIDE % 2) as usize];
                    square.intersection(place).into_iter().for_each(|square| sheet.fill(square, color));
                }
            }
            draw_cell(&mut sheet, picture, [place.left, place.top]);
        }
        self.texts.iter().for_each(|&(place, text)| lettering.draw(&mut sheet, text, place));
        sheet
    }
}

/// The room that each thumbnail takes. All leave as much for a label as the longest needs, so that a grid lines up.
fn slots(thumbnails: &[Thumbnail], lettering: &Lettering) -> Vec<Rect> {
    let label_width = thumbnails.iter().map(|thumbnail| lettering.width(&thumbnail.label)).max().unwrap_or(0);
    let slot = |thumbnail: &Thumbnail| {
        let picture = thumbnail.picture.size().rect();
        Rect::from_xywh(0, 0, picture.width().max(label_width) + GAP, picture.height() + BuiltIn.line_height() + GAP)
    };
    thumbnails.iter().map(slot).collect()
}

fn draw_cell(sheet: &mut Surface, cell: &Cell, [x, y]: [i32; 2]) {
    let view = sheet.size().rect();
    if let Some(placed) = Placement::new(cell, Point::new(x.into(), y.into()), &Transform::IDENTITY, view) {
        sheet.draw(&placed, placed.bounds());
    }
}

/// The built-in font's ASCII: each character's picture, and how far it moves the pen.
struct Lettering(FxHashMap<char, (Option<Cell>, i32)>);

impl Lettering {
    fn new() -> Self {
        let files = Files::default();
        let letter = |character| {
            let glyph = BuiltIn.glyph(character, &files).ok()??;
            Some((character, (glyph.pixels.map(|(image, rect)| Cell::region(image, rect)), glyph.advance)))
        };
        Self((' '..='~').filter_map(letter).collect())
    }

    fn letters(&self, text: &str) -> impl Iterator<Item = &(Option<Cell>, i32)> {
        text.chars().take(LONGEST_TEXT).filter_map(|character| self.0.get(&character).or(self.0.get(&'?')))
    }

    fn width(&self, text: &str) -> i32 {
        self.letters(text).map(|&(_, advance)| advance).sum()
    }

    fn draw(&self, sheet: &mut Surface, text: &str, [mut x, y]: [i32; 2]) {
        for (picture, advance) in self.letters(text) {
            picture.iter().for_each(|picture| draw_cell(sheet, picture, [x, y]));
            x += advance;
        }
    }
}
