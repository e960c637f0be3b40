//! What a sprite is made of, and which keys that gives a meaning. Scenes and traces follow the same rules.

use super::sheets::Sheets;
use crate::{
    import::trace::Key,
    input::{Cause, cause},
    scene::{
        Align,
        format::SpriteKey,
        sprites::{Anchor, Art, Sheet, TextStyle},
    },
};

/// A sheet that is both cells and a font gives a text only to a sprite that has one.
pub(super) fn art(
    sheets: &Sheets,
    sheet: Option<u32>,
    has_text: bool,
    align: Align,
    wrap: Option<u32>,
) -> Result<Art, Cause> {
    let Some(number) = sheet.or(has_text.then_some(Sheets::BUILT_IN_FONT)) else { return Ok(Art::Nothing) };
    let sheet = &sheets.all[number as usize];
    match &sheet.cells {
        _ if has_text && sheet.typeface.is_some() => Ok(Art::Text(TextStyle { font: number, align, wrap })),
        Some(cells) => Ok(Art::Cells(cells.clone())),
        None => Err(cause!("this sheet is a font, so the sprite needs a \"text\"")),
    }
}

/// A bit for each [`SpriteKey`] that means nothing for this art.
pub(super) fn meaningless_keys(art: &Art) -> u64 {
    match art {
        Art::Nothing => SpriteKey::CELLS | SpriteKey::TEXT | SpriteKey::NINE_SLICE,
        Art::Cells(sheet) if sheet.nine_slices.is_empty() => SpriteKey::TEXT | SpriteKey::NINE_SLICE,
        Art::Cells(_) => SpriteKey::TEXT,
        Art::Text(_) => SpriteKey::CELLS | SpriteKey::NINE_SLICE,
    }
}

/// The name of each of those `keys`, and what it needs.
pub(super) fn needs(keys: u64) -> impl Iterator<Item = (&'static str, &'static str)> {
    let named = SpriteKey::names().iter().enumerate().map(|(number, name)| (1u64 << number, name));
    named.filter(move |(bit, _)| keys & bit != 0).map(|(bit, &name)| {
        let need = match name {
            "text" => "a sheet with a \"font\" or \"chars\", or no sheet",
            _ if bit & SpriteKey::TEXT != 0 => "a \"text\"",
            _ if bit & SpriteKey::NINE_SLICE != 0 => "a sheet with \"slice\" margins",
            _ => "a sheet of cells, and no \"text\"",
        };
        (name, need)
    })
}

/// Fails if the anchor is each cell's pivot, and the art has no cells.
pub(super) fn check_anchor(anchor: Option<Anchor>, art: &Art) -> Result<(), Cause> {
    let has_pivots = matches!(art, Art::Cells(sheet) if sheet.pivots.iter().any(Option::is_some));
    let cause = "only the frames of an atlas have pivots, and this sprite's have none; give [x, y]";
    Cause::unless(anchor != Some(Anchor::Pivot) || has_pivots, cause)
}

pub(super) fn check_pivot(sheet: &Sheet, cell: u32) -> Result<(), Cause> {
    Cause::unless(sheet.pivot(cell).is_some(), format_args!("the atlas gives cell {cell} no pivot"))
}
