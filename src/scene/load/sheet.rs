//! Loads one sheet: reads its pictures or its font, and cuts it into cells.

use super::{Materials, atlas, sheets::SheetArt};
use crate::{
    Result,
    geometry::Size,
    import::{
        self,
        font::{self, FontOptions, GridFont},
        grid,
        image::ColorKey,
    },
    input::{At, Cause, Files, Locate, OneOrMany, check_size, try_map},
    raster::Cell,
    scene::{
        format::{AnimationRepeat, AnimationSpec, CellRef, ImageRef, SheetSpec, size_of},
        sprites::{Animation, Clock, NineSlice, Sheet, there_and_back},
    },
};
use image::RgbaImage;
use std::sync::Arc;

pub(super) fn load_sheet(spec: &SheetSpec, materials: Materials, at: At) -> Result<SheetArt> {
    check_keys(spec, at)?;
    let files = materials.files;
    let color_key = spec.color_key.map(|color| ColorKey::AnyAlpha(color.0));
    let picture = |path: &str, at: At| at.follow(path, |path| import::image::read(path, color_key, files));
    let mut typeface = None;
    let mut sheet = match (&spec.image, &spec.images, spec.color, &spec.atlas, &spec.font) {
        (Some(image), None, None, None, None) => {
            let image = match image {
                ImageRef::Path(path) => picture(path, at.key("image"))?,
                ImageRef::Given(image) => {
                    files.reserve_pixels(image_size(image)).map(|()| image.clone()).at(at.key("image"))?
                }
            };
            let cells;
            (cells, typeface) = cut(image, spec, files, at)?;
            Sheet::new(cells)
        }
        (None, Some(paths), None, None, None) => {
            let at = at.key("images");
            at.ensure(!paths.is_empty(), "a sheet needs at least one image")?;
            Sheet::new(try_map(paths, |index, path| picture(path, at.index(index)).map(whole))?)
        }
        (None, None, Some(color), None, None) => Sheet::new(vec![plain_cell(color.0, spec, files, at)?]),
        (None, None, None, Some(path), None) => {
            let read = |path: &_| import::read_atlas(path, spec.only.as_deref(), color_key, files);
            atlas::sheet(at.key("atlas").follow(path, read)?, materials.fps)
        }
        (None, None, None, None, Some(path)) => {
            let options = FontOptions { size: font_size(spec, at)?, antialias: spec.antialias, color_key };
            let typeface = at.key("font").follow(path, |path| font::read(path, options, files))?;
            return Ok(SheetArt { cells: None, typeface: Some(typeface) });
        }
        _ => {
            return Err(at.error(r#"a sheet needs exactly one of "image", "images", "color", "atlas" and "font""#));
        }
    };
    sheet.nine_slices = nine_slices(&sheet.cells, spec, files).at(at.key("slice"))?;
    for (name, spec) in &spec.animations.0 {
        let animation = animation(spec, &sheet, at.key("animations").key(name))?;
        sheet.add_animation(name.clone(), animation);
    }
    Ok(SheetArt { cells: Some(Arc::new(sheet)), typeface: typeface.map(|font| Box::new(font) as _) })
}

/// Refuses a key that means nothing for this form of sheet.
fn check_keys(spec: &SheetSpec, at: At) -> Result<()> {
    let goes_with = |key, is_given: bool, other, has_other: bool| {
        at.key(key).ensure(!is_given || has_other, format_args!("{key:?} goes with {other}"))
    };
    let has_size = spec.color.is_some() || spec.font.is_some();
    goes_with("size", spec.size.is_some(), r#""color" or "font"; an image is cut up by "cell""#, has_size)?;
    goes_with("cell", spec.cell.is_some(), r#""image""#, spec.image.is_some())?;
    goes_with("margin", spec.margin.is_some(), r#""cell""#, spec.cell.is_some())?;
    goes_with("spacing", spec.spacing.is_some(), r#""cell""#, spec.cell.is_some())?;
    goes_with("only", spec.only.is_some(), r#""atlas""#, spec.atlas.is_some())?;
    goes_with("chars", spec.chars.is_some(), r#""cell""#, spec.cell.is_some())?;
    goes_with("antialias", spec.antialias.is_some(), r#""font""#, spec.font.is_some())?;
    goes_with("color_key", spec.color_key.is_some(), r#"pictures, not with "color""#, spec.color.is_none())?;
    goes_with("slice", spec.slice.is_some(), r#"cells, not with "font""#, spec.font.is_none())?;
    goes_with("animations", !spec.animations.0.is_empty(), r#"cells, not with "font""#, spec.font.is_none())
}

fn image_size(image: &RgbaImage) -> Size {
    Size::new(image.width(), image.height())
}

fn whole(image: Arc<RgbaImage>) -> Cell {
    let rect = image_size(&image).rect();
    Cell::region(image, rect)
}

/// The cells of an image, row by row, and the font that they make if they have characters.
fn cut(image: Arc<RgbaImage>, spec: &SheetSpec, files: &Files, at: At) -> Result<(Vec<Cell>, Option<GridFont>)> {
    let Some(cell) = spec.cell.map(size_of) else { return Ok((vec![whole(image)], None)) };
    let [margin, spacing] = [spec.margin, spec.spacing].map(|gap| gap.unwrap_or_default().u32());
    check_size(cell).at(at.key("cell"))?;
    let rects: Vec<_> = grid::cut(&image, cell, margin, spacing, files).at(at.key("cell"))?.collect();
    at.key("cell")
        .ensure(!rects.is_empty(), format_args!("no {cell} cell fits in the {} image", image_size(&image)))?;
    let cells = rects.iter().map(|&rect| Cell::region(image.clone(), rect)).collect();
    let Some(characters) = &spec.chars else { return Ok((cells, None)) };
    Ok((cells, Some(GridFont::new(image, cell, &rects, characters).at(at.key("chars"))?)))
}

fn plain_cell(color: [u8; 4], spec: &SheetSpec, files: &Files, at: At) -> Result<Cell> {
    let size = match &spec.size {
        Some(OneOrMany::Many(sides)) if sides.len() == 2 => size_of([sides[0], sides[1]]),
        Some(_) => return Err(at.key("size").error("expected [width, height]")),
        None => return Err(at.error(r#"a sheet with a "color" needs a "size""#)),
    };
    // One row stands for them all, so only each side is limited.
    check_size(Size::new(1, size.height)).at(at.key("size"))?;
    files.reserve_pixels(Size::new(size.width, 1)).at(at)?;
    Ok(Cell::solid(size, color))
}

fn font_size(spec: &SheetSpec, at: At) -> Result<Option<f64>> {
    match &spec.size {
        None => Ok(None),
        Some(OneOrMany::One(size)) if size.0 >= 1.0 => Ok(Some(size.0)),
        Some(_) => Err(at.key("size").error("expected the pixels to the em: one number, of at least 1")),
    }
}

fn nine_slices(cells: &[Cell], spec: &SheetSpec, files: &Files) -> Result<Vec<NineSlice>, Cause> {
    let margins = match &spec.slice {
        None => return Ok(Vec::new()),
        Some(OneOrMany::One(margin)) => [margin.u32(); 4],
        Some(OneOrMany::Many(margins)) if margins.len() == 4 => std::array::from_fn(|side| margins[side].u32()),
        Some(_) => return Err(Cause::new("expected one margin, or [left, top, right, bottom]")),
    };
    let [left, top, right, bottom] = margins;
    files.reserve_cells(9 * cells.len() as u64)?;
    let slice = |cell: &Cell| {
        let size = cell.size();
        let has_middle = left + right < size.width && top + bottom < size.height;
        Cause::unless(has_middle, format_args!("these margins leave nothing of a {size} cell to stretch"))?;
        files.reserve_pixels(size)?;
        Ok(NineSlice::new(cell, margins))
    };
    cells.iter().map(slice).collect()
}

pub(super) fn find_cell(cell: &CellRef, sheet: &Sheet) -> Result<u32, Cause> {
    match cell {
        CellRef::Number(number) => sheet.cell_numbered(*number),
        CellRef::Name(name) => sheet.cell_named(name),
    }
}

fn animation(spec: &AnimationSpec, sheet: &Sheet, at: At) -> Result<Animation> {
    let count = spec.cells.len();
    at.key("cells").ensure(count > 0, "an animation needs at least one cell")?;
    let holds = match &spec.hold {
        None => vec![1; count],
        Some(OneOrMany::One(hold)) => vec![hold.0 as u64; count],
        Some(OneOrMany::Many(holds)) => holds.iter().map(|hold| hold.0 as u64).collect(),
    };
    at.key("hold").ensure(
        holds.len() == count,
        format_args!("expected a hold for each cell, so {count}, but found {}", holds.len()),
    )?;
    let step = |(index, (cell, hold))| Ok((find_cell(cell, sheet).at(at.key("cells").index(index))?, hold));
    let mut steps = spec.cells.iter().zip(holds).enumerate().map(step).collect::<Result<Vec<_>>>()?;
    if spec.repeat == AnimationRepeat::Pingpong {
        there_and_back(&mut steps);
    }
    let animation = Animation::looping(steps, Clock::Frames);
    let period = animation.period();
    Ok(if spec.repeat == AnimationRepeat::Once { animation.stopping_at(period) } else { animation })
}
