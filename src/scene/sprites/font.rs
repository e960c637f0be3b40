//! A font as a scene holds it: only the glyphs that its texts can show.

use super::TextStyle;
use crate::raster::Cell;
use rustc_hash::FxHashMap;

/// The most characters that a number puts in place of each byte of `{}`: a sign and 13 digits for the two.
const MOST_GROWTH: f64 = 7.0;

#[derive(Default)]
pub(crate) struct Font {
    pub line_height: i32,
    glyphs: FxHashMap<char, Glyph>,
    kerning: FxHashMap<[char; 2], i32>,
    /// No glyph paints or moves the pen further than the first, and no pair moves it further than the second.
    furthest: [i32; 2],
}

pub(crate) struct Glyph {
    /// A space has none.
    pub cell: Option<Cell>,
    /// From the pen, which is at the top of the line, to the cell's top-left.
    pub offset: [i32; 2],
    /// How far it moves the pen.
    pub advance: i32,
}

impl Font {
    pub fn add_glyph(&mut self, character: char, glyph: Glyph) {
        let size = glyph.cell.as_ref().map(|cell| cell.size().rect()).unwrap_or_default();
        let reach = glyph.offset[0].abs() + glyph.offset[1].abs() + size.width() + size.height();
        self.furthest[0] = self.furthest[0].max(reach).max(glyph.advance.abs());
        self.glyphs.insert(character, glyph);
    }

    pub fn add_kerning(&mut self, pair: [char; 2], amount: i32) {
        if amount != 0 {
            self.furthest[1] = self.furthest[1].max(amount.abs());
            self.kerning.insert(pair, amount);
        }
    }

    #[inline]
    pub fn glyph(&self, character: char) -> Option<&Glyph> {
        self.glyphs.get(&character)
    }

    /// How much further the pen moves between two characters.
    #[inline]
    pub fn kerning(&self, pair: [char; 2]) -> i32 {
        self.kerning.get(&pair).copied().unwrap_or(0)
    }

    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.glyphs.keys().copied()
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.glyphs.values().filter_map(|glyph| glyph.cell.as_ref())
    }

    /// A distance from its top-left that `text` cannot paint beyond, found without laying it out.
    pub(super) fn radius(&self, text: &str, style: &TextStyle) -> f64 {
        let growth = if text.contains('{') { MOST_GROWTH } else { 1.0 };
        // Aligning or flipping can move a line by as much as the longest is long.
        let step = 2 * (self.furthest[0] + self.furthest[1] + self.line_height.abs());
        (text.len() + 1) as f64 * growth * f64::from(step) + f64::from(style.wrap.unwrap_or(0))
    }
}
