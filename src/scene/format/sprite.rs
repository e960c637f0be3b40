//! The keys of a sprite, declared once for the scene file, the schema and traces.

use super::{
    AnimationRef, CellRef, FrameNumber, Side, TrackSpec, Written,
    words::{TracedCell, TracedValue},
};
use crate::{
    import::trace::{Key, Names, Token},
    scene::{
        Align,
        sprites::{Anchor, Property, with_properties},
    },
};
use serde::{Deserialize, Deserializer};

/// A line is `key: Variant(what a trace holds) -> what a scene holds;`. The model's properties follow, as tracks.
macro_rules! declare {
    (
        keys { $($(#[$doc:meta])* $key:ident: $Variant:ident($traced:ty) -> $written:ty;)* }
        properties {
            $($(#[$property_doc:meta])* $property:ident: $Property:ident($value:ty) -> $_field:ty = $_default:expr;)*
        }
    ) => {
        /// Something that moves. From "cell" on, each key is a track: a value, a list with one for each frame, or keys.
        #[derive(Clone, Default, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[cfg_attr(
            test,
            schemars(extend("anyOf" = [{"required": ["sheet"]}, {"required": ["text"]}, {"required": ["id"]}]))
        )]
        #[serde(deny_unknown_fields, expecting = "a sprite, which is an object")]
        pub(crate) struct SpriteSpec {
            /// What reports, children and the camera call it. Default: SHEET#n, from 0 among that sheet's sprites.
            pub id: Option<String>,
            /// The frame on which it is added. Default: 0, or its parent's.
            pub from: Option<FrameNumber>,
            /// The frame on which it is removed. Default: never.
            pub until: Option<FrameNumber>,
            $($(#[$doc])* pub $key: Option<$written>,)*
            $($(#[$property_doc])* pub $property: Option<TrackSpec<$value>>,)*
        }

        /// A key that a sprite may have in a scene and in a trace.
        #[derive(Clone, Copy)]
        pub(crate) enum SpriteKey {
            $($Variant,)*
            $($Property,)*
        }

        /// What one key of a trace's line says.
        #[derive(Clone, Copy)]
        pub(crate) enum SpriteValue {
            $($Variant($traced),)*
            Property(Property),
        }

        impl SpriteSpec {
            /// A bit for each [`SpriteKey`] that it has, by number.
            pub fn keys(&self) -> u64 {
                $((u64::from(self.$key.is_some()) * SpriteKey::$Variant.bit()) |)*
                $((u64::from(self.$property.is_some()) * SpriteKey::$Property.bit()))|*
            }
        }

        impl Key for SpriteKey {
            type Value = SpriteValue;

            fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($key) => Some(Self::$Variant),)*
                    $(stringify!($property) => Some(Self::$Property),)*
                    _ => None,
                }
            }

            fn names() -> &'static [&'static str] {
                &[$(stringify!($key),)* $(stringify!($property),)*]
            }

            fn number(self) -> usize {
                self as usize
            }

            fn is_common_word(self) -> bool {
                self.bit() & COMMON_WORDS != 0
            }

            fn read<'de, D: Deserializer<'de>>(self, value: D, names: &mut Names) -> Result<SpriteValue, D::Error> {
                Ok(match self {
                    $(Self::$Variant => SpriteValue::$Variant(<$traced>::read(value, names)?),)*
                    $(Self::$Property => SpriteValue::Property(Property::$Property(Written::deserialize(value)?.0)),)*
                })
            }
        }
    };
}

with_properties!(declare! {
    keys {
        /// The sheet that its cells or glyphs come from. Default: the built-in font, if it has a "text".
        sheet: Sheet(Token) -> String;
        /// The sprite layer that it is on. Default: its parent's, or the first.
        layer: Layer(Token) -> String;
        /// The id of a sprite that carries it.
        parent: Parent(Option<Token>) -> String;
        /// The point of the cell that sits at x, y and is the centre of rotation, scale and flips; or "pivot" for each
        /// atlas frame's own. Default: [0, 0].
        anchor: Anchor(Written<Anchor>) -> Written<Anchor>;
        /// Where the lines of its text stand, within "wrap" or else the longest line. Default: left.
        align: Align(Written<Align>) -> Written<Align>;
        /// The width in pixels at which the lines of its text break.
        wrap: Wrap(Side) -> Side;
        /// A cell number, or an atlas frame's name. Default: 0.
        cell: Cell(TracedCell) -> TrackSpec<CellRef>;
        /// An animation's name, which overrides "cell"; or null. Default: null.
        animation: Animation(Option<Token>) -> TrackSpec<AnimationRef>;
        /// What it says, in place of a cell.
        text: Text(Option<Token>) -> TrackSpec<String>;
    }
});

/// The keys that games also use for data of their own.
const COMMON_WORDS: u64 =
    SpriteKey::TEXT | SpriteKey::NINE_SLICE | SpriteKey::Parent.bit() | SpriteKey::Flash.bit() | SpriteKey::Blend.bit();

impl SpriteKey {
    /// The keys that only a sprite with cells has a use for.
    pub const CELLS: u64 = Self::Cell.bit() | Self::Animation.bit();
    /// Likewise, a text.
    pub const TEXT: u64 =
        Self::Text.bit() | Self::Number.bit() | Self::Reveal.bit() | Self::Align.bit() | Self::Wrap.bit();
    /// Likewise, a nine-slice.
    pub const NINE_SLICE: u64 = Self::Width.bit() | Self::Height.bit();

    pub const fn bit(self) -> u64 {
        1 << self as u32
    }
}
