//! Sheets, tracks and sprites: what each sprite is on a frame.

mod animation;
mod layer;
mod pose;
mod recording;
mod sheet;
mod sprite;
mod track;

pub(super) use animation::{Animation, Clock, there_and_back};
pub(super) use layer::SpriteLayer;
pub(super) use pose::{LayerStyle, check_scale, opacity_byte, scroll};
pub(super) use recording::{Look, Row};
pub(super) use sheet::{Sheet, Sheets};
pub(super) use sprite::Sprite;
