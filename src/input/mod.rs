//! Reading files: text, images, JSON, limits, and errors that point at a place.

mod animation;
mod at;
mod cause;
mod decode;
mod document;
mod files;
mod json;
pub(crate) mod limits;
mod macros;
mod missing;
mod parallel;
mod suggest;
mod text;
mod trail;
mod values;

pub(crate) use animation::read_still;
pub(crate) use at::At;
pub(crate) use cause::{Cause, Locate, Location, cause};
pub(crate) use decode::{decode_image, decode_rgba, into_rgba};
pub(crate) use document::Document;
pub(crate) use files::{Files, beside, check_size};
pub(crate) use json::{JsonFile, tidy_cause};
pub(crate) use macros::{inline_schema, visit_plain_values, visited_by};
pub(crate) use missing::with_look_alike;
pub(crate) use parallel::try_map;
pub(crate) use suggest::{nearest, unknown};
pub(crate) use text::{TextFile, is_lfs_pointer, offset_in, read_bytes};
pub(crate) use values::parse_opaque_color;
pub(crate) use values::{Color, Fps, Named, OneOrMany, OpaqueColor, Pair, Real, Whole};
