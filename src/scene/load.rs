//! From a file to a checked [`Scene`].

use super::{
    Scene, art,
    format::{CameraSpec, SceneSpec, Track, VERSION, size_of},
    kind::Kind,
    layers::{Layers, Materials},
    settings,
};
use crate::{
    InputError, Result,
    input::{At, Files, JsonFile, check_size},
};
use std::path::Path;

const DEFAULT_FPS: f64 = 30.0;

impl Scene {
    /// Reads a scene file or a Tiled map, and everything that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let (path, files) = (path.as_ref(), Files::default());
        let file = files.json(path)?;
        let scene = match file.parse() {
            Ok(spec) => Self::resolve(spec, &files, file.top())?,
            Err(error) => match Kind::of(&file) {
                Kind::Scene | Kind::Foreign => return Err(error),
                Kind::NewerScene => return Err(newer_version(&file)),
                Kind::Map => return Err(InputError::whole(path, "maps cannot be read yet")),
                Kind::Known(kind) => return Err(InputError::whole(path, format!("is {kind}, not a scene"))),
            },
        };
        Ok(Self { inputs: files.into_paths(), ..scene })
    }

    fn resolve(spec: SceneSpec, files: &Files, top: At) -> Result<Self> {
        let size = size_of(spec.size);
        check_size(size).map_err(|cause| top.key("size").error(cause))?;
        let fps = spec.fps.map_or(DEFAULT_FPS, |fps| fps.0);
        top.key("fps").ensure(fps >= 0.001, "there must be at least 0.001 frames a second")?;
        top.key("trace").ensure(spec.trace.is_none(), "traces cannot be read yet")?;
        let frames = spec.frames.ok_or_else(|| top.error("missing key \"frames\""))?.u32();
        let (settings, deadline) = settings::resolve(spec.engine, files, top.key("engine"))?;

        let CameraSpec { x, y } = spec.camera;
        let camera = [x, y].map(|track| track.unwrap_or(Track::Constant(Default::default())));
        camera.iter().zip(["x", "y"]).try_for_each(|(track, key)| track.check(top.key("camera").key(key)))?;

        let mut sheets = art::load_sheets(&spec.sheets, files, fps, top.key("sheets"))?;
        let mut layers = Layers::new(
            spec.backdrop,
            spec.layers,
            &mut Materials { sheets: &mut sheets, files, view: size },
            top,
        )?;
        layers.add_sprites(spec.sprites, &sheets, frames, top.key("sprites"))?;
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
        })
    }
}

fn newer_version(file: &JsonFile) -> crate::Error {
    file.top().key("version").error(format_args!(
        "this ronin-render reads scenes up to version {VERSION}; upgrade it to read this one"
    ))
}
