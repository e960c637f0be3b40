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
mod outline;
mod replay;
mod settings;
mod sheet;
mod sheets;
mod sprite;
mod sprites;
mod tiling;
mod tracks;

pub(crate) use atlas::sheet as sheet_of_atlas;
pub(crate) use kind::Kind;
pub(crate) use map::MapFile;
pub(crate) use outline::Outline;
pub use settings::load_display;
pub(crate) use settings::resolve_display;
pub(crate) use sheets::SheetArt;

use super::{
    Scene,
    camera::Camera,
    format::{LayerSpec, SceneSpec, SheetsSpec, VERSION, size_of},
};
use crate::{
    InputError, Result,
    import::{self, MapSource, trace::Trace},
    input::{At, Cause, Document, Files, JsonFile, Locate, OneOrMany, check_size},
    system::threads,
};
use layers::Layers;
use materials::Materials;
use sheets::Sheets;
use sprites::{ListedSprite, LoadedSprites, SpriteLoader};
use std::path::Path;

pub(crate) const DEFAULT_FPS: f64 = 30.0;

impl Scene {
    /// Reads a scene file, and everything that it names. A Tiled map or an LDtk project gives one frame of the whole
    /// map or the first level.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        import::refusing_by_name(path, || Self::load_any(path))
    }

    /// One frame that shows the whole of a level of an LDtk project.
    pub fn load_level(path: impl AsRef<Path>, level: &str) -> Result<Self> {
        MapFile::open(path.as_ref())?.still(Some(level))
    }

    fn load_any(path: &Path) -> Result<Self> {
        let files = Files::default();
        let of_map = |document| MapFile(MapSource::new(document)?).still(None);
        let file = match import::open_document(path, &files)? {
            Document::Json(file) => file,
            xml => return of_map(xml),
        };
        let error = match file.parse::<SceneSpec>() {
            Ok(mut spec) => {
                let sprites = std::mem::take(&mut spec.sprites);
                let scene = Self::resolve(spec, &sprites, &files, file.top())?;
                return Ok(Self { inputs: files.into_paths(), ..scene });
            }
            Err(error) => error,
        };
        match Kind::of(&file) {
            Kind::Scene | Kind::Foreign => Err(error),
            Kind::NewerScene => Err(newer_version(&file)),
            Kind::Map => of_map(Document::Json(file)),
            Kind::Known(kind) => Err(InputError::whole(path, format!("is {kind}, not a scene"))),
        }
    }

    /// `sprites` stands for those of `spec`.
    pub(super) fn resolve(spec: SceneSpec, sprites: &[impl ListedSprite], files: &Files, top: At) -> Result<Self> {
        let size = size_of(spec.size);
        check_size(size).at(top.key("size"))?;
        let fps = spec.fps.map_or(DEFAULT_FPS, |fps| fps.0);
        let read_trace = |path| top.key("trace").follow(path, |path| Trace::parse(files.json(path)?));
        let trace = spec.trace.as_deref().map(read_trace).transpose()?;
        let frames = spec.frames.map(|frames| frames.u32()).or(trace.as_ref().map(|trace| trace.frames));
        let frames = frames.ok_or_else(|| top.error("missing key \"frames\""))?;
        top.key("trace").ensure(frames > 0, "the trace is empty, and the scene gives no \"frames\"")?;
        let (settings, deadline) = settings::resolve(spec.engine, files, top.key("engine"))?;

        let materials = Materials { files, view: size, fps, frames };
        let (sheets, layers) =
            load_art(spec.sheets.as_ref(), spec.backdrop.as_ref(), spec.layers.as_deref(), materials, top)?;
        let followed = spec.camera.follow.as_deref();
        let loader = SpriteLoader { sheets: &sheets, layers: &layers, materials, followed, top };
        let LoadedSprites { sprites, followed, camera_moves, notes } =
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
            notes: sheets.notes().chain(notes).collect(),
            backdrop: layers.backdrop,
            scenery: layers.scenery,
            sprites,
            camera: Camera { moves: camera_moves, ..camera },
            camera_range: Default::default(),
        })
    }
}

/// Maps bring their own art, so they need not wait for the sheets unless other scenery is tiled with those.
fn load_art(
    sheets: Option<&OneOrMany<SheetsSpec>>,
    backdrop: Option<&OneOrMany<LayerSpec>>,
    above: Option<&[LayerSpec]>,
    materials: Materials,
    top: At,
) -> Result<(Sheets, Layers)> {
    let load_sheets = || Sheets::load(sheets, materials, top.key("sheets"));
    let load_layers = |sheets: &Sheets| Layers::load(backdrop, above, sheets, materials, top);
    let mut specs = backdrop.map(OneOrMany::as_slice).into_iter().chain(above).flatten();
    if specs.any(|spec| spec.sheet.is_some()) {
        let sheets = load_sheets()?;
        return load_layers(&sheets).map(|layers| (sheets, layers));
    }
    let (sheets, layers) = threads::join(load_sheets, || load_layers(&Sheets::new()));
    Ok((sheets?, layers?))
}

fn check_count(count: usize, limit: usize, what: &str) -> Result<(), Cause> {
    Cause::unless(count <= limit, format_args!("{count} {what} are over the limit of {limit}"))
}

fn newer_version(file: &JsonFile) -> crate::Error {
    file.top()
        .key("version")
        .error(format_args!("this ronin-render reads scenes up to version {VERSION}; upgrade it to read this one"))
}
