//! TrueType and OpenType, drawn by `ab_glyph` without hinting.
//!
//! Each glyph is drawn once, on a whole pixel, and advances are rounded, so a letter looks the same wherever it stands.
//! The rasteriser uses only arithmetic that IEEE 754 defines exactly, so every CPU gives the same pixels.

use super::{FontOptions, GlyphPicture, Typeface};
use crate::{
    geometry::{Size, round},
    input::{Cause, Files, cause},
};
use ab_glyph::{Font, FontVec, GlyphId, OutlinedGlyph, PxScaleFactor};
use image::RgbaImage;
use std::sync::Arc;

pub(super) struct Outlines {
    font: FontVec,
    pixels_per_unit: f64,
    antialias: bool,
}

impl Outlines {
    pub fn new(bytes: Vec<u8>, options: FontOptions) -> Result<Self, Cause> {
        let broken = || cause!("is a broken TrueType or OpenType font");
        let font = FontVec::try_from_vec(bytes).map_err(|_| broken())?;
        let size = options.size.ok_or_else(|| cause!("is a font of outlines, so its sheet needs a \"size\""))?;
        let pixels_per_unit = size / f64::from(font.units_per_em().ok_or_else(broken)?);
        Ok(Self { font, pixels_per_unit, antialias: options.antialias.unwrap_or(true) })
    }

    fn pixels(&self, units: f32) -> i32 {
        round(f64::from(units) * self.pixels_per_unit).clamp(i16::MIN.into(), i16::MAX.into()) as i32
    }

    /// Glyph 0 is the box that stands for a character that the font lacks.
    fn id(&self, character: char) -> Option<GlyphId> {
        Some(self.font.glyph_id(character)).filter(|id| id.0 != 0)
    }

    fn alpha(&self, coverage: f32) -> u8 {
        match self.antialias {
            true => round(f64::from(coverage.min(1.0)) * 255.0) as u8,
            false => u8::from(coverage >= 0.5) * 255,
        }
    }
}

impl Typeface for Outlines {
    fn line_height(&self) -> i32 {
        self.pixels(self.font.height_unscaled() + self.font.line_gap_unscaled())
    }

    fn glyph(&self, character: char, files: &Files) -> Result<Option<GlyphPicture>, Cause> {
        let Some(id) = self.id(character) else { return Ok(None) };
        let advance = self.pixels(self.font.h_advance_unscaled(id));
        let Some(outline) = self.font.outline(id) else {
            let is_picture = self.font.glyph_raster_image2(id, u16::MAX).is_some();
            Cause::unless(!is_picture, format_args!("the font has {character:?} only as a picture, not an outline"))?;
            return Ok(Some(GlyphPicture { pixels: None, offset: [0; 2], advance }));
        };
        let factor = self.pixels_per_unit as f32;
        let scale = PxScaleFactor { horizontal: factor, vertical: factor };
        let glyph = OutlinedGlyph::new(id.with_scale(1.0), outline, scale);
        let bounds = glyph.px_bounds();
        let size = Size::new(bounds.width() as u32, bounds.height() as u32);
        files.reserve_pixels(size)?;
        let mut image = RgbaImage::new(size.width, size.height);
        glyph.draw(|x, y, coverage| image.put_pixel(x, y, [255, 255, 255, self.alpha(coverage)].into()));

        let pixels = Some((Arc::new(image), size.rect()));
        let baseline = self.pixels(self.font.ascent_unscaled());
        let [left, top] = [bounds.min.x, bounds.min.y].map(|edge| i32::from(edge as i16));
        Ok(Some(GlyphPicture { pixels, offset: [left, baseline + top], advance }))
    }

    fn kerning(&self, [first, second]: [char; 2]) -> i32 {
        let ids = self.id(first).zip(self.id(second));
        ids.map_or(0, |(first, second)| self.pixels(self.font.kern_unscaled(first, second)))
    }
}
