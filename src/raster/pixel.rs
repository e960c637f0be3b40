//! The two forms of a pixel, as types, so that a loop can be compiled for each.

use super::Rgb;

/// How a surface stores a pixel.
pub(crate) trait Pixel {
    const BYTES: usize;
    const IS_INDEX: bool = Self::BYTES == 1;
}

/// A pixel that is a place in a palette.
pub(crate) struct Index;

impl Pixel for Index {
    const BYTES: usize = 1;
}

impl Pixel for Rgb {
    const BYTES: usize = 3;
}

/// `for_format!(format, simd, P => work)` runs `work` with the format's instructions as `simd` and its [`Pixel`] as `P`.
///
/// Whatever `work` calls with `simd` must be `#[inline(always)]`, or it is compiled without those instructions.
macro_rules! for_format {
    ($format:expr, $simd:pat, $pixel:ident => $work:expr) => {{
        let format: &$crate::raster::Format = $format;
        let level = format.simd;
        if format.palette.is_some() {
            type $pixel = $crate::raster::Index;
            fearless_simd::dispatch!(level, $simd => $work)
        } else {
            type $pixel = $crate::raster::Rgb;
            fearless_simd::dispatch!(level, $simd => $work)
        }
    }};
}
pub(crate) use for_format;
