//! What every strategy would cost on one scene.

use crate::{
    Result,
    engine::{Settings, strategy},
    render::{Render, RunOptions, SpriteCost},
    report::Sums,
    scene::Scene,
};
use serde_json::{Value, json};

/// How many sprites a comparison names.
const DEAREST: usize = 10;

/// The built-in strategies, side by side.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// In the order of [`strategy::all`].
    pub strategies: Vec<Standing>,
    /// The sprites that took the most pixels to draw under the scene's own strategy, dearest first.
    pub sprites: Vec<SpriteCost>,
}

/// How one strategy did.
#[derive(Clone, Debug)]
pub struct Standing {
    /// Its name.
    pub strategy: String,
    /// The counts that its report would have.
    pub sums: Sums,
    /// The frame other than frame 0 with the highest cost, and that cost.
    pub worst: Option<(u32, u64)>,
}

/// Runs the scene under each strategy, with its other settings as they are. It encodes no picture.
///
/// ```
/// use ronin_render::{analysis::compare::compare, render::RunOptions, scene::Scene};
///
/// let comparison = compare(&Scene::load("scenes/watch.json")?, &RunOptions::default())?;
/// let cheapest = comparison.strategies.iter().min_by_key(|standing| standing.sums.totals.cost);
/// assert_eq!(cheapest.unwrap().strategy, "optimal");
/// # Ok::<(), ronin_render::Error>(())
/// ```
pub fn compare(scene: &Scene, options: &RunOptions) -> Result<Comparison> {
    let mut comparison = Comparison { strategies: Vec::new(), sprites: Vec::new() };
    for strategy in strategy::all() {
        let name = strategy.name().to_owned();
        let is_own = name == scene.settings.strategy.name();
        let mut render = Render::with_settings(scene, Settings { strategy, ..scene.settings.clone() }, options)?;
        if is_own {
            render.count_by_sprite();
        }
        let summary = render.run()?;
        if is_own {
            comparison.sprites = summary.sprites.into_iter().take(DEAREST).collect();
        }
        comparison.strategies.push(Standing { strategy: name, sums: summary.sums, worst: summary.worst });
    }
    Ok(comparison)
}

impl Comparison {
    /// What `compare --json` prints. The totals have the form of a report's.
    pub fn to_json(&self, scene: &Scene) -> Value {
        let display = &scene.settings.display;
        let entry = |Standing { strategy, sums, worst }: &Standing| {
            let worst = worst.map(|(frame, cost)| json!({"frame": frame, "cost": cost}));
            json!({"strategy": strategy, "totals": sums.totals.on(display), "updates": sums.updates.on(display), "worst": worst})
        };
        let strategies: Vec<Value> = self.strategies.iter().map(entry).collect();
        json!({"buffer": scene.settings.buffering, "display": display, "strategies": strategies, "sprites": self.sprites})
    }
}
