use super::{Format, plane::Plane};
use crate::geometry::{Rect, Size};
use image::RgbaImage;
use std::{
    fmt,
    sync::{Arc, OnceLock},
};

/// A larger cell is drawn in squares of this side, so that only the parts that are seen are ever laid out.
const SQUARE_SIDE: i32 = 256;
const LARGEST_WHOLE_AREA: u64 = 4 * (SQUARE_SIDE * SQUARE_SIDE) as u64;

/// A picture that sprites and tiles show: 8-bit colour with straight alpha.
pub struct Cell {
    size: Size,
    source: CellPixels,
    /// By form of pixel and by mirroring. Each is made when first drawn, so the unused cells of a sheet cost nothing.
    planes: [[OnceLock<Box<Plane>>; 2]; 2],
    /// Row by row, once a large cell has been drawn.
    squares: OnceLock<Box<[Cell]>>,
}

enum CellPixels {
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
        Self::of(rect.size(), CellPixels::Region { image, rect })
    }

    /// A cell of one colour, given as red, green, blue and alpha.
    pub fn solid(size: Size, color: [u8; 4]) -> Self {
        Self::of(size, CellPixels::Solid(vec![color; size.width as usize]))
    }

    fn of(size: Size, source: CellPixels) -> Self {
        Self { size, source, planes: Default::default(), squares: OnceLock::new() }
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
            CellPixels::Solid(row) => row,
            CellPixels::Region { image, rect } => {
                let start = (rect.top as usize + y as usize) * image.width() as usize + rect.left as usize;
                &image.as_chunks().0[start..][..self.size.width as usize]
            }
        }
    }

    /// Every row, or just the first where all are known to be alike.
    pub(super) fn distinct_rows(&self) -> impl ExactSizeIterator<Item = &[[u8; 4]]> + Clone {
        self.distinct_rows_in(self.size.rect())
    }

    pub(super) fn distinct_rows_in(&self, rect: Rect) -> impl ExactSizeIterator<Item = &[[u8; 4]]> + Clone {
        let bottom = if matches!(self.source, CellPixels::Solid(_)) { rect.top + 1 } else { rect.bottom };
        (rect.top..bottom).map(move |y| &self.row(y as u32)[rect.left as usize..rect.right as usize])
    }

    #[inline]
    pub(super) fn is_in_squares(&self) -> bool {
        self.size.area() > LARGEST_WHOLE_AREA && matches!(self.source, CellPixels::Region { .. })
    }

    /// Visits the squares that `part` of it touches, each with its rect in the cell.
    pub(super) fn visit_squares<'a>(&'a self, part: Rect, mut visit: impl FnMut(&'a Self, Rect)) {
        let CellPixels::Region { image, rect } = &self.source else { return };
        let [columns, rows] = [self.size.width, self.size.height].map(|side| side.div_ceil(SQUARE_SIDE as u32) as i32);
        let square = |column: i32, row: i32| {
            let square = Rect::from_xywh(column * SQUARE_SIDE, row * SQUARE_SIDE, SQUARE_SIDE, SQUARE_SIDE);
            square.intersection(self.size.rect()).unwrap_or_default()
        };
        let in_image = |index| square(index % columns, index / columns).translated(rect.left, rect.top);
        let cut = || (0..columns * rows).map(|index| Self::region(image.clone(), in_image(index))).collect();
        let squares = self.squares.get_or_init(cut);
        for row in part.top / SQUARE_SIDE..=(part.bottom - 1) / SQUARE_SIDE {
            for column in part.left / SQUARE_SIDE..=(part.right - 1) / SQUARE_SIDE {
                visit(&squares[(row * columns + column) as usize], square(column, row));
            }
        }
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
