//! Scenes built by a program.
//!
//! The builders fill in the same form as a file does, so a built scene passes the same checks and gives the same pixels.

mod sheet;
mod sprite;

pub use sheet::SheetBuilder;
pub use sprite::SpriteBuilder;

use super::{
    Scene, Track,
    format::{BoundsSpec, LayerSpec, SceneSpec, SheetSpec, SheetsSpec, SpriteSpec, TileRef, TrackSpec},
};
use crate::{
    Result,
    geometry::{Rect, Size},
    input::{At, Files, Named, OneOrMany, OpaqueColor, Pair, Real, Whole, limits},
    raster::Rgb,
};
use std::fmt;

/// Builds a [`Scene`] without a file. Each method is a key of the scene format, and means the same.
///
/// ```
/// use ronin_render::{
///     geometry::Size,
///     scene::{Keys, SceneBuilder, SheetBuilder, SpriteBuilder},
/// };
///
/// let scene = SceneBuilder::new(Size::new(96, 32), 30)
///     .sheet("ball", SheetBuilder::color(Size::new(4, 4), [255, 128, 0, 255]))
///     .sprite(SpriteBuilder::new("ball").id("ball").x(Keys::new([(0, 0.0), (29, 60.0)])).y(20.0))
///     .sprite(SpriteBuilder::text("Catch!").id("call").parent("ball").y(-12.0))
///     .build()?;
/// assert!(scene.sprite_ids().eq(["ball", "call"]));
/// # Ok::<(), ronin_render::Error>(())
/// ```
#[must_use]
pub struct SceneBuilder {
    spec: SceneSpec<'static>,
    sheets: Named<SheetSpec>,
    backdrop: Vec<LayerSpec>,
    sprites: Vec<SpriteSpec>,
}

impl SceneBuilder {
    /// An empty, black scene with a view of this size.
    pub fn new(size: Size, frames: u32) -> Self {
        let spec = SceneSpec { size: sides(size), frames: Some(Whole(frames.into())), ..SceneSpec::default() };
        Self { spec, sheets: Named::default(), backdrop: Vec::new(), sprites: Vec::new() }
    }

    /// Sets the colour under everything.
    pub fn background(mut self, color: Rgb) -> Self {
        self.spec.background = Some(OpaqueColor(color));
        self
    }

    /// Adds a sheet, which sprites and scenery find by its name.
    pub fn sheet(mut self, name: impl Into<String>, sheet: SheetBuilder) -> Self {
        self.sheets.0.push((name.into(), sheet.0));
        self
    }

    /// Adds rows of a sheet's cells on top of the backdrop so far. `repeat` makes them go on for ever.
    pub fn backdrop(
        mut self,
        sheet: impl Into<String>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = u32>>,
        repeat: bool,
    ) -> Self {
        let tiles = Some(rows.into_iter().map(|row| row.into_iter().map(TileRef::Cell).collect()).collect());
        let repeat = Some(Pair([repeat; 2]));
        self.backdrop.push(LayerSpec { sheet: Some(sheet.into()), tiles, repeat, ..LayerSpec::default() });
        self
    }

    /// Adds a sprite, which is drawn after those before it where their `z` ties.
    pub fn sprite(mut self, sprite: SpriteBuilder) -> Self {
        self.sprites.push(sprite.0);
        self
    }

    /// Sets the view's top-left, or what is added to it when it follows a sprite.
    pub fn camera(mut self, x: impl Into<Track<f64>>, y: impl Into<Track<f64>>) -> Self {
        self.spec.camera.x = Some(TrackSpec(x.into()));
        self.spec.camera.y = Some(TrackSpec(y.into()));
        self
    }

    /// Keeps the sprite with this id in the middle of the view, and the view within `bounds`.
    pub fn follow(mut self, id: impl Into<String>, bounds: Option<Rect>) -> Self {
        let spec = |rect: Rect| BoundsSpec::Rect(<[i32; 4]>::from(rect).map(|part| Real(part.into())));
        self.spec.camera.follow = Some(id.into());
        self.spec.camera.bounds = bounds.map(spec);
        self
    }

    /// Checks it all. An error names the key at fault as a scene file would have it, such as `sprites[2].x`.
    pub fn build(mut self) -> Result<Scene> {
        let top = At::unwritten();
        let is_in_range = self.spec.frames.is_some_and(|frames| (1..=limits::FRAMES).contains(&frames.0));
        top.key("frames").ensure(is_in_range, format_args!("expected from 1 to {}", limits::FRAMES))?;
        self.spec.sheets = Some(OneOrMany::One(SheetsSpec::Inline(self.sheets)));
        self.spec.backdrop = Some(OneOrMany::Many(self.backdrop));
        let files = Files::default();
        let scene = Scene::resolve(self.spec, &self.sprites, &files, top)?;
        Ok(Scene { inputs: files.into_paths(), ..scene })
    }
}

impl fmt::Debug for SceneBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SceneBuilder").field("sprites", &self.sprites.len()).finish_non_exhaustive()
    }
}

/// Loading checks every size again, so one that is out of range may pass here.
fn sides(size: Size) -> [Whole<1, { limits::SIDE }>; 2] {
    [size.width, size.height].map(|side| Whole(side.into()))
}
