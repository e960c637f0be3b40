//! Users' text, made fit to show in a terminal, a page or XML. Escaping markup is left to those formats' libraries.

use std::{
    fmt::{Display, Write},
    path::Path,
};

/// Spells out, as Rust would, the characters that a terminal obeys, that XML forbids and that HTML drops or hides.
pub(crate) fn legible(text: impl Display) -> String {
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
pub(crate) fn legible_lines(text: impl Display) -> String {
    text.to_string().lines().map(legible).collect::<Vec<_>>().join("\n")
}

/// The same for a path. Bytes that are not UTF-8 are spelled out too, so that such names can be told apart.
pub(crate) fn legible_path(path: impl AsRef<Path>) -> String {
    let mut shown = String::new();
    for chunk in path.as_ref().as_os_str().as_encoded_bytes().utf8_chunks() {
        shown += &legible(chunk.valid());
        write!(shown, "{}", chunk.invalid().escape_ascii()).expect("a string takes any text");
    }
    shown
}
