//! From a file, or from what a program has built, to a checked [`Scene`].
//!
//! This is the only part of the scene that knows places in files. Each step takes the written form and an [`At`] that
//! points to it, and gives part of the model: sheets, then layers, then sprites and the trace, then the camera.

mod ancestry;
mod art;
mod atlas;
mod camera;
mod fonts;
mod ids;
mod kind;
mod layers;
mod map;
mod materials;
mod replay;
mod settings;
mod sheet;
mod sheets;
mod sprite;
mod sprites;
mod tiling;
mod tracks;

pub(crate) use kind::Kind;
pub use settings::load_display;
pub(crate) use settings::{check_fps, resolve_display};

use super::{
    Budget, Scene,
    camera::Camera,
    format::{SceneSpec, VERSION, size_of},
    sprites::Sprites,
};
use crate::{
    InputError, Result,
    engine::Settings,
    geometry::Size,
    import::{map::MapRequest, tiled, trace::Trace},
    input::{At, Cause, Document, Files, JsonFile, Locate, cause, check_size},
};
use layers::Layers;
use materials::Materials;
use sheets::Sheets;
use sprites::{Entry, Loaded, SpriteLoader};
use std::path::Path;

pub(crate) const DEFAULT_FPS: f64 = 30.0;

impl Scene {
    /// Reads a scene file or a Tiled map, and everything that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let files = Files::default();
        let scene = match Document::open(path, &files)? {
            Document::Json(file) => match file.parse::<SceneSpec>() {
                Ok(mut spec) => {
                    let sprites = std::mem::take(&mut spec.sprites);
                    Self::resolve(spec, &sprites, &files, file.top())?
                }
                Err(error) => match Kind::of(&file) {
                    Kind::Scene | Kind::Foreign => return Err(error),
                    Kind::NewerScene => return Err(newer_version(&file)),
                    Kind::Map => Self::of_map(&Document::Json(file), &files)?,
                    Kind::Known(kind) => {
                        return Err(InputError::whole(path, format!("is {kind}, not a scene")));
                    }
                },
            },
            xml => Self::of_map(&xml, &files)?,
        };
        Ok(Self { inputs: files.into_paths(), ..scene })
    }

    /// One frame that shows a whole map.
    fn of_map(document: &Document, files: &Files) -> Result<Self> {
        let map = tiled::read(document, MapRequest { only: None, extra_tiles: &[], until: 0, is_whole: true }, files)?;
        let path = document.text().path.as_path();
        let [corner, far_corner] = map.bounds;
        let extent = far_corner - corner;
        let size = Size::from([extent.x, extent.y].map(|side| side.clamp(0, u32::MAX.into()) as u32));
        let advice = "to see a part of it, name it as a scene's \"backdrop\"";
        check_size(size).map_err(|cause| cause!("the whole map cannot be shown: {cause}; {advice}")).at(path)?;
        let materials = Materials { files, view: size, fps: DEFAULT_FPS, frames: 1 };
        let background = map.background;
        let backdrop = map::whole(map, &materials, &path)?;
        Ok(Self {
            size,
            frames: 1,
            fps: DEFAULT_FPS,
            background,
            settings: Settings::default(),
            deadline: None,
            keep: None,
            budget: Budget::default(),
            inputs: Vec::new(),
            notes: Vec::new(),
            backdrop,
            scenery: Vec::new(),
            sprites: Sprites::default(),
            camera: Camera::fixed(corner),
        })
    }

    /// `sprites` stands for those of `spec`.
    pub(super) fn resolve(spec: SceneSpec, sprites: &[impl Entry], files: &Files, top: At) -> Result<Self> {
        let size = size_of(spec.size);
        check_size(size).at(top.key("size"))?;
        let fps = spec.fps.map_or(DEFAULT_FPS, |fps| fps.0);
        check_fps(fps, top.key("fps"))?;
        let read_trace = |path| top.key("trace").follow(path, |path| Trace::parse(files.json(path)?));
        let trace = spec.trace.as_deref().map(read_trace).transpose()?;
        let frames = spec.frames.map(|frames| frames.u32()).or(trace.as_ref().map(|trace| trace.frames));
        let frames = frames.ok_or_else(|| top.error("missing key \"frames\""))?;
        top.key("trace").ensure(frames > 0, "the trace is empty, and the scene gives no \"frames\"")?;
        let (settings, deadline) = settings::resolve(spec.engine, files, top.key("engine"))?;

        let materials = Materials { files, view: size, fps, frames };
        let sheets = Sheets::load(spec.sheets.as_ref(), materials, top.key("sheets"))?;
        let layers = Layers::load(spec.backdrop.as_ref(), spec.layers.as_deref(), &sheets, materials, top)?;
        let followed = spec.camera.follow.as_deref();
        let loader = SpriteLoader { sheets: &sheets, layers: &layers, materials, followed, top };
        let Loaded { sprites, followed, camera_moves, notes } =
            loader.load(sprites, trace.zip(spec.trace.as_deref()))?;
        let camera = camera::load_camera(spec.camera, followed, &sprites, &layers.backdrop, top.key("camera"))?;
        Ok(Self {
            size,
            frames,
            fps,
            background: spec.background.map_or([0; 3], |color| color.0),
            settings,
            deadline,
            keep: spec.keep.map(|keep| keep.ranges()),
            budget: spec.budget.into(),
            inputs: Vec::new(),
            notes,
            backdrop: layers.backdrop,
            scenery: layers.scenery,
            sprites,
            camera: Camera { moves: camera_moves, ..camera },
        })
    }
}

fn check_count(count: usize, limit: usize, what: &str) -> Result<(), Cause> {
    Cause::unless(count <= limit, format_args!("{count} {what} are over the limit of {limit}"))
}

fn newer_version(file: &JsonFile) -> crate::Error {
    file.top()
        .key("version")
        .error(format_args!("this ronin-render reads scenes up to version {VERSION}; upgrade it to read this one"))
}
