//! A check's result, with the pictures side by side.

use super::{
    embed::{self, Module, modules},
    text,
};
use crate::{
    analysis::check::{CheckResult, Finding, Pictures, SceneResult},
    geometry::Size,
};
use askama::Template;

const MODULES: &[Module] = modules!["check.js", "address.js", "dom.js", "keys.js", "zoom.js"];

/// A check's result as one self-contained page.
pub fn check_page(result: &CheckResult) -> String {
    let (passed, failed) = result.scenes.iter().partition(|scene| scene.passed());
    embed::html(&CheckPage { failed, passed, accept: result.accept.as_deref() })
}

#[derive(Template)]
#[template(path = "check.html", config = "src/view/askama.toml")]
struct CheckPage<'a> {
    failed: Vec<&'a SceneResult>,
    passed: Vec<&'a SceneResult>,
    accept: Option<&'a str>,
}

/// Which of a scene's failures is the first with pictures. It alone starts open, so that the browser decodes few.
fn first_pictured(scene: &SceneResult) -> Option<usize> {
    scene.failures.iter().position(|failure| matches!(failure, Finding::Pixels { pictures: Some(_), .. }))
}

/// Each picture's caption and address.
fn panes(pictures: &Pictures) -> [(&'static str, String); 3] {
    [("Expected", &pictures.expected), ("Actual", &pictures.actual), ("Difference", &pictures.difference)]
        .map(|(caption, png)| (caption, embed::data_url("image/png", png)))
}

fn size_of(pictures: &Pictures) -> Size {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(&pictures.actual));
    decoder.read_header_info().map(|info| Size::new(info.width, info.height)).unwrap_or_default()
}
