//! A sprite of a trace as its lines so far have left it.

use crate::{
    import::trace::{Name, Trace, TraceLine},
    scene::{
        Align,
        format::{SpriteKey, SpriteValue, TracedCell},
        sprites::{Anchor, Properties, Property},
    },
};

#[derive(Clone)]
pub(super) struct SpriteState {
    pub setup: SetupNames,
    pub text: Option<Name>,
    /// All but the position, which changes too often to share.
    pub properties: Properties,
    pub position: [f64; 2],
    pub cell: u32,
    /// Overrides `cell`.
    pub cell_name: Option<Name>,
    /// And the frame on which it began.
    pub animation: Option<(Name, u32)>,
}

/// A sprite's setup, before its names are looked up.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct SetupNames {
    pub sheet: Option<Name>,
    pub layer: Option<Name>,
    pub parent: Option<Name>,
    pub anchor: Option<Anchor>,
    pub align: Align,
    pub wrap: Option<u32>,
    pub has_text: bool,
}

impl SpriteState {
    pub fn new() -> Self {
        Self {
            setup: SetupNames::default(),
            text: None,
            properties: Properties::DEFAULT,
            position: [0.0; 2],
            cell: 0,
            cell_name: None,
            animation: None,
        }
    }

    pub fn take_in(&mut self, line: &TraceLine, trace: &Trace<SpriteKey>) {
        let name = |token| trace.name(line, token);
        for &value in trace.values(line) {
            match value {
                SpriteValue::Property(Property::X(x)) => self.position[0] = x,
                SpriteValue::Property(Property::Y(y)) => self.position[1] = y,
                SpriteValue::Property(property) => self.properties.set(property),
                SpriteValue::Sheet(sheet) => self.setup.sheet = Some(name(sheet)),
                SpriteValue::Layer(layer) => self.setup.layer = Some(name(layer)),
                SpriteValue::Parent(parent) => self.setup.parent = parent.map(name),
                SpriteValue::Anchor(anchor) => self.setup.anchor = Some(anchor.0),
                SpriteValue::Align(align) => self.setup.align = align.0,
                SpriteValue::Wrap(wrap) => self.setup.wrap = Some(wrap.u32()),
                SpriteValue::Text(text) => {
                    self.text = text.map(name);
                    self.setup.has_text = true;
                }
                SpriteValue::Cell(TracedCell::Number(number)) => {
                    self.cell = number;
                    self.cell_name = None;
                }
                SpriteValue::Cell(TracedCell::Name(cell)) => self.cell_name = Some(name(cell)),
                SpriteValue::Animation(next) if next.map(name) == self.animation.map(|(playing, _)| playing) => {}
                SpriteValue::Animation(next) => self.animation = next.map(|next| (name(next), line.frame)),
            }
        }
    }
}
