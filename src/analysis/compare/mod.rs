//! What every strategy would cost on one scene or capture.
//!
//! A scene is run once for each strategy and size of buffer. A capture is played once, and the rects that it
//! invalidated are replayed under all of them together. Either way, each [`Standing`] is made of the counts of its
//! frames, and the [`Advice`] is drawn from the standings.

mod advice;
mod recorded;
mod replay;
mod standing;

pub use advice::Advice;
pub use replay::compare_capture;
pub use standing::{Setup, Standing};

use crate::{
    Result,
    engine::{Buffering, DisplayModel, Settings, strategy},
    render::{Render, RunOptions, SpriteCost},
    scene::Scene,
};
use serde::Serialize;
use standing::StandingSums;
use std::num::NonZeroU32;

/// How many sprites a comparison names.
const DEAREST: usize = 10;

/// The built-in strategies, side by side. It serializes as `compare --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// How many surfaces were painted.
    pub buffer: Buffering,
    /// What rects were priced by.
    pub display: DisplayModel,
    /// In the order of [`strategy::all`], each at every size of buffer. A capture's own flushes come first, as
    /// `recorded`.
    pub strategies: Vec<Standing>,
    /// For a capture, the rule and buffer that turn what it invalidated into exactly what it sent, if any do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reproduced_by: Option<Setup>,
    /// The sprites that took the most pixels to draw under the scene's own strategy, or the labels of a capture that
    /// invalidated most. The dearest is first.
    pub sprites: Vec<SpriteCost>,
    /// The changes that would save most, the best first.
    pub advice: Vec<Advice>,
}

/// Runs the scene under each strategy and each of `buffer_rows`, or with its own buffer if that is empty. Its other
/// settings stay as they are. It encodes no picture.
///
/// ```
/// use ronin_render::{analysis::compare::compare, render::RunOptions, scene::Scene};
///
/// let comparison = compare(&Scene::load("scenes/watch.json")?, &[], &RunOptions::default())?;
/// let cheapest = comparison.strategies.iter().min_by_key(|standing| standing.sums.totals.cost);
/// assert_eq!(cheapest.unwrap().setup.strategy, "optimal");
/// # Ok::<(), ronin_render::Error>(())
/// ```
pub fn compare(scene: &Scene, buffer_rows: &[NonZeroU32], options: &RunOptions) -> Result<Comparison> {
    let display = &scene.settings.display;
    let buffers = buffers(buffer_rows, scene.settings.buffer_rows);
    let own_setup = Setup::new(scene.settings.strategy.name(), buffers[0]);
    let mut strategies = Vec::new();
    let mut sprites = Vec::new();
    for strategy in strategy::all() {
        for &buffer_rows in &buffers {
            let setup = Setup::new(strategy.name(), buffer_rows);
            let settings = Settings { strategy: strategy.clone(), buffer_rows, ..scene.settings.clone() };
            let mut sums = StandingSums::default();
            let mut render = Render::with_settings(scene, settings, options)?;
            render.add_sink(&mut sums);
            if setup == own_setup {
                render.count_by_sprite();
            }
            sprites.extend(render.run()?.sprites.into_iter().take(DEAREST));
            strategies.push(sums.into_standing(setup, display, scene.fps()));
        }
    }
    Ok(Comparison {
        buffer: scene.settings.buffering,
        display: display.clone(),
        advice: advice::for_scene(&strategies, &own_setup),
        strategies,
        reproduced_by: None,
        sprites,
    })
}

/// The sizes that were asked for, each once, or else the usual one.
fn buffers(asked: &[NonZeroU32], usual: Option<NonZeroU32>) -> Vec<Option<NonZeroU32>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let distinct: Vec<_> = asked.iter().filter(|&rows| seen.insert(rows)).map(|&rows| Some(rows)).collect();
    if distinct.is_empty() { vec![usual] } else { distinct }
}
