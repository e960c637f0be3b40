//! Images that hold a grid of cells, as both sheets and tilesets do.

use crate::{
    geometry::{Rect, Size},
    input::Files,
};
use image::RgbaImage;

/// The whole cells of the image, row by row. The last needs no gap after it. The error is the cause.
pub(crate) fn cut(
    image: &RgbaImage,
    cell: Size,
    margin: u32,
    spacing: u32,
    files: &Files,
) -> Result<impl ExactSizeIterator<Item = Rect>, String> {
    let count = |side: u32, cell: u32| (side + spacing).saturating_sub(margin) / (cell + spacing);
    let grid = Size::new(count(image.width(), cell.width), count(image.height(), cell.height));
    files.reserve_cells(grid.area())?;
    Ok((0..grid.area() as u32).map(move |index| {
        let x = margin + index % grid.width * (cell.width + spacing);
        let y = margin + index / grid.width * (cell.height + spacing);
        cell.rect().translated(x as i32, y as i32)
    }))
}
