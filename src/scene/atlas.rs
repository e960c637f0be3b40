use super::sheet::Sheet;
use crate::{InputError, Result, input::Files, raster::Rgb};
use std::path::Path;

pub(super) fn load(path: &Path, _files: &Files, _color_key: Option<Rgb>, _fps: f64) -> Result<Sheet> {
    Err(InputError::whole(path, "atlases cannot be read yet"))
}
