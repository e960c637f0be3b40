//! Loads the pictures of sheets and cuts them into cells.

use crate::{
    Result,
    geometry::Size,
    import::{atlas::Atlas, grid, image::ColorKey},
    input::{At, Files, Named, try_map},
    raster::Cell,
    scene::{
        format::{SheetSpec, size_of},
        sprites::{Sheet, Sheets},
    },
};
use image::RgbaImage;
use std::sync::Arc;

pub(super) fn load_sheets(specs: &Named<SheetSpec>, files: &Files, fps: f64, at: At) -> Result<Sheets> {
    let all = try_map(&specs.0, |_, (name, spec)| load_sheet(spec, files, fps, at.key(name)).map(Arc::new))?;
    let numbers = specs.0.iter().map(|(name, _)| name.clone()).zip(0..).collect();
    Ok(Sheets { all, numbers })
}

fn load_sheet(spec: &SheetSpec, files: &Files, fps: f64, at: At) -> Result<Sheet> {
    let SheetSpec { image, images, color, atlas, size, cell, margin, spacing, color_key, animations } = spec;
    let needs = |key, given: bool, other, present: bool| {
        at.key(key).ensure(!given || present, format_args!("{key:?} goes with {other}"))
    };
    needs("size", size.is_some(), "\"color\"; an image is cut up by \"cell\"", color.is_some())?;
    needs("cell", cell.is_some(), "\"image\"", image.is_some())?;
    needs("margin", margin.is_some(), "\"cell\"", cell.is_some())?;
    needs("spacing", spacing.is_some(), "\"cell\"", cell.is_some())?;
    needs("color_key", color_key.is_some(), "pictures, not with \"color\"", color.is_none())?;

    let color_key = color_key.map(|color| ColorKey::AnyAlpha(color.0));
    let picture = |path: &str, at: At| at.follow(path, |path| crate::import::image::read(path, color_key, files));
    let whole = |image: Arc<RgbaImage>| Cell::region(image.clone(), Size::new(image.width(), image.height()).rect());
    let mut sheet = match (image, images, color, atlas) {
        (Some(path), None, None, None) => {
            let image = picture(path, at.key("image"))?;
            let [margin, spacing] = [margin, spacing].map(|gap| gap.unwrap_or_default().u32());
            Sheet::new(match cell {
                Some(cell) => cut_grid(&image, size_of(*cell), margin, spacing, files)
                    .map_err(|cause| at.key("cell").error(cause))?,
                None => vec![whole(image)],
            })
        }
        (None, Some(paths), None, None) => {
            let at = at.key("images");
            at.ensure(!paths.is_empty(), "a sheet needs at least one image")?;
            Sheet::new(try_map(paths, |index, path| picture(path, at.index(index)).map(whole))?)
        }
        (None, None, Some(color), None) => {
            let size = size_of(size.ok_or_else(|| at.error("a sheet with a \"color\" needs a \"size\""))?);
            files.reserve_pixels(Size::new(size.width, 1)).map_err(|cause| at.error(cause))?;
            Sheet::new(vec![Cell::solid(size, color.0)])
        }
        (None, None, None, Some(path)) => at
            .key("atlas")
            .follow(path, |path| Atlas::read(path, files, color_key))
            .map(|read| super::atlas::sheet(read, fps))?,
        _ => {
            return Err(at.error("a sheet needs exactly one of \"image\", \"images\", \"color\" and \"atlas\""));
        }
    };
    for (name, animation) in &animations.0 {
        sheet.define_animation(name, animation, at.key("animations").key(name))?;
    }
    Ok(sheet)
}

/// The whole cells of a grid, row by row. The error is the cause.
fn cut_grid(image: &Arc<RgbaImage>, cell: Size, margin: u32, spacing: u32, files: &Files) -> Result<Vec<Cell>, String> {
    let rects = grid::cut(image, cell, margin, spacing, files).map_err(|cause| cause.to_string())?;
    if rects.len() == 0 {
        return Err(format!("no {cell} cell fits in the {}x{} image", image.width(), image.height()));
    }
    Ok(rects.map(|rect| Cell::region(image.clone(), rect)).collect())
}
