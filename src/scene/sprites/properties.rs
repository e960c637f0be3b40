//! The plain values of a sprite, each declared once.
//!
//! The table in [`with_properties`] gives the model its fields and tracks, the scene file and traces their keys, the
//! schema its descriptions and the builder its methods. To add a property, add a line there and use its value in
//! [`Properties::transform`] or wherever it has its effect. The palette asks the transform, so it follows.

use super::opacity_byte;
use crate::{raster::Transform, scene::Track};

/// Calls a macro with its own arguments and then the table. A line is `key: Variant(value) -> field = default;`.
macro_rules! with_properties {
    ($then:ident! { $($arguments:tt)* }) => {
        $then! {
            $($arguments)*
            properties {
                /// Its place across the plane, or from its parent's anchor. Default: 0.
                x: X(f64) -> f64 = 0.0;
                /// Its place down the plane, or from its parent's anchor. Default: 0.
                y: Y(f64) -> f64 = 0.0;
                /// Higher is nearer, within its layer. A child is behind its parent if this is below 0. Default: 0.
                z: Z(f64) -> f64 = 0.0;
                /// Moves it across without changing its place in the order. Default: 0.
                offset_x: OffsetX(f64) -> f64 = 0.0;
                /// Moves it down without changing its place in the order, as for a jump. Default: 0.
                offset_y: OffsetY(f64) -> f64 = 0.0;
                /// Degrees clockwise. Default: 0.
                rotation: Rotation(f64) -> f64 = 0.0;
                /// Its size along both axes. Default: 1.
                scale: Scale(f64) -> f64 = 1.0;
                /// Multiplies "scale" across. Default: 1.
                scale_x: ScaleX(f64) -> f64 = 1.0;
                /// Multiplies "scale" down. Default: 1.
                scale_y: ScaleY(f64) -> f64 = 1.0;
                /// From 0 to 1. Default: 1.
                opacity: Opacity(f64) -> f64 = 1.0;
                /// Multiplies its colours. Default: #ffffff.
                tint: Tint([u8; 3]) -> [u8; 3] = [255; 3];
                /// A colour that its own move towards, as far as its alpha says: #ffffffc0 for a hit. Default: #00000000.
                flash: Flash([u8; 4]) -> [u8; 4] = [0; 4];
                /// How it combines with what is under it. Default: normal.
                blend: Blend($crate::raster::Blend) -> $crate::raster::Blend = $crate::raster::Blend::Normal;
                /// Whether it is drawn. Default: true.
                visible: Visible(bool) -> bool = true;
                /// Mirrors it left to right. Default: false.
                flip_x: FlipX(bool) -> bool = false;
                /// Mirrors it top to bottom. Default: false.
                flip_y: FlipY(bool) -> bool = false;
                /// Rounded, it fills each {} of the text; {:02} pads it with zeros to two digits.
                number: Number(f64) -> Option<f64> = None;
                /// How many characters of the text show. Default: all.
                reveal: Reveal(f64) -> Option<f64> = None;
                /// The width of a nine-slice. Default: its cell's.
                width: Width(f64) -> Option<f64> = None;
                /// The height of a nine-slice. Default: its cell's.
                height: Height(f64) -> Option<f64> = None;
            }
        }
    };
}
pub(crate) use with_properties;

macro_rules! declare {
    (properties { $($(#[$doc:meta])* $key:ident: $Variant:ident($value:ty) -> $field:ty = $default:expr;)* }) => {
        /// The values of a sprite on one frame.
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) struct Properties {
            $(pub $key: $field,)*
        }

        /// One of them.
        #[derive(Clone, Copy)]
        pub(crate) enum Property {
            $($Variant($value),)*
        }

        /// One of them over time.
        pub(crate) enum PropertyTrack {
            $($Variant(Track<$value>),)*
        }

        impl Properties {
            pub const DEFAULT: Self = Self { $($key: $default,)* };

            #[inline]
            pub fn set(&mut self, property: Property) {
                match property {
                    $(Property::$Variant(value) => self.$key = value.into(),)*
                }
            }
        }

        impl PropertyTrack {
            /// Sets its value on `frame`, for a sprite that was added on `from`.
            #[inline]
            pub fn apply(&self, frame: u32, from: u32, properties: &mut Properties) {
                match self {
                    $(Self::$Variant(track) => properties.$key = track.mixed(frame, from).into(),)*
                }
            }

            /// Whether `test` holds for any of the values that were given.
            pub fn any(&self, mut test: impl FnMut(Property) -> bool) -> bool {
                match self {
                    $(Self::$Variant(track) => track.values().any(|&value| test(Property::$Variant(value))),)*
                }
            }
        }
    };
}
with_properties!(declare! {});

impl Properties {
    /// Along x and y.
    #[inline]
    pub fn scales(&self) -> [f64; 2] {
        [self.scale * self.scale_x, self.scale * self.scale_y]
    }

    #[inline]
    pub fn flips(&self) -> [bool; 2] {
        [self.flip_x, self.flip_y]
    }

    #[inline]
    pub fn transform(&self, anchor: Option<[i32; 2]>) -> Transform {
        Transform {
            anchor,
            rotation: self.rotation,
            scale: self.scales(),
            flip: self.flips(),
            tint: self.tint,
            opacity: opacity_byte(self.opacity),
            flash: self.flash,
            blend: self.blend,
        }
    }
}
