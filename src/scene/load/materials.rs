//! What every part of loading needs to know.

use crate::{geometry::Size, input::Files};

#[derive(Clone, Copy)]
pub(super) struct Materials<'a> {
    pub files: &'a Files,
    pub view: Size,
    pub fps: f64,
    pub frames: u32,
}
