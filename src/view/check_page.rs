//! A check's result by scene and by cause, with the pictures side by side.

use super::{
    embed::{self, Module, modules},
    text,
};
use crate::{
    Result,
    analysis::check::{CheckResult, Finding, Group, MAX_PICTURED, Pictures, SceneResult},
    geometry::{Rect, Size},
};
use askama::Template;

const MODULES: &[Module] = modules!["check.js", "address.js", "dom.js", "keys.js", "viewer.js", "zoom.js"];
/// The most that the PNG files in one page may come to. A browser is slow to open more.
const PICTURE_BYTES: u64 = 48 << 20;
const PANES: [&str; 3] = ["expected", "actual", "difference"];

/// A check's result as one self-contained page. It fails if the failures' pictures cannot be read back.
pub fn check_page(result: &CheckResult) -> Result<String> {
    let mut scenes: Vec<_> = result
        .scenes
        .iter()
        .map(|scene| (scene, scene.groups().into_iter().map(CauseSection::new).collect()))
        .collect();
    scenes.sort_by_key(|(scene, _)| scene.passed());
    add_pictures(scenes.iter_mut().flat_map(|(_, causes)| causes).collect())?;
    Ok(embed::html(&CheckPage { result, scenes }))
}

#[derive(Template)]
#[template(path = "check.html", config = "src/view/askama.toml")]
struct CheckPage<'a> {
    result: &'a CheckResult,
    /// Those that failed come first.
    scenes: Vec<(&'a SceneResult, Vec<CauseSection<'a>>)>,
}

/// A group of failures, as the page shows it.
struct CauseSection<'a> {
    group: Group<'a>,
    /// The failures that have pictures.
    available: Vec<(&'a Finding, &'a Pictures)>,
    /// As many of those as there is room for.
    pictured: Vec<Pictured<'a>>,
}

struct Pictured<'a> {
    failure: &'a Finding,
    spots: &'a [Rect],
    panes: [Pane; 3],
}

struct Pane {
    name: &'static str,
    size: Size,
    address: String,
}

impl<'a> CauseSection<'a> {
    fn new(group: Group<'a>) -> Self {
        let available = group.failures.iter().filter_map(|&failure| Some((failure, failure.pictures()?))).collect();
        Self { group, available, pictured: Vec::new() }
    }

    /// Why some of the failures have no pictures, if a reader would expect them.
    fn why_unpictured(&self) -> Option<String> {
        let lacking = self.group.failures.len() - self.pictured.len();
        let reason = match self.group.failures[0] {
            _ if lacking == 0 => return None,
            Finding::Pixels { .. } | Finding::Size { .. } if self.available.len() > self.pictured.len() => {
                "this page is full. --diffs DIR saves them as files".into()
            }
            Finding::Pixels { .. } | Finding::Size { .. } => {
                format!(
                    "a check makes them for the first {MAX_PICTURED} failures of a scene, and then one for each new culprit"
                )
            }
            Finding::Digest { .. } => "the goldens hold only a digest. Choose frames to store with --keep".into(),
            Finding::Missing { .. } | Finding::New { .. } => "there is no golden to compare with".into(),
            _ => return None,
        };
        let which = if self.pictured.is_empty() { String::new() } else { format!(" for {lacking} more") };
        Some(format!("No pictures{which}: {reason}."))
    }
}

/// Adds the pictures that there is room for: the first of every cause, then the second of each, and so on.
fn add_pictures(mut causes: Vec<&mut CauseSection>) -> Result<()> {
    let mut bytes = 0;
    while !causes.is_empty() {
        causes.retain(|cause| cause.pictured.len() < cause.available.len());
        for cause in &mut causes {
            if bytes > PICTURE_BYTES {
                return Ok(());
            }
            let (failure, pictures) = cause.available[cause.pictured.len()];
            let files = pictures.read()?;
            let pane = |place: usize| Pane {
                name: PANES[place],
                size: pictures.sizes()[place],
                address: embed::data_url("image/png", &files[place]),
            };
            cause.pictured.push(Pictured { failure, spots: pictures.spots(), panes: std::array::from_fn(pane) });
            bytes += pictures.bytes();
        }
    }
    Ok(())
}
