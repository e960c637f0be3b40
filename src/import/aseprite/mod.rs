//! Aseprite's own files, as `docs/ase-file-specs.md` of its repository lays them out.
//!
//! [`parse`] finds the layers, cels and tags, and inflates nothing. [`layers`] chooses what is drawn and in what order,
//! and [`compose`] draws a frame as Aseprite exports it, inflating each cel a row at a time.

mod blend;
mod compose;
mod cursor;
mod file;
mod layers;
mod parse;
mod pixels;

use super::{
    atlas::{Atlas, AtlasFrame, PlayOrder, WHOLE_TIMELINE},
    timeline::{StepAllowance, Timeline},
};
use crate::{
    Result,
    input::{Cause, Files, Locate, cause, try_map},
};
use compose::Composer;
use image::RgbaImage;
use std::path::Path;

pub(super) use parse::is_aseprite;

const BROKEN: &str = "is a broken Aseprite file";

/// Every frame, of the layers that `only` names or else of those that are visible.
pub(super) fn atlas(path: &Path, bytes: &[u8], only: Option<&[String]>, files: &Files) -> Result<Atlas> {
    let file = parse::parse(bytes).context(BROKEN).at(path)?;
    let count = file.frames.len() as u32;
    files.reserve_cells(count.into()).at(path)?;
    let composer = Composer::new(&file, only, file.frames.len(), files).at(path)?;
    let frames = try_map(&file.frames, |number, frame| {
        let image = composer.frame(number).context(BROKEN).at(path)?;
        Ok(AtlasFrame { pivot: file.pivots.on(number as u32), ..AtlasFrame::whole(image, frame.milliseconds) })
    })?;

    let timeline = Timeline::new(&file.tags);
    let mut allowance = StepAllowance::default();
    let mut tags = Vec::new();
    for tag in &file.tags {
        let playback = match tag.last() < count {
            true => timeline.play(tag, &mut allowance),
            false => Err(cause!("it runs past the last of the file's {count} frames")),
        };
        tags.push((tag.name.clone(), playback));
    }
    tags.push((WHOLE_TIMELINE.to_owned(), Ok(PlayOrder::looping((0..count).collect()))));
    Ok(Atlas { frames, tags, numbers: (0..count).map(|number| (exported_name(path, number, count), number)).collect() })
}

/// The name and kind of each layer, bottom first; or `None` if this is no Aseprite file.
pub(crate) fn layers(bytes: &[u8]) -> Result<Option<Vec<(String, &'static str)>>, Cause> {
    let describe = |layer: file::AsepriteLayer| match layer.kind {
        file::LayerKind::Reference => (layer.name, "a reference, never drawn"),
        _ if !layer.is_visible => (layer.name, "hidden"),
        file::LayerKind::Group => (layer.name, "a group"),
        _ => (layer.name, "visible"),
    };
    let file = is_aseprite(bytes).then(|| parse::parse(bytes).context(BROKEN)).transpose()?;
    Ok(file.map(|file| file.layers.into_iter().map(describe).collect()))
}

/// The first frame, of the layers that are visible.
pub(super) fn first_frame(bytes: &[u8], files: &Files) -> Result<RgbaImage, Cause> {
    let file = parse::parse(bytes).context(BROKEN)?;
    Composer::new(&file, None, 1, files)?.frame(0).context(BROKEN)
}

/// What a sheet exported from the file would call a frame, so that a scene can move from the one to the other.
fn exported_name(path: &Path, number: u32, count: u32) -> String {
    let [title, extension] = [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().display());
    if count > 1 { format!("{title} {number}.{extension}") } else { format!("{title}.{extension}") }
}
