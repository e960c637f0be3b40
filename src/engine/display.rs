use crate::geometry::{Rect, Size};
use serde::{Deserialize, Serialize};

/// What it costs to send pixels to a screen, and which rects the screen accepts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct DisplayModel {
    /// What starting a rect costs, in pixels' worth.
    pub rect_cost: u32,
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

fn is_one_pixel(size: &Size) -> bool {
    size.area() == 1
}

impl Default for DisplayModel {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl DisplayModel {
    const PLAIN: Self =
        Self { rect_cost: 128, align: Size::new(1, 1), whole_rows: false, bits_per_pixel: None, bus_hz: None };

    /// The built-in kinds of screen, by name. `docs/optimising.md` says where their figures come from.
    pub const PRESETS: [(&str, Self); 4] = [
        ("spi-lcd", Self { rect_cost: 200, bits_per_pixel: Some(16), bus_hz: Some(40_000_000), ..Self::PLAIN }),
        (
            "memory-lcd",
            Self { rect_cost: 16, whole_rows: true, bits_per_pixel: Some(1), bus_hz: Some(4_600_000), ..Self::PLAIN },
        ),
        ("epaper", Self { rect_cost: 7000, align: Size::new(8, 1), bits_per_pixel: Some(1), ..Self::PLAIN }),
        ("remote", Self { rect_cost: 4096, ..Self::PLAIN }),
    ];

    /// One of the [presets](Self::PRESETS).
    pub fn preset(name: &str) -> Option<Self> {
        Self::PRESETS.into_iter().find_map(|(known, model)| (known == name).then_some(model))
    }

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

    /// The pixels of `rects`, plus the price of each rect.
    pub fn cost(&self, rects: &[Rect]) -> u64 {
        rects.iter().map(|rect| rect.area() + u64::from(self.rect_cost)).sum()
    }

    /// With a bus speed, the bytes of `screen` pixels and the microseconds that the bus is busy for `cost`.
    pub fn estimate(&self, screen: u64, cost: u64) -> Option<(u64, u64)> {
        let bits = |pixels: u64| u128::from(pixels) * u128::from(self.bits_per_pixel.unwrap_or(24));
        let hz = u128::from(self.bus_hz.filter(|&hz| hz > 0)?);
        Some((bits(screen).div_ceil(8) as u64, (bits(cost) * 1_000_000).div_ceil(hz) as u64))
    }
}
