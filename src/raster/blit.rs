//! Copying rects between surfaces, and drawing cells onto them.

use super::{
    Format, Pixel, Placement, SLACK, Surface,
    affine::{Affine, FRACTION_BITS},
    blend::{Brush, STEP, copy_row},
    for_format,
    placement::Mapping,
    plane::{Coverage, Plane},
    prefetch::{ROWS_AHEAD, prefetch},
};
use crate::geometry::Rect;
use fearless_simd::{Simd, dispatch};

/// The part of a plane that is drawn pixel for pixel.
#[derive(Clone, Copy)]
struct UprightRows<'a> {
    plane: &'a Plane,
    /// Where it lands.
    rect: Rect,
    /// The pixel of the plane that lands at the top-left of that.
    start: [i32; 2],
    upside_down: bool,
}

#[inline(always)]
fn copy_rows<S: Simd>(simd: S, target: &mut [u8], source: &[u8], strides: [usize; 2], length: usize, rows: usize) {
    for row in 0..rows {
        prefetch(simd, target, (row + ROWS_AHEAD) * strides[0], length);
        prefetch(simd, source, (row + ROWS_AHEAD) * strides[1], length);
        copy_row(simd, &mut target[row * strides[0]..], &source[row * strides[1]..], length);
    }
}

impl Placement<'_> {
    /// A box around all that it changes on a surface of this format.
    pub(crate) fn ink(&self, format: &Format) -> Option<Rect> {
        if self.cell.is_in_squares() {
            Some(self.bounds)
        } else {
            self.ink_of(self.plane(format)).intersection(self.bounds)
        }
    }

    #[inline]
    fn plane(&self, format: &Format) -> &Plane {
        self.cell.plane(format, matches!(self.mapping, Mapping::Upright { flip: [true, _], .. }))
    }

    #[inline]
    fn ink_of(&self, plane: &Plane) -> Rect {
        let Mapping::Upright { corner: [left, top], flip: [_, upside_down] } = self.mapping else { return self.bounds };
        plane.ink.flipped_in(self.cell.size(), [false, upside_down]).translated(left, top)
    }
}

impl Surface {
    /// Fills `rect` with the pixels of `source` that start at `from`.
    ///
    /// # Panics
    /// If either rect is empty or leaves its surface.
    pub fn copy_from(&mut self, source: &Self, from: [i32; 2], rect: Rect) {
        let taken = Rect::from_xywh(from[0], from[1], rect.width(), rect.height());
        assert!(self.holds(rect) && source.holds(taken), "{rect:?} from {taken:?} leaves a surface");
        let length = self.row_bytes(rect);
        let strides = [self.stride(), source.stride()];
        let level = self.format().simd;
        let is_converted = self.format().pixel_bytes() != source.format().pixel_bytes();
        let target = self.bytes_from_mut(rect.left, rect.top);
        if is_converted {
            for (row, y) in target.chunks_mut(strides[0]).zip(taken.top..taken.bottom) {
                source.read_rgb(Rect { top: y, bottom: y + 1, ..taken }, &mut row[..length]);
            }
            return;
        }
        let source = source.bytes_from(taken.left, taken.top);
        let rows = rect.height() as usize;
        dispatch!(level, simd => match length {
            // Knowing that a row is one step long leaves a much tighter loop.
            length @ ..=STEP => copy_rows(simd, target, source, strides, length, rows),
            length => copy_rows(simd, target, source, strides, length, rows),
        });
    }

    fn holds(&self, rect: Rect) -> bool {
        self.size().rect().contains(rect) && !rect.is_empty()
    }

    /// Blends the part of a placed cell that lies in `clip` over the surface.
    pub fn draw(&mut self, placed: &Placement, clip: Rect) {
        let on_surface = clip.intersection(self.size().rect());
        let Some(clip) = on_surface.and_then(|clip| clip.intersection(placed.bounds)) else { return };
        if placed.cell.is_in_squares()
            && let Mapping::Upright { corner, flip } = placed.mapping
        {
            return self.draw_squares(placed, corner, flip, clip);
        }
        let plane = placed.plane(self.format());
        let brush = Brush::new(plane.coverage, placed.coloring);
        match &placed.mapping {
            &Mapping::Upright { corner: [left, top], flip: [_, upside_down] } => {
                let height = placed.cell.size().height as i32;
                let Some(rect) = placed.ink_of(plane).intersection(clip) else { return };
                let first_row = if upside_down { height - 1 - (rect.top - top) } else { rect.top - top };
                let start = [rect.left - left, first_row];
                let level = self.format().simd;
                // Most small sprites are cutouts, and would pay on each call for setting up the other brushes' loops.
                const CUTOUT: Brush = Brush::Plain(Coverage::Cutout);
                let rows = UprightRows { plane, rect, start, upside_down };
                match (&brush, self.row_bytes(rect)) {
                    (Brush::Plain(Coverage::Cutout), length) => dispatch!(level, simd => match length {
                        length @ ..=STEP => self.draw_upright(simd, rows, &CUTOUT, length),
                        length => self.draw_upright(simd, rows, &CUTOUT, length),
                    }),
                    (brush, length) => dispatch!(level, simd => self.draw_upright(simd, rows, brush, length)),
                }
            }
            Mapping::Affine(affine) => {
                for_format!(self.format(), simd, P => self.draw_sampled::<_, P>(simd, plane, &brush, clip, affine));
            }
        }
    }

    #[inline(never)]
    fn draw_squares(&mut self, placed: &Placement, [left, top]: [i32; 2], flip: [bool; 2], clip: Rect) {
        placed.cell.visit_squares(placed.part_of_cell(clip), |cell, rect| {
            let bounds = rect.flipped_in(placed.cell.size(), flip).translated(left, top);
            let mapping = Mapping::Upright { corner: [bounds.left, bounds.top], flip };
            self.draw(&Placement { cell, bounds, mapping, coloring: placed.coloring }, clip);
        });
    }

    /// Each row is `length` bytes long.
    #[inline(always)]
    fn draw_upright<S: Simd>(&mut self, simd: S, rows: UprightRows, brush: &Brush, length: usize) {
        let UprightRows { plane, rect, start: [u, v], upside_down } = rows;
        let stride = self.stride();
        let u = u as usize * self.format().pixel_bytes();
        let step = if upside_down { -1 } else { 1 };
        let target = self.bytes_from_mut(rect.left, rect.top);
        let (color, color_stride) = (&plane.color.bytes[u..], plane.color.stride);
        let (alpha, alpha_stride) = (&plane.alpha.bytes[u..], plane.alpha.stride);
        brush.specialise(
            #[inline(always)]
            |brush| {
                for row in 0..rect.height() {
                    let v = (v + row * step) as usize;
                    let target = &mut target[row as usize * stride..];
                    brush.paint_row(simd, target, &color[v * color_stride..], &alpha[v * alpha_stride..], length);
                }
            },
        );
    }

    /// Gathers each row's samples and paints them like an upright row. A pixel moves as a whole word, whose spare
    /// end the next pixel overwrites.
    #[inline(always)]
    fn draw_sampled<S: Simd, P: Pixel>(&mut self, simd: S, plane: &Plane, brush: &Brush, clip: Rect, affine: &Affine) {
        let word = P::BYTES.next_power_of_two();
        let row_bytes = self.row_bytes(clip) + SLACK;
        let mut samples = vec![0; 2 * row_bytes];
        let (color, alpha) = samples.split_at_mut(row_bytes);
        let mut gathered = None;
        for y in clip.top..clip.bottom {
            let span = affine.span(clip, y, plane.ink);
            if span.is_empty() {
                continue;
            }
            let mut u = affine.u.at(span.start, y) as i64;
            let mut v = affine.v.at(span.start, y) as i64;
            // An enlarged cell shows the same samples on several rows running.
            let samples = Some((u, if affine.v.per_x == 0 { v >> FRACTION_BITS } else { v }, span.len()));
            if std::mem::replace(&mut gathered, samples) != samples {
                for to in (0..span.len()).map(|pixel| pixel * P::BYTES) {
                    let x = (u >> FRACTION_BITS) as usize * P::BYTES;
                    let y = (v >> FRACTION_BITS) as usize;
                    color[to..to + word].copy_from_slice(&plane.color.from(x, y)[..word]);
                    alpha[to..to + word].copy_from_slice(&plane.alpha.from(x, y)[..word]);
                    u += affine.u.per_x;
                    v += affine.v.per_x;
                }
            }
            let at = self.offset(span.start, y);
            brush.paint_row(simd, &mut self.bytes[at..], color, alpha, span.len() * P::BYTES);
        }
    }
}
