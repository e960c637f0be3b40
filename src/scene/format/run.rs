use super::Side;
use crate::{
    engine::Buffering,
    input::{Real, Whole, inline_schema, visit_plain_values, visited_by},
    pipeline::Deadline,
};
use serde::{
    Deserialize,
    de::{self, MapAccess, Visitor, value::MapAccessDeserializer},
};
use std::fmt;

type Count = Whole<0, { 1 << 53 }>;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object of engine settings")]
pub(crate) struct EngineSpec {
    /// How many surfaces the engine paints. Default: double.
    pub buffer: Option<Buffering>,
    /// The size of a partial buffer, in rows as wide as the view. Larger rects are cut into strips. Default: no limit.
    pub buffer_rows: Option<Side>,
    /// Which rects it repaints. Default: ronin.
    #[cfg_attr(test, schemars(extend("enum" = ["ronin", "full", "bbox", "region", "grid", "merge", "lvgl", "slint", "trim", "optimal", null])))]
    pub strategy: Option<String>,
    /// What a rect costs: a preset such as spi-lcd or st7789, the path of a display file, or its content.
    pub display: Option<DisplayChoice>,
    /// When to drop a frame: a count of blitted pixels, or a time such as "8ms". Default: never.
    pub deadline: Option<DeadlineSpec>,
}

/// What it costs to send pixels to a screen.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a display, which is an object")]
pub(crate) struct DisplaySpec {
    /// What starting a rect costs, in pixels' worth. Default: 128.
    pub rect_cost: Option<Whole<0, { u32::MAX as i64 }>>,
    /// What a frame that sends anything costs besides, in pixels' worth. Default: 0.
    pub frame_cost: Option<Whole<0, { u32::MAX as i64 }>>,
    /// A rect's edges lie on multiples of these, across and down. Default: [1, 1].
    pub align: Option<[Side; 2]>,
    /// Whether a rect always spans the view from side to side. Default: false.
    pub whole_rows: Option<bool>,
    /// Bits sent for each pixel. Default: 24.
    pub bits_per_pixel: Option<Whole<1, 128>>,
    /// Bits sent each second. With it, the report estimates bytes and time.
    pub bus_hz: Option<Whole<1, { 1 << 53 }>>,
}

pub(crate) enum DisplayChoice {
    NameOrPath(String),
    Inline(DisplaySpec),
}

struct DisplayVisitor;

impl<'de> Visitor<'de> for DisplayVisitor {
    type Value = DisplayChoice;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a display's name, a path or an object")
    }

    visit_plain_values!(String, DisplayChoice::NameOrPath, visit_str: &str);

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<DisplayChoice, A::Error> {
        DisplaySpec::deserialize(MapAccessDeserializer::new(map)).map(DisplayChoice::Inline)
    }
}

visited_by!([] DisplayChoice, DisplayVisitor);
inline_schema!([] DisplayChoice, |types| {"anyOf": [{"type": "string"}, types.subschema_for::<DisplaySpec>()]});

pub(crate) struct DeadlineSpec(pub Deadline);

impl Visitor<'_> for DeadlineSpec {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a count of pixels, or a time such as \"8ms\"")
    }

    visit_plain_values!(Count, |pixels| Self(Deadline::Pixels(pixels.0 as u64)), visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        text.parse().map(Self).map_err(E::custom)
    }
}

visited_by!([] DeadlineSpec, Self(Deadline::Pixels(0)));
inline_schema!([] DeadlineSpec, |_| {"type": ["integer", "string"], "minimum": 0, "pattern": "^([0-9]+|[0-9.]+ ?ms)$"});

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with \"frame\", \"refresh\" or \"total\"")]
pub(crate) struct BudgetSpec {
    /// Limits for each frame but frame 0.
    pub frame: Option<LimitsSpec>,
    /// Limits that replace "frame" on frames that are refreshes.
    pub refresh: Option<LimitsSpec>,
    /// Limits for the sums over the run, frame 0 included.
    pub total: Option<LimitsSpec>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object of counts and their limits")]
pub(crate) struct LimitsSpec {
    /// Pixels copied from the backdrop.
    pub erased: Option<Count>,
    /// Pixels in the rects of the sprites drawn.
    pub drawn: Option<Count>,
    /// Pixels copied to the canvas from the offscreen buffer.
    pub presented: Option<Count>,
    /// Pixels erased, drawn and presented.
    pub blitted: Option<Count>,
    /// Pixels written to the canvas.
    pub screen: Option<Count>,
    /// Pixels that differ from the frame before.
    pub changed: Option<Count>,
    /// Pixels that show a colour that is neither their old nor their new one.
    pub flicker: Option<Count>,
    /// Pixels written to the canvas, plus the price of each rect.
    pub cost: Option<Count>,
    /// Rects written to the canvas.
    pub rects: Option<Count>,
    /// Frames that repaint the whole view.
    pub refreshes: Option<Count>,
    /// Frames that miss their deadline.
    pub dropped: Option<Count>,
    /// Bytes of the pixels written to the canvas, at the display's bits for a pixel.
    pub bytes: Option<Count>,
    /// Milliseconds on the display's bus, which must have a speed.
    pub estimated_ms: Option<Real<{ 1 << 53 }>>,
}
