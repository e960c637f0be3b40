//! Times whole processes, each into an empty folder.

use crate::baseline;
use rayon::prelude::*;
use serde_json::Value;
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

pub struct Bench {
    /// Holds the art and the scenes.
    pub folder: PathBuf,
    pub seed: u64,
    pub wanted: Vec<String>,
}

pub struct Lap {
    pub ms: f64,
    /// The name and length of each file written.
    pub files: Vec<(PathBuf, u64)>,
}

impl Lap {
    pub fn png_bytes(&self) -> u64 {
        self.files
            .iter()
            .filter(|(name, _)| name.extension().is_some_and(|kind| kind == "png"))
            .map(|file| file.1)
            .sum()
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

impl Bench {
    pub fn wants(&self, name: &str) -> bool {
        self.wanted.is_empty() || self.wanted.iter().any(|word| name.contains(word))
    }

    pub fn save(&self, name: &str, scene: &Value) -> PathBuf {
        let path = self.folder.join(name.replace(|letter: char| !letter.is_alphanumeric(), "-") + ".json");
        fs::write(&path, scene.to_string()).unwrap();
        path
    }

    /// In `words`, `OUT` stands for an empty folder and `SCENE` for the scene, which otherwise comes first.
    pub fn ours(&self, scene: &Path, words: &str) -> Lap {
        self.ours_with_simd("", scene, words)
    }

    /// The same with no wider vectors than `level`, if that names some.
    pub fn ours_with_simd(&self, level: &str, scene: &Path, words: &str) -> Lap {
        let words = if words.starts_with("--") { format!("SCENE {words}") } else { words.to_owned() };
        self.lap(Command::new(env!("CARGO_BIN_EXE_ronin-render")).env("RONIN_SIMD", level), scene, &words)
    }

    pub fn baseline(&self, scene: &Path) -> Lap {
        let words = format!("{} SCENE --out OUT", baseline::FLAG);
        self.lap(&mut Command::new(env::current_exe().unwrap()), scene, &words)
    }

    fn lap(&self, command: &mut Command, scene: &Path, words: &str) -> Lap {
        let out = tempfile::tempdir_in(&self.folder).unwrap();
        let word =
            |word: &str| word.replace("OUT", &out.path().to_string_lossy()).replace("SCENE", &scene.to_string_lossy());
        command.args(words.split(' ').map(word)).current_dir(&self.folder).stdout(Stdio::null());
        let ms = milliseconds(|| {
            let output = command.output().unwrap();
            assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
        });
        let file = |entry: fs::DirEntry| (entry.file_name().into(), entry.metadata().unwrap().len());
        Lap { ms, files: fs::read_dir(out.path()).unwrap().flatten().map(file).collect() }
    }

    /// The floor: writing files of these lengths from memory, on every core.
    pub fn write_only(&self, files: &[(PathBuf, u64)]) -> f64 {
        let out = tempfile::tempdir_in(&self.folder).unwrap();
        let bytes = vec![1; files.iter().map(|file| file.1).max().unwrap_or(0) as usize];
        milliseconds(|| {
            files
                .par_iter()
                .for_each(|(name, length)| fs::write(out.path().join(name), &bytes[..*length as usize]).unwrap())
        })
    }
}
