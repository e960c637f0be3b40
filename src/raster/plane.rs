//! A cell laid out for blitting onto surfaces of one format.

use super::{Cell, Format, SLACK};
use crate::{geometry::Rect, system::memory};

/// The least work that draws a plane's pixels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    /// Copy.
    Opaque,
    /// Choose between the two pixels.
    Cutout,
    /// Multiply.
    Translucent,
}

pub(super) struct Plane {
    pub color: PlaneRows,
    /// An alpha byte for each colour byte.
    pub alpha: PlaneRows,
    /// The box around the pixels that are not transparent.
    pub ink: Rect,
    /// Of the pixels in `ink`.
    pub coverage: Coverage,
}

/// Packed rows and slack. A stride of zero repeats one row.
pub(super) struct PlaneRows {
    pub bytes: Vec<u8>,
    pub stride: usize,
}

impl PlaneRows {
    /// Everything from byte `x` of row `y` on.
    #[inline(always)]
    pub fn from(&self, x: usize, y: usize) -> &[u8] {
        &self.bytes[y * self.stride + x..]
    }
}

impl Plane {
    pub fn new(cell: &Cell, format: &Format, mirrored: bool) -> Self {
        let width = cell.size().width as usize;
        let rows = cell.distinct_rows();
        let (ink, coverage) = survey(cell);
        let ink = ink.flipped_in(cell.size(), [mirrored, false]);
        let row_bytes = width * format.pixel_bytes();
        let lay_out = |convert: ConvertRow| {
            memory::expect(row_bytes * rows.len());
            let mut bytes = vec![0; row_bytes * rows.len() + SLACK];
            for (pixels, row) in rows.clone().zip(bytes.chunks_exact_mut(row_bytes)) {
                convert(pixels, row);
                match (mirrored, &format.palette) {
                    (false, _) => {}
                    (true, Some(_)) => row.reverse(),
                    (true, None) => row.as_chunks_mut::<3>().0.reverse(),
                }
            }
            PlaneRows { bytes, stride: if rows.len() == 1 { 0 } else { row_bytes } }
        };
        let color = match &format.palette {
            Some(palette) => lay_out(&each_pixel(|pixel| [palette.index_if_shown(pixel)])),
            None => lay_out(&each_pixel(|[r, g, b, _]| [r, g, b])),
        };
        let alpha = match (coverage, &format.palette) {
            (Coverage::Opaque, _) => PlaneRows { bytes: vec![255; row_bytes + SLACK], stride: 0 },
            (_, Some(_)) => lay_out(&each_pixel(|[.., alpha]| [alpha])),
            (_, None) => lay_out(&each_pixel(|[.., alpha]| [alpha; 3])),
        };
        Self { color, alpha, ink, coverage }
    }
}

type ConvertRow<'a> = &'a dyn Fn(&[[u8; 4]], &mut [u8]);

fn each_pixel<const BYTES: usize>(convert: impl Fn([u8; 4]) -> [u8; BYTES]) -> impl Fn(&[[u8; 4]], &mut [u8]) {
    move |pixels, row| row.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(to, from)| *to = convert(*from))
}

fn survey(cell: &Cell) -> (Rect, Coverage) {
    let rows = cell.distinct_rows();
    let repeats = cell.size().height as usize / rows.len();
    let mut ink = None::<Rect>;
    let mut opaque = 0;
    let mut inked = 0;
    for (y, row) in rows.enumerate() {
        let Some(left) = row.iter().position(|pixel| pixel[3] > 0) else { continue };
        let width = row[left..].iter().rposition(|pixel| pixel[3] > 0).unwrap_or(0) + 1;
        let span = Rect::from_xywh(left as i32, y as i32, width as i32, repeats as i32);
        ink = Some(ink.map_or(span, |ink| ink.hull(span)));
        // As whole words, which are counted a vector at a time.
        let alphas = row.iter().map(|&pixel| u32::from_le_bytes(pixel) >> 24);
        opaque += repeats * alphas.clone().map(|alpha| u32::from(alpha == 255)).sum::<u32>() as usize;
        inked += repeats * alphas.map(|alpha| u32::from(alpha > 0)).sum::<u32>() as usize;
    }
    let ink = ink.unwrap_or_default();
    let coverage = match opaque {
        _ if opaque as u64 == ink.area() => Coverage::Opaque,
        _ if opaque == inked => Coverage::Cutout,
        _ => Coverage::Translucent,
    };
    (ink, coverage)
}
