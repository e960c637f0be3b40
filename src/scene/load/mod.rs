//! From a file to a checked [`Scene`].

mod atlas;
mod kind;
mod layers;
mod map;
mod replay;
mod settings;
mod sheets;
mod tiling;

pub(crate) use kind::Kind;
pub(super) use layers::Layers;
pub use settings::load_display;

use super::{
    Scene,
    format::{BudgetSpec, CameraSpec, SceneSpec, Track, VERSION, size_of},
    sprites::Sheets,
};
use crate::{
    InputError, Result,
    engine::Settings,
    geometry::Size,
    import::{map::MapRequest, tiled, trace::Trace},
    input::{At, Document, Files, JsonFile, Locate, Real, cause, check_size},
};
use layers::Materials;
use replay::replay;
use std::path::Path;

const DEFAULT_FPS: f64 = 30.0;

impl Scene {
    /// Reads a scene file or a Tiled map, and everything that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let (path, files) = (path.as_ref(), Files::default());
        let scene = match Document::open(path, &files)? {
            Document::Json(file) => match file.parse() {
                Ok(spec) => Self::resolve(spec, &files, file.top())?,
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
        let mut sheets = Sheets::default();
        let mut materials = Materials { sheets: &mut sheets, files, view: size, fps: DEFAULT_FPS, frames: 1 };
        let background = map.background;
        let backdrop = map::whole(map, &mut materials, &path)?;
        Ok(Self {
            size,
            frames: 1,
            fps: DEFAULT_FPS,
            background,
            settings: Settings::default(),
            deadline: None,
            budget: BudgetSpec::default().into(),
            inputs: Vec::new(),
            sheets: sheets.all,
            layers: Layers::of_backdrop(backdrop),
            camera: [corner.x, corner.y].map(|edge| Track::Constant(Real(edge as f64))),
            camera_moves: Vec::new(),
        })
    }

    fn resolve(spec: SceneSpec, files: &Files, top: At) -> Result<Self> {
        let size = size_of(spec.size);
        check_size(size).map_err(|cause| top.key("size").error(cause))?;
        let fps = spec.fps.map_or(DEFAULT_FPS, |fps| fps.0);
        top.key("fps").ensure(fps >= 0.001, "there must be at least 0.001 frames a second")?;
        let at_trace = top.key("trace");
        let trace = spec
            .trace
            .as_ref()
            .map(|path| at_trace.follow(path, |path| Trace::parse(files.json(path)?)))
            .transpose()?;
        let frames = spec.frames.map(|frames| frames.u32()).or(trace.as_ref().map(|trace| trace.frames));
        let frames = frames.ok_or_else(|| top.error("missing key \"frames\""))?;
        at_trace.ensure(frames > 0, "the trace is empty, and the scene gives no \"frames\"")?;
        let (settings, deadline) = settings::resolve(spec.engine, files, top.key("engine"))?;

        let CameraSpec { x, y } = spec.camera;
        let camera = [x, y].map(|track| track.unwrap_or(Track::Constant(Default::default())));
        camera.iter().zip(["x", "y"]).try_for_each(|(track, key)| track.check(top.key("camera").key(key)))?;

        let mut sheets = sheets::load_sheets(&spec.sheets, files, fps, top.key("sheets"))?;
        let mut layers = Layers::new(
            spec.backdrop,
            spec.layers,
            &mut Materials { sheets: &mut sheets, files, view: size, fps, frames },
            top,
        )?;
        let ids = layers.add_sprites(&spec.sprites, &sheets, frames, top.key("sprites"))?;
        let replay =
            |(trace, path): (Trace, String)| at_trace.follow(&path, |_| replay(trace, &sheets, &ids, &mut layers));
        let camera_moves = trace.zip(spec.trace).map(replay).transpose()?.unwrap_or_default();
        Ok(Self {
            size,
            frames,
            fps,
            background: spec.background.map_or([0; 3], |color| color.0),
            settings,
            deadline,
            budget: spec.budget.into(),
            inputs: Vec::new(),
            sheets: sheets.all,
            layers,
            camera,
            camera_moves,
        })
    }
}

fn newer_version(file: &JsonFile) -> crate::Error {
    file.top()
        .key("version")
        .error(format_args!("this ronin-render reads scenes up to version {VERSION}; upgrade it to read this one"))
}
