//! The scene's `engine` block, and display files.

use crate::{
    Error, Result,
    engine::{DisplayModel, Settings, strategy},
    input::{At, Cause, Files, Locate, unknown},
    pipeline::Deadline,
    scene::format::{DeadlineSpec, DisplayChoice, DisplaySpec, EngineSpec, size_of},
};
use std::{num::NonZeroU32, path::Path};

pub(super) fn resolve(spec: EngineSpec, files: &Files, at: At) -> Result<(Settings, Option<Deadline>)> {
    let mut settings = Settings { buffering: spec.buffer.unwrap_or_default(), ..Settings::default() };
    settings.buffer_rows = spec.buffer_rows.and_then(|rows| NonZeroU32::new(rows.u32()));
    if let Some(name) = &spec.strategy {
        let known = || strategy::all().map(|strategy| strategy.name().to_owned());
        settings.strategy =
            strategy::named(name).ok_or_else(|| at.key("strategy").error(unknown("strategy", name, known())))?;
    }
    settings.display = resolve_display(spec.display, files, at.key("display"))?;
    Ok((settings, spec.deadline.map(|DeadlineSpec(deadline)| deadline)))
}

pub(crate) fn resolve_display(choice: Option<DisplayChoice>, files: &Files, at: At) -> Result<DisplayModel> {
    match choice {
        None => Ok(DisplayModel::default()),
        Some(DisplayChoice::Inline(spec)) => Ok(spec.into()),
        Some(DisplayChoice::NameOrPath(name)) => {
            let preset = preset(&name, &at.resolve(&name)).at(at)?;
            preset.map_or_else(|| at.follow(&name, |path| read_display(path, files)), Ok)
        }
    }
}

/// A [preset](DisplayModel::PRESETS) by its name, or else the display file at that path.
pub fn load_display(name_or_path: &Path) -> Result<DisplayModel> {
    let preset =
        preset(&name_or_path.to_string_lossy(), name_or_path).map_err(|cause| Error::Usage(cause.to_string()))?;
    preset.map_or_else(|| read_display(name_or_path, &Files::default()), Ok)
}

/// `None` if `name` is meant as the file at `path`.
fn preset(name: &str, path: &Path) -> Result<Option<DisplayModel>, Cause> {
    match DisplayModel::preset(name) {
        None if !name.contains(['.', '/']) && !path.exists() => {
            Err(unknown("display", name, DisplayModel::PRESETS.map(|preset| preset.0)))
        }
        preset => Ok(preset),
    }
}

fn read_display(path: &Path, files: &Files) -> Result<DisplayModel> {
    files.json(path)?.parse::<DisplaySpec>().map(Into::into)
}

impl From<DisplaySpec> for DisplayModel {
    fn from(spec: DisplaySpec) -> Self {
        let plain = Self::default();
        Self {
            rect_cost: spec.rect_cost.map_or(plain.rect_cost, |cost| cost.u32()),
            frame_cost: spec.frame_cost.map_or(plain.frame_cost, |cost| cost.u32()),
            align: spec.align.map_or(plain.align, size_of),
            whole_rows: spec.whole_rows.unwrap_or(plain.whole_rows),
            bits_per_pixel: spec.bits_per_pixel.map(|bits| bits.u32()),
            bus_hz: spec.bus_hz.map(|hz| hz.0 as u64),
        }
    }
}
