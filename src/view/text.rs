//! Users' text, made fit to show. Escaping markup is left to the template and XML libraries.

use std::fmt::Display;

/// Spells out, as Rust would, the characters that XML forbids and that HTML drops or hides.
pub(super) fn legible(text: impl Display) -> String {
    let mut shown = String::new();
    for character in text.to_string().chars() {
        if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// The same, keeping line breaks.
pub(super) fn legible_lines(text: impl Display) -> String {
    text.to_string().lines().map(legible).collect::<Vec<_>>().join("\n")
}
