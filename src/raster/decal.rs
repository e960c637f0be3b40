//! A placed cell, sampled once and kept as spans, for scenery that is drawn whole on frame after frame.
//!
//! Drawing one samples nothing, passes over what is transparent, and reads only a few bytes for a stretch of one
//! colour. It gives the same pixels as drawing the cell.

use super::{
    Format, Placement, SLACK, Surface,
    affine::FRACTION_BITS,
    blend::{Brush, STEP, copy_row, load},
    outline::Outliner,
    placement::{Coloring, Mapping},
    plane::Coverage,
};
use crate::{geometry::Rect, system::memory};
use fearless_simd::{Simd, dispatch, prelude::*};

/// A run of one colour gets a span of its own from this many pixels on. It has to fill a vector.
const SHORTEST_RUN: usize = STEP;

pub(crate) struct Decal {
    bounds: Rect,
    coloring: Coloring,
    /// Row by row, from left to right.
    spans: Vec<Span>,
    /// Where each row's spans start, and then their number.
    rows: Vec<usize>,
    /// What the spans point into, and slack.
    bytes: Vec<u8>,
    /// Rects around each pixel that differs from the one to its left or the one above.
    pub outline: Vec<Rect>,
}

struct Span {
    left: i32,
    right: i32,
    kind: SpanKind,
    start: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SpanKind {
    /// One opaque colour. Its bytes are the first [`SHORTEST_RUN`] pixels.
    Solid,
    /// Its bytes are the pixels.
    Opaque,
    /// Its bytes are the pixels, and then an alpha byte for each of those.
    Blended,
}

impl Decal {
    /// For surfaces of this format.
    pub fn new(placed: &Placement, format: &Format) -> Self {
        let Placement { bounds, coloring, .. } = *placed;
        let mut decal =
            Self { bounds, coloring, spans: Vec::new(), rows: vec![0], bytes: Vec::new(), outline: Vec::new() };
        let mut outliner = Outliner::new(bounds);
        let mut samples = Vec::new();
        for y in bounds.top..bounds.bottom {
            let left = sample_row(placed, y, &mut samples);
            memory::expect(4 * samples.len() * format.pixel_bytes());
            decal.add_row(left, &samples, format);
            decal.rows.push(decal.spans.len());
            outliner.add_row(left, &samples);
        }
        decal.outline = outliner.finish();
        decal.bytes.resize(decal.bytes.len() + SLACK, 0);
        decal
    }

    /// Roughly the memory that it takes.
    pub fn weight(&self) -> usize {
        self.bytes.len() + size_of_val(&self.spans[..]) + size_of_val(&self.rows[..]) + size_of_val(&self.outline[..])
    }

    fn add_row(&mut self, left: i32, pixels: &[[u8; 4]], format: &Format) {
        let is_plain = self.coloring == Coloring::PLAIN;
        let mut unspanned = 0..0;
        for run in pixels.chunk_by(|a, b| a == b) {
            let alpha = run[0][3];
            if run.len() < SHORTEST_RUN || !(alpha == 0 || alpha == 255 && is_plain) {
                unspanned.end += run.len();
                continue;
            }
            self.add_mixed(left + unspanned.start as i32, &pixels[unspanned.clone()], format);
            if alpha == 255 {
                self.add_span(left + unspanned.end as i32, run, SpanKind::Solid, format);
            }
            unspanned = unspanned.end + run.len()..unspanned.end + run.len();
        }
        self.add_mixed(left + unspanned.start as i32, &pixels[unspanned], format);
    }

    fn add_mixed(&mut self, left: i32, pixels: &[[u8; 4]], format: &Format) {
        if pixels.iter().any(|pixel| pixel[3] > 0) {
            let is_opaque = self.coloring == Coloring::PLAIN && pixels.iter().all(|pixel| pixel[3] == 255);
            self.add_span(left, pixels, if is_opaque { SpanKind::Opaque } else { SpanKind::Blended }, format);
        }
    }

    fn add_span(&mut self, left: i32, pixels: &[[u8; 4]], kind: SpanKind, format: &Format) {
        self.spans.push(Span { left, right: left + pixels.len() as i32, kind, start: self.bytes.len() });
        let stored = if kind == SpanKind::Solid { &pixels[..SHORTEST_RUN] } else { pixels };
        match &format.palette {
            Some(palette) => self.bytes.extend(stored.iter().map(|&pixel| palette.index_if_shown(pixel))),
            None => self.bytes.extend(stored.iter().flat_map(|&[red, green, blue, _]| [red, green, blue])),
        }
        if kind == SpanKind::Blended {
            self.bytes.extend(pixels.iter().flat_map(|pixel| std::iter::repeat_n(pixel[3], format.pixel_bytes())));
        }
    }
}

/// Sets `samples` to the cell's pixels in row `y` of the placement. Returns the column of the first.
fn sample_row(placed: &Placement, y: i32, samples: &mut Vec<[u8; 4]>) -> i32 {
    let Placement { cell, bounds, .. } = *placed;
    let size = cell.size().rect();
    samples.clear();
    match &placed.mapping {
        &Mapping::Upright { corner: [left, top], flip } => {
            let row = cell.row(if flip[1] { size.bottom - 1 - (y - top) } else { y - top } as u32);
            let column = |x: i32| if flip[0] { size.right - 1 - (x - left) } else { x - left } as usize;
            samples.extend((bounds.left..bounds.right).map(|x| row[column(x)]));
            bounds.left
        }
        Mapping::Affine(affine) => {
            let span = affine.span(bounds, y, size);
            let u = affine.u.at(span.start, y) as i64;
            let v = affine.v.at(span.start, y) as i64;
            samples.extend((0..span.len() as i64).map(|step| {
                let row = cell.row(((v + step * affine.v.per_x) >> FRACTION_BITS) as u32);
                row[((u + step * affine.u.per_x) >> FRACTION_BITS) as usize]
            }));
            span.start
        }
    }
}

impl Surface {
    /// Draws the part of a decal that lies in `clip` once it is moved by `x` and `y`.
    pub(crate) fn draw_decal(&mut self, decal: &Decal, [x, y]: [i32; 2], clip: Rect) {
        let on_surface = clip.intersection(self.size().rect());
        let Some(clip) = on_surface.and_then(|clip| clip.intersection(decal.bounds.translated(x, y))) else { return };
        let brush = Brush::new(Coverage::Translucent, decal.coloring);
        let pixel_bytes = self.format().pixel_bytes();
        dispatch!(self.format().simd, simd => for row in clip.top..clip.bottom {
            let index = (row - y - decal.bounds.top) as usize;
            for span in &decal.spans[decal.rows[index]..decal.rows[index + 1]] {
                let left = (span.left + x).max(clip.left);
                let right = (span.right + x).min(clip.right);
                if left >= right {
                    continue;
                }
                let at = self.offset(left, row);
                let target = &mut self.bytes[at..];
                let length = (right - left) as usize * pixel_bytes;
                let pixels = span.start + (left - x - span.left) as usize * pixel_bytes;
                match span.kind {
                    SpanKind::Solid => repeat(simd, target, &decal.bytes[span.start..], length, pixel_bytes),
                    SpanKind::Opaque => copy_row(simd, target, &decal.bytes[pixels..], length),
                    SpanKind::Blended => {
                        let alpha = pixels + (span.right - span.left) as usize * pixel_bytes;
                        brush.paint_row(simd, target, &decal.bytes[pixels..], &decal.bytes[alpha..], length);
                    }
                }
            }
        });
    }
}

/// Fills `length` bytes from a `pattern`, which is a vector of one colour.
#[inline(always)]
fn repeat<S: Simd>(simd: S, target: &mut [u8], pattern: &[u8], length: usize, pixel_bytes: usize) {
    let whole_pixels = if pixel_bytes == 1 { STEP } else { STEP / 3 * 3 };
    let vector = load(simd, pattern, 0);
    let mut at = 0;
    while at + STEP < length {
        vector.store_slice(&mut target[at..at + STEP]);
        at += whole_pixels;
    }
    copy_row(simd, &mut target[at..], pattern, length - at);
}
