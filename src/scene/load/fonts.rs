//! Builds the scene's fonts from the texts that use them, so that a character that a font lacks is found on loading.

use super::sheets::Sheets;
use crate::{
    geometry::round,
    import::font::{GlyphPicture, Typeface},
    input::{Cause, Files, cause, limits},
    raster::Cell,
    scene::{
        Track,
        sprites::{Font, Glyph, Part, parts},
    },
};

/// The characters that a number is written with.
const NUMERALS: &str = "-0123456789";

/// This many whole numbers in a row hold ten of one sign, and so end in every digit.
const EVERY_DIGIT: usize = 20;

pub(super) struct Fonts<'a> {
    /// By sheet.
    fonts: Vec<Font>,
    sheets: &'a Sheets,
    files: &'a Files,
}

/// A text as it is shown: within the limit, and with one kind of line break.
pub(super) fn tidy_text(text: &str) -> Result<Box<str>, Cause> {
    let count = text.chars().count();
    Cause::unless(count <= limits::TEXT, format_args!("{count} characters are over the limit of {}", limits::TEXT))?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() })
}

impl<'a> Fonts<'a> {
    pub fn new(sheets: &'a Sheets, files: &'a Files) -> Self {
        Self { fonts: sheets.all.iter().map(|_| Font::default()).collect(), sheets, files }
    }

    /// Gives a font the glyphs of `text`. If the text has a number, its braces need none.
    pub fn admit_text(&mut self, font: u32, text: &str, has_number: bool) -> Result<(), Cause> {
        if !has_number {
            return self.admit(font, text);
        }
        parts(text).try_for_each(|part| match part {
            Part::Literal(literal) => self.admit(font, literal),
            Part::Number { width: 0 | 1 } => Ok(()),
            Part::Number { .. } => self.admit(font, "0"),
        })
    }

    pub fn admit_number(&mut self, font: u32, number: f64) -> Result<(), Cause> {
        self.admit(font, itoa::Buffer::new().format(round(number)))
    }

    /// The same for every number that a track gives or passes on its way.
    pub fn admit_numbers(&mut self, font: u32, track: &Track<f64>) -> Result<(), Cause> {
        track.values().try_for_each(|&number| self.admit_number(font, number))?;
        let Track::Keyed(_) = track else { return Ok(()) };
        let [least, greatest] = track.range().map(round);
        (least..greatest).take(EVERY_DIGIT).try_for_each(|number| self.admit_number(font, number as f64))
    }

    fn admit(&mut self, number: u32, text: &str) -> Result<(), Cause> {
        let Some(typeface) = &self.sheets.all[number as usize].typeface else { return Ok(()) };
        let font = &mut self.fonts[number as usize];
        let mut previous = None;
        for character in text.chars().filter(|&character| character != '\n') {
            if font.glyph(character).is_none() {
                let found = typeface.glyph(character, self.files)?.ok_or_else(|| lacks(number, character))?;
                font.add_glyph(character, glyph(found));
            }
            if let Some(previous) = previous.replace(character) {
                kern(font, &**typeface, [previous, character]);
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Vec<Font> {
        for (font, sheet) in self.fonts.iter_mut().zip(&self.sheets.all) {
            let Some(typeface) = &sheet.typeface else { continue };
            font.line_height = typeface.line_height();
            // A number may come to stand beside anything.
            let characters: Vec<char> = font.characters().collect();
            for numeral in NUMERALS.chars().filter(|numeral| characters.contains(numeral)) {
                let pairs = characters.iter().flat_map(|&other| [[numeral, other], [other, numeral]]);
                pairs.for_each(|pair| kern(font, &**typeface, pair));
            }
        }
        self.fonts
    }
}

fn kern(font: &mut Font, typeface: &dyn Typeface, pair: [char; 2]) {
    font.add_kerning(pair, typeface.kerning(pair));
}

fn glyph(GlyphPicture { pixels, offset, advance }: GlyphPicture) -> Glyph {
    Glyph { cell: pixels.map(|(image, rect)| Cell::region(image, rect)), offset, advance }
}

fn lacks(font: u32, character: char) -> Cause {
    let code = u32::from(character);
    match font {
        Sheets::BUILT_IN_FONT => {
            cause!("the built-in font has no {character:?} (U+{code:04X}); give the sprite a \"sheet\" with a \"font\"")
        }
        _ => cause!("the font has no {character:?} (U+{code:04X})"),
    }
}
