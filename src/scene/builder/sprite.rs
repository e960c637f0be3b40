//! A sprite of a scene that a program builds.

use crate::{
    input::Whole,
    scene::{
        Align, Track,
        format::{AnimationRef, CellRef, SpriteSpec, TrackSpec, Written},
        sprites::{Anchor, with_properties},
    },
};
use std::{fmt, ops::Range};

/// A sprite for a [`SceneBuilder`](super::SceneBuilder).
#[derive(Clone)]
#[must_use]
pub struct SpriteBuilder(pub(super) SpriteSpec);

impl SpriteBuilder {
    /// A sprite that shows cell 0 of the sheet with this name.
    pub fn new(sheet: impl Into<String>) -> Self {
        Self(SpriteSpec { sheet: Some(sheet.into()), ..SpriteSpec::default() })
    }

    /// A text in the built-in font.
    pub fn text(text: impl Into<String>) -> Self {
        Self(SpriteSpec { text: Some(TrackSpec(Track::Constant(text.into()))), ..SpriteSpec::default() })
    }

    /// Sets a text in the font of the sheet with this name.
    pub fn font(mut self, sheet: impl Into<String>) -> Self {
        self.0.sheet = Some(sheet.into());
        self
    }

    /// Breaks the lines of a text at this width, and aligns them within it.
    pub fn wrap(mut self, width: u16, align: Align) -> Self {
        self.0.wrap = Some(Whole(width.into()));
        self.0.align = Some(Written(align));
        self
    }

    /// What reports, children and the camera call it.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.0.id = Some(id.into());
        self
    }

    /// The id of a sprite that carries it.
    pub fn parent(mut self, id: impl Into<String>) -> Self {
        self.0.parent = Some(id.into());
        self
    }

    /// The point of the cell that sits at its position and is the centre of rotation, scale and flips.
    pub fn anchor(mut self, x: i16, y: i16) -> Self {
        self.0.anchor = Some(Written(Anchor::Point([x.into(), y.into()])));
        self
    }

    /// The frames on which it is there.
    pub fn life(mut self, frames: Range<u32>) -> Self {
        self.0.from = Some(Whole(frames.start.into()));
        self.0.until = Some(Whole(frames.end.into()));
        self
    }

    /// The number of its cell. Default: 0.
    pub fn cell(mut self, track: impl Into<Track<u32>>) -> Self {
        self.0.cell = Some(TrackSpec(track.into().map(CellRef::Number)));
        self
    }

    /// Plays an animation of its sheet, in place of a cell.
    pub fn animation(mut self, name: &str) -> Self {
        self.0.animation = Some(TrackSpec(Track::Constant(AnimationRef(Some(name.into())))));
        self
    }
}

macro_rules! setters {
    (properties { $($(#[$doc:meta])* $key:ident: $Variant:ident($value:ty) -> $field:ty = $default:expr;)* }) => {
        impl SpriteBuilder {
            $(
                $(#[$doc])*
                pub fn $key(mut self, track: impl Into<Track<$value>>) -> Self {
                    self.0.$key = Some(TrackSpec(track.into()));
                    self
                }
            )*
        }
    };
}
with_properties!(setters! {});

impl fmt::Debug for SpriteBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpriteBuilder").field("id", &self.0.id).field("sheet", &self.0.sheet).finish_non_exhaustive()
    }
}
