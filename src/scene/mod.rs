//! The scene file, resolved once into a checked [`Scene`] that says what stands where on any frame.
//!
//! Every name, cell and limit is checked on loading, so painting cannot fail on input. `docs/scene-format.md`
//! describes the file.

mod budget;
mod format;
mod load;
mod scenery;
mod sprites;
mod stage;

pub use crate::input::parse_opaque_color;
pub(crate) use budget::{Budget, Limits};
pub(crate) use load::Kind;
pub use load::load_display;

use crate::{
    engine::Settings,
    geometry::{Point, Size},
    pipeline::Deadline,
    raster::Rgb,
};
use std::{path::PathBuf, sync::Arc};

/// A scene and all its art.
///
/// The public fields start as the file gives them, and may be changed before a run.
///
/// ```
/// use ronin_render::{engine::Buffering, scene::Scene};
///
/// let mut scene = Scene::load("scenes/hello.json")?;
/// scene.settings.buffering = Buffering::Single;
/// assert_eq!(scene.frames(), 16);
/// # Ok::<(), ronin_render::Error>(())
/// ```
pub struct Scene {
    /// The colour under everything.
    pub background: Rgb,
    /// How the engine runs.
    pub settings: Settings,
    /// When a frame is dropped.
    pub deadline: Option<Deadline>,
    /// The files that it came from. No run writes over one.
    pub inputs: Vec<PathBuf>,
    pub(crate) budget: Budget,
    size: Size,
    frames: u32,
    fps: f64,
    sheets: Vec<Arc<sprites::Sheet>>,
    layers: load::Layers,
    camera: [format::Track<format::Number>; 2],
    /// From the trace: by rising frame, places that hold until the next and override `camera`.
    camera_moves: Vec<(u32, Point)>,
}

impl Scene {
    /// The size of the view.
    pub fn size(&self) -> Size {
        self.size
    }

    /// How many frames it has; at least one.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Frames a second.
    pub fn fps(&self) -> f64 {
        self.fps
    }
}

/// A JSON Schema of the scene file, made from the types that parse it. It needs the `schema` feature.
#[cfg(feature = "schema")]
pub fn schema() -> serde_json::Value {
    schemars::schema_for!(format::SceneSpec).to_value()
}
