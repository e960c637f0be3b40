//! The model of a screen and its bus.

mod presets;

use crate::geometry::{Rect, Size, total_area};
use serde::{Deserialize, Serialize};

/// What it costs to send pixels to a screen, and which rects the screen accepts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct DisplayModel {
    /// What starting a rect costs, in pixels' worth.
    pub rect_cost: u32,
    /// What a frame that sends anything costs besides, in pixels' worth. On e-paper it is the refresh.
    #[serde(skip_serializing_if = "is_zero")]
    pub frame_cost: u32,
    /// A rect's edges lie on multiples of this, or on the edge of the view.
    #[serde(skip_serializing_if = "is_one_pixel")]
    pub align: Size,
    /// Whether a rect always spans the view from side to side.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub whole_rows: bool,
    /// Bits sent for each pixel; 24 if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits_per_pixel: Option<u32>,
    /// Bits sent each second. With it, a report estimates bytes and time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bus_hz: Option<u64>,
}

fn is_zero(cost: &u32) -> bool {
    *cost == 0
}

fn is_one_pixel(size: &Size) -> bool {
    size.area() == 1
}

impl Default for DisplayModel {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl DisplayModel {
    const PLAIN: Self = Self {
        rect_cost: 128,
        frame_cost: 0,
        align: Size::new(1, 1),
        whole_rows: false,
        bits_per_pixel: None,
        bus_hz: None,
    };

    /// The smallest rect that the screen accepts.
    pub(crate) fn unit(&self, view: Size) -> Size {
        Size::new(if self.whole_rows { view.width } else { self.align.width }.max(1), self.align.height.max(1))
    }

    /// Grows each rect to one that the screen accepts, and cuts it to the view.
    pub fn fit(&self, rects: &mut Vec<Rect>, view: Size) {
        let unit = self.unit(view);
        rects.retain_mut(|rect| rect.intersection(view.rect()).map(|inside| *rect = inside).is_some());
        if !is_one_pixel(&unit) {
            rects.iter_mut().for_each(|rect| *rect = self.aligned(*rect, view));
        }
    }

    /// The smallest rect that the screen accepts around one that lies in the view.
    pub(crate) fn aligned(&self, rect: Rect, view: Size) -> Rect {
        let unit = self.unit(view);
        if is_one_pixel(&unit) { rect } else { rect.snapped_outward(unit).intersection(view.rect()).unwrap_or(rect) }
    }

    /// What a frame costs that sends `rects`: their pixels, the price of each, and if there are any, the frame's.
    pub fn cost(&self, rects: &[Rect]) -> u64 {
        self.cost_of(total_area(rects), rects.len() as u64)
    }

    /// The same from the number of pixels and of rects.
    pub(crate) fn cost_of(&self, pixels: u64, rects: u64) -> u64 {
        if rects == 0 { 0 } else { pixels + rects * u64::from(self.rect_cost) + u64::from(self.frame_cost) }
    }

    /// The bytes of this many pixels.
    pub fn bytes(&self, pixels: u64) -> u64 {
        self.bits(pixels).div_ceil(8) as u64
    }

    /// With a bus speed, how long the bus is busy for `cost`, rounded up to the microsecond.
    pub fn milliseconds(&self, cost: u64) -> Option<f64> {
        let hz = u128::from(self.bus_hz.filter(|&hz| hz > 0)?);
        Some((self.bits(cost) * 1_000_000).div_ceil(hz) as f64 / 1e3)
    }

    fn bits(&self, pixels: u64) -> u128 {
        u128::from(pixels) * u128::from(self.bits_per_pixel.unwrap_or(24))
    }
}
