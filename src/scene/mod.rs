//! A checked [`Scene`], which says what stands where on any frame.
//!
//! A scene comes from a file ([`Scene::load`]) or from a program ([`SceneBuilder`]). Either way every name, cell and
//! limit is checked once, so painting cannot fail on input. `docs/scene-format.md` describes the file.

// The model. It knows nothing of files or serde.
mod budget;
mod camera;
mod paintable;
mod palette;
mod scenery;
mod sprites;
mod track;

// The file as it is written, the way from that to the model, and the same way for programs.
mod builder;
mod format;
mod load;

pub(crate) use budget::{Budget, Limits};
pub use builder::{SceneBuilder, SheetBuilder, SpriteBuilder};
#[cfg(feature = "schema")]
pub use format::schema;
pub(crate) use format::{BudgetSpec, DisplayChoice, parse_kept_frames};
pub(crate) use load::{DEFAULT_FPS, Kind, load_display, resolve_display};
pub(crate) use load::{MapFile, Outline, SheetArt, sheet_of_atlas};
pub use sprites::Align;
pub(crate) use sprites::{Animation, Clock, Sheet};
pub use track::{Ease, Keys, Repeat, Track};

use crate::{
    engine::Settings,
    geometry::{Point, Size},
    pipeline::Deadline,
    raster::Rgb,
};
use camera::Camera;
use scenery::Scenery;
use sprites::Sprites;
use std::{fmt, ops::Range, path::PathBuf, sync::OnceLock};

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
    /// The frames whose pictures its goldens store, if it says.
    pub keep: Option<Vec<Range<u32>>>,
    pub(crate) budget: Budget,
    size: Size,
    frames: u32,
    fps: f64,
    notes: Vec<String>,
    backdrop: Vec<Scenery>,
    /// Above the backdrop. Each knows its place among the sprite layers, and they know theirs.
    scenery: Vec<Scenery>,
    sprites: Sprites,
    camera: Camera,
    camera_range: OnceLock<Option<[Point; 2]>>,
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

    /// The id of each sprite: those that the scene lists, and then those of its trace.
    pub fn sprite_ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.sprites.ids.iter().map(|id| &**id)
    }

    /// What loading passed over that its author may not have meant it to, such as a misspelt key of a trace.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("size", &self.size)
            .field("frames", &self.frames)
            .field("sprites", &self.sprites.ids.len())
            .finish_non_exhaustive()
    }
}
