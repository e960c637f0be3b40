//! `capture.json`

use super::log::RectSpec;
use crate::{
    Result,
    engine::DisplayModel,
    geometry::Rect,
    input::{Files, Fps},
    scene::{Budget, BudgetSpec, DisplayChoice, resolve_display},
};
use serde::Deserialize;
use std::path::PathBuf;

/// An unknown key is an error, since a misspelt budget would guard nothing.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"fps\", \"display\", \"budget\" or \"ignore\"")]
struct SettingsSpec {
    fps: Option<Fps>,
    display: Option<DisplayChoice>,
    budget: Option<BudgetSpec>,
    #[serde(default)]
    ignore: Vec<RectSpec>,
}

#[derive(Default)]
pub(super) struct CaptureSettings {
    pub fps: Option<f64>,
    pub display: DisplayModel,
    pub budget: Option<Budget>,
    pub ignore: Vec<Rect>,
}

impl CaptureSettings {
    pub fn read(path: Option<PathBuf>, files: &Files) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let file = files.json(&path)?;
        let top = file.top();
        let spec: SettingsSpec = file.parse()?;
        Ok(Self {
            fps: spec.fps.map(|fps| fps.0),
            display: resolve_display(spec.display, files, top.key("display"))?,
            budget: spec.budget.map(Budget::from),
            ignore: spec.ignore.into_iter().map(Rect::from).collect(),
        })
    }
}
