//! A tiny font with an outline, which reads on any ground.

use crate::canvas::{Picture, ascii_strip, grid, paint, pixel};
use crate::palette::*;

const LETTERS: &str = "
    .w. ww. .ww ww. www www .ww w.w www ..w w.w w.. w.w ww. .w. ww. .w. ww. .ww www
    w.w w.w w.. w.w w.. w.. w.. w.w .w. ..w w.w w.. www w.w w.w w.w w.w w.w w.. .w.
    www ww. w.. w.w ww. ww. w.w www .w. ..w ww. w.. www w.w w.w ww. w.w ww. .w. .w.
    w.w w.w w.. w.w w.. w.. w.w w.w .w. w.w w.w w.. w.w w.w w.w w.. ww. w.w ..w .w.
    w.w ww. .ww ww. www w.. .ww w.w www .w. w.w www w.w w.w .w. w.. .ww w.w ww. .w.";

const MORE_LETTERS: &str = "
    w.w w.w w.w w.w w.w www www .w. ww. ww. w.w www .ww www www www ... ... .w. ww.
    w.w w.w w.w w.w w.w ..w w.w ww. ..w ..w w.w w.. w.. ..w w.w w.w .w. ... .w. ..w
    w.w w.w www .w. .w. .w. w.w .w. .w. .w. www ww. www .w. www www www www .w. .w.
    w.w .w. www w.w .w. w.. w.w .w. w.. ..w ..w ..w w.w .w. w.w ..w .w. ... ... ...
    www .w. w.w w.w .w. www www www www ww. ..w ww. www .w. www ww. ... ... .w. .w.";

/// 5x7 cells: A to Z, 0 to 9, and `+-!?`.
pub fn lettering() -> Picture {
    let outlined = |letter: &Picture| {
        paint(5, 7, |x, y| match pixel(letter, x - 1, y - 1) {
            CLEAR if (0..9).any(|near| pixel(letter, x - near % 3, y - near / 3) != CLEAR) => INK,
            colour => colour,
        })
    };
    let letters = [LETTERS, MORE_LETTERS].map(ascii_strip::<20>);
    grid(&letters.as_flattened().iter().map(outlined).collect::<Vec<_>>(), 20)
}
