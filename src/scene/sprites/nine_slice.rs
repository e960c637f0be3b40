//! Cells that fill a box of any size: the corners keep their size, and the edges and the middle stretch.

use super::Properties;
use crate::{
    geometry::{Rect, Size, round},
    input::limits,
    raster::Cell,
};
use image::RgbaImage;

pub(crate) struct NineSlice {
    /// Left, top, right and bottom.
    margins: [i32; 4],
    /// Row by row. A margin of zero leaves some out.
    pieces: [Option<Cell>; 9],
}

impl NineSlice {
    /// Cuts up a cell that is wider and taller than its margins.
    pub fn new(cell: &Cell, margins: [u32; 4]) -> Self {
        let margins = margins.map(|margin| margin as i32);
        let whole = cell.size().rect();
        let piece = |area: Rect| {
            let pixel = |x, y| cell.row(area.top as u32 + y)[(area.left as u32 + x) as usize].into();
            (!area.is_empty()).then(|| Cell::new(RgbaImage::from_fn(area.size().width, area.size().height, pixel)))
        };
        Self { margins, pieces: areas(margins, [whole.width(), whole.height()]).map(piece) }
    }

    /// The pieces that show in a box of this width and height, each with its number and the area that it fills.
    pub fn pieces(&self, extent: [i32; 2]) -> impl Iterator<Item = (u64, &Cell, Rect)> {
        let pieces = (0..).zip(&self.pieces).zip(areas(self.margins, extent)).filter(|(_, area)| !area.is_empty());
        pieces.filter_map(|((number, cell), area)| Some((number, cell.as_ref()?, area)))
    }
}

/// The width and height of a nine-slice whose cell has this size.
pub(super) fn extent(cell: Size, properties: &Properties) -> [i32; 2] {
    let side = |given: Option<f64>, own: u32| given.map_or(own.into(), round).clamp(0, limits::SIDE) as i32;
    [side(properties.width, cell.width), side(properties.height, cell.height)]
}

fn areas([left, top, right, bottom]: [i32; 4], [width, height]: [i32; 2]) -> [Rect; 9] {
    let across = edges(left, right, width);
    let down = edges(top, bottom, height);
    std::array::from_fn(|number| {
        let row = number / 3;
        let column = number % 3;
        Rect { left: across[column], top: down[row], right: across[column + 1], bottom: down[row + 1] }
    })
}

/// Where the three parts of a side begin and end. Margins that do not fit share the side in proportion.
fn edges(first: i32, last: i32, length: i32) -> [i32; 4] {
    if first + last <= length {
        return [0, first, length - last, length];
    }
    let meeting = first * length / (first + last);
    [0, meeting, meeting, length]
}
