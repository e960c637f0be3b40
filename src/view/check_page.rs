//! A check's result, with the pictures side by side.

use super::{
    embed::{self, Module, modules},
    text,
};
use crate::{
    Result,
    analysis::check::{CheckResult, Finding, Group, Pictures, SceneResult},
};
use askama::Template;
use rustc_hash::FxHashMap;

const MODULES: &[Module] = modules!["check.js", "dom.js", "zoom.js"];
/// The most that the PNG files in one page may come to. A browser is slow to open more.
const PICTURE_BYTES: u64 = 48 << 20;
const CAPTIONS: [&str; 3] = ["Expected", "Actual", "Difference"];

/// A check's result as one self-contained page.
pub fn check_page(result: &CheckResult) -> Result<String> {
    let (passed, failed) = result.scenes.iter().partition(|scene| scene.passed());
    Ok(embed::html(&CheckPage { result, failed, passed, panes: panes(result)? }))
}

/// Each picture's caption and address.
type Panes = [(&'static str, String); 3];

#[derive(Template)]
#[template(path = "check.html", config = "src/view/askama.toml")]
struct CheckPage<'a> {
    result: &'a CheckResult,
    failed: Vec<&'a SceneResult>,
    passed: Vec<&'a SceneResult>,
    /// By the address of the pictures.
    panes: FxHashMap<*const Pictures, Panes>,
}

impl CheckPage<'_> {
    fn shown<'a>(&'a self, failure: &'a Finding) -> Option<(&'a Pictures, &'a Panes)> {
        let pictures = failure.pictures()?;
        Some((pictures, self.panes.get(&std::ptr::from_ref(pictures))?))
    }
}

/// The pictures that there is room for: the first of every cause, then the second of each, and so on.
fn panes(result: &CheckResult) -> Result<FxHashMap<*const Pictures, Panes>> {
    let groups = result.scenes.iter().flat_map(SceneResult::groups);
    let in_turn = |Group { failures, .. }| failures.into_iter().filter_map(Finding::pictures).enumerate();
    let mut all: Vec<(usize, &Pictures)> = groups.flat_map(in_turn).collect();
    all.sort_by_key(|&(turn, _)| turn);
    let mut panes = FxHashMap::default();
    let mut bytes = 0;
    for (_, pictures) in all {
        if bytes > PICTURE_BYTES {
            break;
        }
        bytes += pictures.bytes();
        let files = pictures.read()?;
        panes.insert(
            std::ptr::from_ref(pictures),
            std::array::from_fn(|pane| (CAPTIONS[pane], embed::data_url("image/png", &files[pane]))),
        );
    }
    Ok(panes)
}
