//! Scratch folders, the command, and pictures as text.

mod recorder;

pub use recorder::{Recorder, Shot, record, record_with};

use image::{RgbImage, RgbaImage};
use ronin_render::scene::Scene;
use serde_json::Value;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// One letter for each colour that pictures in tests use. A space is transparent.
const INKS: [(char, [u8; 3]); 9] = [
    ('.', [0, 0, 0]),
    ('R', [255, 0, 0]),
    ('G', [0, 255, 0]),
    ('B', [0, 0, 255]),
    ('W', [255, 255, 255]),
    // Each under one veil of half black.
    ('r', [127, 0, 0]),
    ('g', [0, 127, 0]),
    ('b', [0, 0, 127]),
    ('w', [127, 127, 127]),
];

/// Rows of letters, with `/` between them.
pub fn drawing(rows: &str) -> RgbaImage {
    let rows: Vec<Vec<char>> = rows.split('/').map(|row| row.chars().collect()).collect();
    RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| match rows[y as usize][x as usize] {
        ' ' => [0; 4].into(),
        letter => INKS.iter().find(|ink| ink.0 == letter).map(|&(_, [r, g, b])| [r, g, b, 255].into()).unwrap(),
    })
}

/// The other way round, with `?` for any other colour.
pub fn letters(picture: &RgbImage) -> String {
    let letter = |pixel: &image::Rgb<u8>| INKS.iter().find(|ink| ink.1 == pixel.0).map_or('?', |ink| ink.0);
    picture.rows().map(|row| row.map(letter).collect()).collect::<Vec<String>>().join("/")
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn example(name: &str) -> PathBuf {
    repository().join(format!("scenes/{name}.json"))
}

/// What the command did.
#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A scratch folder in which the command runs.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// One with `scene` as its `scene.json`.
    pub fn with_scene(scene: &Value) -> Self {
        let project = Self::new();
        project.write("scene.json", scene.to_string());
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn new_path(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        self.path(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.new_path(name), content).unwrap();
        self
    }

    pub fn draw(&self, name: &str, rows: &str) -> &Self {
        drawing(rows).save(self.new_path(name)).unwrap();
        self
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// Everything below a folder, by path; a folder's own content is empty.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let root = self.path(folder);
        let entry = |entry: walkdir::DirEntry| {
            let name = entry.path().strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
            (name, fs::read(entry.path()).unwrap_or_default())
        };
        walkdir::WalkDir::new(&root).min_depth(1).into_iter().flatten().map(entry).collect()
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        self.files(folder).into_keys().collect()
    }

    pub fn scene(&self) -> Scene {
        Scene::load(self.path("scene.json")).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Each frame of `scene.json`, as letters.
    pub fn frames(&self) -> Vec<String> {
        record(&self.scene()).iter().map(|shot| letters(&shot.picture)).collect()
    }

    /// The command, with `words` split as a shell would.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ronin-render"));
        command.args(shlex::split(words).unwrap()).current_dir(self.0.path()).env("COLUMNS", "100");
        command
    }

    pub fn run(&self, words: &str) -> Outcome {
        let output = self.command(words).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }
}

/// An example scene as a word of a command.
pub fn example_word(name: &str) -> String {
    shlex::try_quote(example(name).to_str().unwrap()).unwrap().into_owned()
}
