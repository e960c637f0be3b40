//! Rules for which rects to repaint. All that are built in give the same pixels, at different costs.

mod change;
mod cover;
mod lvgl;
mod optimal;
mod rules;
mod slint;
mod trim;

pub use change::{Change, Repaint};
pub use lvgl::Lvgl;
pub use optimal::Optimal;
pub(crate) use optimal::cheapest_flushes;
pub use rules::{BoundingBox, Full, Grid, Merge, Region, Ronin};
pub use slint::Slint;
pub use trim::Trim;
pub(crate) use trim::trimmed;

use super::DisplayModel;
use crate::geometry::{Rect, Size};
use std::sync::Arc;

/// Chooses the rects of an update that is not a refresh.
///
/// The engine cuts whatever it is given to the view and grows it to the display's alignment. A strategy keeps no
/// state: a run shares one between threads that are at different frames.
///
/// ```
/// use ronin_render::engine::strategy::{Change, Strategy};
/// use ronin_render::geometry::Rect;
///
/// /// Repaints whole rows.
/// struct Stripes;
///
/// impl Strategy for Stripes {
///     fn name(&self) -> &str {
///         "stripes"
///     }
///
///     fn damage(&self, change: &Change) -> Vec<Rect> {
///         let right = change.view.rect().right;
///         change.dirty_rects().into_iter().map(|rect| Rect { left: 0, right, ..rect }).collect()
///     }
/// }
/// ```
pub trait Strategy: Send + Sync {
    /// What reports call it.
    fn name(&self) -> &str;

    /// Rects that hold every pixel that `change` may alter. Each in turn is erased and has the sprites in it
    /// redrawn, clipped, so they may overlap. They are also the rects to present.
    fn damage(&self, change: &Change) -> Vec<Rect>;

    /// Instead of repainting the damage: rects to erase before every visible sprite is drawn whole.
    fn erase_under_all(&self, _change: &Change) -> Option<Vec<Rect>> {
        None
    }

    /// Instead of presenting the damage: what chooses the rects once the new frame is painted offscreen.
    fn refiner(&self) -> Option<&dyn Refiner> {
        None
    }
}

/// The part of a [`Strategy`] that looks at pixels. It is not asked on the first update, nor with a single buffer.
pub trait Refiner {
    /// Rects to present, which hold every pixel that differs between the two surfaces.
    fn refine(&self, repaint: &Repaint) -> Vec<Rect>;
}

/// A strategy that needs only the rects that were invalidated, and so can be replayed on another engine's.
pub(crate) trait Rule: Strategy {
    /// The rects to repaint. Those `invalidated` are in order, lie in the view and have the display's alignment.
    fn combine(&self, invalidated: Vec<Rect>, view: Size, display: &DisplayModel) -> Vec<Rect>;
}

/// Makes a [`Rule`] the strategy of this name, whose damage is what the rule makes of a change's dirty rects.
macro_rules! strategy_by_rule {
    ($rule:ty, $name:literal) => {
        impl super::Strategy for $rule {
            fn name(&self) -> &str {
                $name
            }

            fn damage(&self, change: &super::Change) -> Vec<Rect> {
                self.combine(change.dirty_rects(), change.view, change.display)
            }
        }
    };
}
use strategy_by_rule;

/// Those built-in strategies that are rules, in the order of [`all`].
pub(crate) const RULES: [&dyn Rule; 8] = [&Ronin, &Full, &BoundingBox, &Region, &Grid, &Merge, &Lvgl, &Slint];

/// Every built-in strategy, the default first.
pub fn all() -> [Arc<dyn Strategy>; 10] {
    [
        Arc::new(Ronin),
        Arc::new(Full),
        Arc::new(BoundingBox),
        Arc::new(Region),
        Arc::new(Grid),
        Arc::new(Merge),
        Arc::new(Lvgl),
        Arc::new(Slint),
        Arc::new(Trim),
        Arc::new(Optimal),
    ]
}

/// The built-in strategy that reports call `name`.
pub fn named(name: &str) -> Option<Arc<dyn Strategy>> {
    all().into_iter().find(|strategy| strategy.name() == name)
}
