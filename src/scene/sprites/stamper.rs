//! From a pose in the plane to its stamps.

use super::{Art, Font, Pose, Sheet, TextStyle, family::Axes, nine_slice, text::TextLayout};
use crate::{
    engine::Stamp,
    geometry::{Point, Rect, round},
    raster::{Placement, Transform},
};

/// A stamp's id has its sprite's number in these low bits, which hold as many sprites as the largest file can name.
/// The rest tell its glyphs or pieces apart.
const SPRITE_BITS: u32 = 26;

/// How far back along its own axes each piece of a nine-slice is moved, in pixels. Pieces are sampled one by one, so
/// a pixel whose centre lay exactly between two might otherwise show both or neither.
const TIE_BREAK: f64 = 1.0 / 4096.0;

/// The number of the sprite that gave the stamp with this id.
pub(super) fn sprite_of(id: u64) -> usize {
    (id % (1 << SPRITE_BITS)) as usize
}

/// What the stamps of a family share.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub scroll: Point,
    pub z: f64,
    pub row: i64,
}

pub(super) struct Stamper<'art, 'out> {
    fonts: &'art [Font],
    layer: u32,
    view: Rect,
    stamps: &'out mut Vec<Stamp<'art>>,
    /// Kept from text to text for its buffers.
    layout: TextLayout<'art>,
}

impl<'art, 'out> Stamper<'art, 'out> {
    pub fn new(fonts: &'art [Font], layer: u32, view: Rect, stamps: &'out mut Vec<Stamp<'art>>) -> Self {
        Self { fonts, layer, view, stamps, layout: TextLayout::default() }
    }

    #[inline(always)]
    pub fn stamp(&mut self, pose: &Pose<'art>, order: Order) {
        let position = pose.position() + pose.offset() - order.scroll;
        match &pose.setup.art {
            _ if !pose.properties.visible => {}
            Art::Nothing => {}
            Art::Cells(sheet) if sheet.nine_slices.is_empty() => {
                let transform = pose.properties.transform(pose.anchor());
                let placed = Placement::new(&sheet.cells[pose.cell as usize], position, &transform, self.view);
                self.push(pose, 0, order, placed);
            }
            Art::Cells(sheet) => self.stamp_pieces(*pose, sheet, position, order),
            Art::Text(style) => self.stamp_glyphs(*pose, style, position, order),
        }
    }

    #[inline(always)]
    fn push(&mut self, pose: &Pose, part: u64, order: Order, placed: Option<Placement<'art>>) {
        if let Some(placed) = placed {
            let id = part << SPRITE_BITS | u64::from(pose.sprite);
            self.stamps.push(Stamp { z: order.z, row: order.row, ..Stamp::new(id, self.layer, placed) });
        }
    }

    /// Every glyph turns about the text's anchor, so together they are sampled exactly as one cell would be.
    fn stamp_glyphs(&mut self, pose: Pose<'art>, style: &TextStyle, position: Point, order: Order) {
        let font = &self.fonts[style.font as usize];
        if self.is_far_out(&pose, font.radius(pose.text, style), position) {
            return;
        }
        let mut layout = std::mem::take(&mut self.layout);
        layout.set(pose.text, pose.properties.number, font, style);
        let [x, y] = anchor_of_box(&pose, layout.extent);
        let mut transform = pose.properties.transform(None);
        for letter in layout.revealed(pose.properties.reveal) {
            let Some(cell) = &letter.glyph.cell else { continue };
            transform.anchor = Some([x - letter.corner[0], y - letter.corner[1]]);
            self.push(&pose, letter.key, order, Placement::new(cell, position, &transform, self.view));
        }
        self.layout = layout;
    }

    /// Whether nothing within `radius` of a sprite's top-left, before scaling, can be in view.
    fn is_far_out(&self, pose: &Pose, radius: f64, position: Point) -> bool {
        let [anchor_x, anchor_y] = pose.anchor().unwrap_or_default().map(f64::from);
        let [scale_x, scale_y] = pose.properties.scales().map(f64::abs);
        let reach = (radius + anchor_x.abs() + anchor_y.abs()) * scale_x.max(scale_y);
        let outside = |at: i64, side: i32| (-at).max(at - i64::from(side)) as f64 > reach;
        outside(position.x, self.view.right) || outside(position.y, self.view.bottom)
    }

    fn stamp_pieces(&mut self, pose: Pose<'art>, sheet: &'art Sheet, position: Point, order: Order) {
        let extent = nine_slice::extent(sheet.cells[pose.cell as usize].size(), &pose.properties);
        let [anchor_x, anchor_y] = anchor_of_box(&pose, extent);
        let axes = Axes::of(&pose.properties);
        let tie_break = axes.turn(axes.scale.map(|scale| -TIE_BREAK * scale.signum()));
        let unflipped = Transform { flip: [false; 2], ..pose.properties.transform(None) };
        for (part, cell, area) in sheet.nine_slices[pose.cell as usize].pieces(extent) {
            let corner = axes.scale_and_turn([area.left - anchor_x, area.top - anchor_y].map(f64::from));
            let corner = [corner[0] + tie_break[0], corner[1] + tie_break[1]];
            let whole = Point::new(round(corner[0]), round(corner[1]));
            let nudge = [corner[0] - whole.x as f64, corner[1] - whole.y as f64];
            let scale = [
                axes.scale[0] * f64::from(area.width()) / f64::from(cell.size().width),
                axes.scale[1] * f64::from(area.height()) / f64::from(cell.size().height),
            ];
            let placed = Placement::nudged(cell, position + whole, nudge, &Transform { scale, ..unflipped }, self.view);
            self.push(&pose, part, order, placed);
        }
    }
}

/// The point of a sprite's box that stands at its position. Mirroring about the far side is a flip in place.
fn anchor_of_box(pose: &Pose, extent: [i32; 2]) -> [i32; 2] {
    pose.anchor().unwrap_or_else(|| [0, 1].map(|axis| if pose.properties.flips()[axis] { extent[axis] } else { 0 }))
}
