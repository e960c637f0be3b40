//! Results for people and their tools: HTML pages, JUnit XML and overlays.
//!
//! A page is put together from `templates/`, `styles/` and `scripts/`, all included at compile time.

mod check_page;
mod embed;
mod junit;
mod overlay;
mod player;

use crate::text;
pub use check_page::check_page;
pub use junit::junit;
pub use overlay::add_overlay;
pub use player::{WatchedPlayer, add_player};
