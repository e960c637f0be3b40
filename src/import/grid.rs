//! Images that hold a grid of cells, as both sheets and tilesets do.

use crate::{
    geometry::{Rect, Size},
    input::{Cause, Files},
};
use image::RgbaImage;

/// Where the whole cells of one image lie. The last needs no gap after it.
#[derive(Clone, Copy)]
pub(super) struct CellLayout {
    cell: Size,
    margin: u32,
    spacing: u32,
    /// Columns and rows.
    extent: Size,
}

impl CellLayout {
    pub fn of(image: &RgbaImage, cell: Size, margin: u32, spacing: u32) -> Self {
        let count = |side: u32, cell: u32| (side + spacing).saturating_sub(margin) / (cell + spacing);
        let extent = Size::new(count(image.width(), cell.width), count(image.height(), cell.height));
        Self { cell, margin, spacing, extent }
    }

    /// The cell with this number, counted row by row.
    pub fn get(&self, number: u32) -> Option<Rect> {
        (u64::from(number) < self.extent.area()).then(|| self.rect(number))
    }

    fn rect(&self, number: u32) -> Rect {
        let x = self.margin + number % self.extent.width * (self.cell.width + self.spacing);
        let y = self.margin + number / self.extent.width * (self.cell.height + self.spacing);
        self.cell.rect().translated(x as i32, y as i32)
    }
}

/// All the whole cells of the image, row by row.
pub(crate) fn cut(
    image: &RgbaImage,
    cell: Size,
    margin: u32,
    spacing: u32,
    files: &Files,
) -> Result<impl ExactSizeIterator<Item = Rect>, Cause> {
    let layout = CellLayout::of(image, cell, margin, spacing);
    files.reserve_cells(layout.extent.area())?;
    Ok((0..layout.extent.area() as u32).map(move |number| layout.rect(number)))
}
