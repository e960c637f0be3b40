use super::{Format, plane::Plane};
use crate::geometry::{Rect, Size};
use image::RgbaImage;
use std::{
    fmt,
    sync::{Arc, OnceLock},
};

/// A picture that sprites and tiles show: 8-bit colour with straight alpha.
pub struct Cell {
    size: Size,
    source: Source,
    /// By form of pixel and by mirroring. Each is made when first drawn, so the unused cells of a sheet cost nothing.
    planes: [[OnceLock<Box<Plane>>; 2]; 2],
}

enum Source {
    Region {
        image: Arc<RgbaImage>,
        rect: Rect,
    },
    /// One row that stands for them all.
    Solid(Vec<[u8; 4]>),
}

impl Cell {
    /// A cell that shows the whole of `image`.
    pub fn new(image: RgbaImage) -> Self {
        let rect = Size::new(image.width(), image.height()).rect();
        Self::region(Arc::new(image), rect)
    }

    /// A cell that shows the part of `rect` that lies in a shared sheet.
    pub fn region(image: Arc<RgbaImage>, rect: Rect) -> Self {
        let rect = rect.intersection(Size::new(image.width(), image.height()).rect()).unwrap_or_default();
        Self { size: rect.size(), source: Source::Region { image, rect }, planes: Default::default() }
    }

    /// A cell of one colour, given as red, green, blue and alpha.
    pub fn solid(size: Size, color: [u8; 4]) -> Self {
        Self { size, source: Source::Solid(vec![color; size.width as usize]), planes: Default::default() }
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether drawing either cell gives the same pixels.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        let same_row = |y| self.row(y).iter().zip(other.row(y)).all(|(a, b)| a == b || a[3] | b[3] == 0);
        std::ptr::eq(self, other) || self.size == other.size && (0..self.size.height).all(same_row)
    }

    pub(crate) fn row(&self, y: u32) -> &[[u8; 4]] {
        match &self.source {
            Source::Solid(row) => row,
            Source::Region { image, rect } => {
                let start = (rect.top as usize + y as usize) * image.width() as usize + rect.left as usize;
                &image.as_chunks().0[start..][..self.size.width as usize]
            }
        }
    }

    /// Every row, or just the first where all are known to be alike.
    pub(super) fn distinct_rows(&self) -> impl ExactSizeIterator<Item = &[[u8; 4]]> + Clone {
        let count = if matches!(self.source, Source::Solid(_)) { 1 } else { self.size.height };
        (0..count).map(|y| self.row(y))
    }

    #[inline]
    pub(super) fn plane(&self, format: &Format, mirrored: bool) -> &Plane {
        self.planes[usize::from(format.palette.is_some())][usize::from(mirrored)]
            .get_or_init(|| Box::new(Plane::new(self, format, mirrored)))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cell({})", self.size)
    }
}
