use crate::{geometry::Rect, raster::Placement};
use std::cmp::Ordering;

/// One sprite as one update sees it. The engine tells what changed by comparing stamps that have the same id.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp<'art> {
    /// Stays with a sprite from update to update, and differs between the sprites of one source.
    pub id: u64,
    /// Lower layers are drawn first.
    pub layer: u32,
    /// Within a layer, lower is drawn first.
    pub z: f64,
    /// Where `z` is equal, lower is drawn first. Stamps that still tie keep their order.
    pub row: i64,
    /// What to draw, and where.
    pub placement: Placement<'art>,
    /// Which source gave it, so that sources need not agree on ids.
    pub(crate) source: u32,
}

impl<'art> Stamp<'art> {
    /// A stamp with a `z` and `row` of zero.
    #[inline]
    pub fn new(id: u64, layer: u32, placement: Placement<'art>) -> Self {
        Self { id, layer, z: 0.0, row: 0, placement, source: 0 }
    }

    /// The rect of the view that it may paint.
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.placement.bounds()
    }

    /// Unique among the stamps of an update.
    pub(crate) fn key(&self) -> (u32, u64) {
        (self.source, self.id)
    }

    fn drawing_order(&self, other: &Self) -> Ordering {
        // Adding zero turns -0.0 into 0.0.
        let by_z = || (self.z + 0.0).total_cmp(&(other.z + 0.0));
        self.layer.cmp(&other.layer).then_with(by_z).then(self.row.cmp(&other.row))
    }
}

pub(crate) fn sort_for_drawing(stamps: &mut [Stamp]) {
    stamps.sort_by(Stamp::drawing_order);
}
