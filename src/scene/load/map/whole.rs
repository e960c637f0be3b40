//! A map given directly, as a scene that shows all of it.

use super::scenery::{build, copies};
use crate::{
    Result,
    engine::Settings,
    geometry::Size,
    import::{
        MapSource,
        map::{Map, MapRequest},
    },
    input::{Cause, Files, Locate, cause, check_size, limits},
    scene::{
        Budget, Scene,
        camera::Camera,
        load::{DEFAULT_FPS, Materials},
        sprites::Sprites,
    },
};
use std::path::Path;

/// The milliseconds between frames that [`MapFile::animated`] chooses from, longest first. Each divides a second, so
/// that the frame rate is exact. The longest is short enough to notice most changes of timing.
const INTERVALS: [u64; 10] = [50, 40, 25, 20, 10, 8, 5, 4, 2, 1];

/// A Tiled map, or an LDtk project that is parsed once for all its levels.
pub(crate) struct MapFile(pub(in crate::scene::load) MapSource);

impl MapFile {
    pub fn open(path: &Path) -> Result<Self> {
        MapSource::open(path, &Files::default()).map(Self)
    }

    /// The names of its levels, in the order of the file. A Tiled map has none.
    pub fn levels(&self) -> Vec<&str> {
        self.0.levels()
    }

    /// One frame of the level with this name, or else of the first or the whole map.
    pub fn still(&self, level: Option<&str>) -> Result<Scene> {
        self.scene(level, 0, |_| Ok((DEFAULT_FPS, 1)))
    }

    /// The same, with enough frames to show each step of every tile's animation.
    pub fn animated(&self, level: Option<&str>) -> Result<Scene> {
        self.scene(level, u64::MAX, timing_of_animations)
    }

    /// `timing` gives the frame rate and the number of frames, which go no further than `until` milliseconds.
    fn scene(&self, level: Option<&str>, until: u64, timing: fn(&Map) -> Result<(f64, u32), Cause>) -> Result<Scene> {
        let path = self.0.path();
        let files = Files::default();
        files.note(path);
        let request = MapRequest { until, is_whole: true, ..MapRequest::default() };
        let mut map = self.0.read(self.0.find_level(level).at(path)?, request, &files)?;
        // The editor lines the layers up.
        map.layers.iter_mut().for_each(|layer| layer.appearance.parallax = [1.0; 2]);

        let (fps, frames) = timing(&map).at(path)?;
        let size = size_of(&map).at(path)?;
        let background = map.background;
        let camera = Camera::fixed(map.bounds[0]);
        let copies = copies(&map, [false; 2]).at(path)?;
        let backdrop = build(map, copies, &Materials { files: &files, view: size, fps, frames }, |_, _| Ok(()), &path)?;
        Ok(Scene {
            camera_range: Default::default(),
            size,
            frames,
            fps,
            background,
            settings: Settings::default(),
            deadline: None,
            budget: Budget::default(),
            keep: None,
            inputs: files.into_paths(),
            notes: Vec::new(),
            backdrop,
            scenery: Vec::new(),
            sprites: Sprites::default(),
            camera,
        })
    }
}

fn size_of(map: &Map) -> Result<Size, Cause> {
    let extent = map.bounds[1] - map.bounds[0];
    let size = Size::from([extent.x, extent.y].map(|side| side.clamp(0, u32::MAX.into()) as u32));
    let advice = "to see a part of it, name it as a scene's \"backdrop\"";
    check_size(size).map(|()| size).map_err(|why| cause!("the whole map cannot be shown: {why}; {advice}"))
}

/// Frames no further apart than the shortest step, up to and including the one on which the longest animation ends.
fn timing_of_animations(map: &Map) -> Result<(f64, u32), Cause> {
    let animated = map.tiles.iter().flatten().filter(|tile| tile.steps.len() > 1);
    let durations = animated.map(|tile| tile.steps.iter().map(|&(_, milliseconds)| milliseconds));
    let Some(longest) = durations.clone().map(Iterator::sum::<u64>).max() else { return Ok((DEFAULT_FPS, 1)) };
    let shortest = durations.flatten().filter(|&milliseconds| milliseconds > 0).min().unwrap_or(1);
    let interval = INTERVALS.into_iter().find(|&interval| interval <= shortest).unwrap_or(1);
    let frames = longest.div_ceil(interval) + 1;
    let limit = limits::FRAMES as u64;
    Cause::unless(frames <= limit, format_args!("showing its animations is over the limit of {limit} frames"))?;
    Ok((1000.0 / interval as f64, frames as u32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::RgbaImage;

    #[test]
    fn an_animated_map_has_a_frame_within_every_step() {
        let folder = tempfile::tempdir().unwrap();
        RgbaImage::new(2, 1).save(folder.path().join("tiles.png")).unwrap();
        let timing = |durations: &[u32]| {
            let steps: String = durations.iter().map(|ms| format!("<frame tileid='1' duration='{ms}'/>")).collect();
            let map = format!(
                "<map width='1' height='1' tilewidth='1' tileheight='1'><tileset tilewidth='1' tileheight='1'>
                <image source='tiles.png'/><tile id='0'><animation>{steps}</animation></tile></tileset>
                <layer width='1' height='1'><data>1</data></layer></map>"
            );
            std::fs::write(folder.path().join("map.tmx"), map).unwrap();
            let scene = MapFile::open(&folder.path().join("map.tmx")).unwrap().animated(None).unwrap();
            (scene.fps(), scene.frames())
        };
        assert_eq!(timing(&[]), (30.0, 1));
        assert_eq!(timing(&[200, 200]), (20.0, 9));
        assert_eq!(timing(&[30, 101, 0]), (40.0, 7));
    }
}
