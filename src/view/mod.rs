//! Results for people and their tools: HTML pages, JUnit XML and overlays.
//!
//! A page is put together from `templates/`, `styles/` and `scripts/`, all included at compile time. The pages need
//! the `html` feature.

#[cfg(feature = "html")]
mod check_page;
#[cfg(feature = "html")]
mod embed;
mod junit;
mod overlay;
#[cfg(feature = "html")]
mod player;

use crate::text;
#[cfg(feature = "html")]
pub use check_page::check_page;
pub use junit::junit;
pub use overlay::add_overlay;
#[cfg(feature = "html")]
pub(crate) use player::WatchedPlayer;
#[cfg(feature = "html")]
pub use player::add_player;
