//! A folder of files, in which a letter stands for a pixel: its red is the letter's code, and `.` is none.

use ronin_render::{
    codec::PngEffort,
    image::{Rgba, RgbaImage},
    render::{Render, RunOptions},
    report::Detail,
    scene::Scene,
};
use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

/// Tiles 1 to 4 are `ab/cd`, `ef/gh`, `ij/kl` and `mn/op`.
pub const QUADS: &str =
    r#"<tileset firstgid="1" name="quads" tilewidth="2" tileheight="2"><image source="quads.png"/></tileset>"#;
/// Tiles 1 to 6 are one pixel each, `A` to `F`.
pub const DOTS: &str =
    r#"<tileset firstgid="1" name="dots" tilewidth="1" tileheight="1"><image source="dots.png"/></tileset>"#;

pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
pub const DIAGONAL: u32 = 1 << 29;
pub const THIRD_TURN: u32 = 1 << 28;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.image("quads.png", "abef cdgh ijmn klop");
        folder.image("dots.png", "ABCDEF");
        folder.image("tall.png", "uv wx yz");
        folder
    }

    /// Saves rows of letters, with spaces between the rows.
    pub fn image(&self, name: &str, picture: &str) {
        let rows: Vec<&[u8]> = picture.split_whitespace().map(str::as_bytes).collect();
        let pixel = |x: u32, y: u32| match rows[y as usize][x as usize] {
            b'.' => Rgba([0; 4]),
            letter => Rgba([letter, 0, 0, 255]),
        };
        RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, pixel).save(self.path(name)).unwrap();
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Loads a map or a scene, from a file whose name does not say which.
    pub fn load(&self, content: impl AsRef<[u8]>) -> Scene {
        Scene::load(self.write("input", content)).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The rows of each frame with spaces between them, and ` | ` between frames.
    pub fn picture(&self, content: impl AsRef<[u8]>) -> String {
        let scene = self.load(content);
        let letter = |pixel: &[u8]| if pixel[0] == 0 { '.' } else { char::from(pixel[0]) };
        let letters: Vec<char> = pixels(&scene).chunks(3).map(letter).collect();
        let rows: Vec<String> = letters.chunks(scene.size().width as usize).map(String::from_iter).collect();
        let frames: Vec<String> = rows.chunks(scene.size().height as usize).map(|rows| rows.join(" ")).collect();
        frames.join(" | ")
    }

    /// The entry for each frame in a scene's report.
    pub fn report(&self, content: &str) -> Value {
        let scene = self.load(content);
        let mut render = Render::new(&scene, &RunOptions::default()).unwrap();
        render.add_folder(&self.path("out"), PngEffort::Fast, Detail::Full).unwrap();
        render.run().unwrap();
        serde_json::from_slice::<Value>(&fs::read(self.path("out/report.json")).unwrap()).unwrap()["frames"].take()
    }

    #[track_caller]
    pub fn assert_refuses(&self, content: impl AsRef<[u8]>, expected: &[&str]) {
        let error = Scene::load(self.write("input", content)).expect_err("it should be refused").to_string();
        assert!(expected.iter().all(|part| error.contains(part)), "expected {expected:?} in:\n{error}");
    }
}

/// Every frame as RGB.
pub fn pixels(scene: &Scene) -> Vec<u8> {
    let mut pixels = Vec::new();
    let mut render = Render::new(scene, &RunOptions::default()).unwrap();
    render.add_raw(&mut pixels, Path::new("memory"));
    render.run().unwrap();
    pixels
}

/// A TMX map of so many columns and rows, with tiles of a size.
pub fn map([columns, rows]: [u32; 2], [width, height]: [u32; 2], attributes: &str, parts: &[&str]) -> String {
    let sizes = format!(r#"width="{columns}" height="{rows}" tilewidth="{width}" tileheight="{height}""#);
    format!("<map {sizes} {attributes}>\n{}\n</map>", parts.join("\n"))
}

pub fn layer<const COLUMNS: usize>(attributes: &str, rows: &[[u32; COLUMNS]]) -> String {
    let csv: Vec<String> = rows.as_flattened().iter().map(u32::to_string).collect();
    let (rows, csv) = (rows.len(), csv.join(","));
    format!(r#"<layer width="{COLUMNS}" height="{rows}" {attributes}><data encoding="csv">{csv}</data></layer>"#)
}

/// A layer of an infinite map, with a chunk for each column, row and tile.
pub fn chunks(attributes: &str, tiles: &[[i32; 3]]) -> String {
    let chunk = |[x, y, gid]: &[i32; 3]| format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">{gid}</chunk>"#);
    format!(
        r#"<layer {attributes}><data encoding="csv">{}</data></layer>"#,
        tiles.iter().map(chunk).collect::<String>()
    )
}

/// A tileset with more attributes and children.
pub fn extended(tileset: &str, attributes: &str, children: &str) -> String {
    tileset.replacen('>', &format!(" {attributes}>{children}"), 1)
}

pub fn collection(tiles: &str) -> String {
    format!(r#"<tileset firstgid="1" name="things">{tiles}</tileset>"#)
}

/// A collection whose tile 1 is `uv/wx/yz`.
pub fn tall() -> String {
    collection(r#"<tile id="0"><image source="tall.png"/></tile>"#)
}
