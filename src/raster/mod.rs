//! Surfaces, cells and clipped blits: the only code that blends.
//!
//! A row of pixels is a row of bytes: three to a pixel, or one where a whole run fits a palette. Cells keep an
//! alpha byte for every colour byte, so one set of vector loops serves both forms and none shuffles channels.
//! Every buffer has spare bytes after its last row, which lets a loop finish a row with a masked vector.

mod affine;
mod blend;
mod blit;
mod cell;
mod change_counter;
mod compare;
mod decal;
mod enlarge;
mod lanes;
mod mask;
mod mixer;
mod mode;
mod outline;
mod palette;
mod pan;
mod pixel;
mod placement;
mod plane;
mod prefetch;
mod surface;
#[cfg(test)]
pub(crate) mod tests;

pub use cell::Cell;
pub(crate) use change_counter::ChangeCounter;
pub(crate) use compare::{equal_pixels, low_bits};
pub(crate) use decal::Decal;
pub(crate) use lanes::{lanes, leading_ones};
pub(crate) use mask::PixelMask;
pub use mode::Blend;
pub(crate) use palette::Palette;
pub(crate) use pan::Changes;
pub(crate) use pixel::{Index, Pixel, for_format};
pub use placement::{Placement, Transform};
pub(crate) use prefetch::{ROWS_AHEAD, prefetch, prefetch_entry};
pub(crate) use surface::Format;
pub use surface::Surface;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// The widest vector that we load or store, in bytes.
const SLACK: usize = 64;
