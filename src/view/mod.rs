//! Results for people and their tools: HTML pages, JUnit XML and overlays.

mod overlay;

pub use overlay::add_overlay;

use crate::{Error, Result, analysis::check::CheckResult, render::Render};
use std::path::Path;

/// Has a run write one self-contained page that plays its frames.
pub fn add_player(_render: &mut Render, _page: &Path, _title: &str) -> Result<()> {
    Err(Error::Usage("pages cannot be written yet".into()))
}

/// A check's result as one self-contained page.
pub fn check_page(_result: &CheckResult) -> String {
    unimplemented!()
}

/// A check's result as JUnit XML.
pub fn junit(_result: &CheckResult) -> String {
    unimplemented!()
}
