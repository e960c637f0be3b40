//! Holds real Tiled maps to the pictures that `tmxrasterizer` made of them.
//!
//! The corpus is not part of this project. Run `RONIN_CORPUS=FOLDER cargo test --test suite -- --ignored`,
//! where the folder's `README.md` has a table of `| map | features | size | reference |`.

use ronin_render::{
    image,
    render::{Render, RunOptions},
    scene::Scene,
};
use serde_json::json;
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

/// Unlike black, it shows a missing dark pixel.
const BACKGROUND: [u8; 3] = [0x33, 0x66, 0x99];
const CHANNEL_TOLERANCE: u8 = 2;
/// The share of pixels that may differ by more, on maps with these features.
const RESAMPLED: (f64, [&str; 2]) = (0.005, ["rot120", "obj-rotation"]);

#[test]
#[ignore = "needs the folder that RONIN_CORPUS names"]
fn every_map_and_its_twin_matches_its_reference() {
    let corpus = PathBuf::from(env::var_os("RONIN_CORPUS").expect("RONIN_CORPUS is not set")).canonicalize().unwrap();
    let (index, scratch) = (fs::read_to_string(corpus.join("README.md")).unwrap(), tempfile::tempdir().unwrap());
    let rows: Vec<_> = index.lines().filter(|line| line.starts_with("| tiled/")).collect();
    assert!(!rows.is_empty(), "the corpus lists no maps");
    for row in rows {
        let [_, map, features, size, reference, _] = row.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("a row of another shape: {row}")
        };
        let (map, kept) = (corpus.join(map), Some(corpus.join(reference)).filter(|path| path.is_file()));
        let share = if RESAMPLED.1.iter().any(|feature| features.contains(feature)) { RESAMPLED.0 } else { 0.0 };
        let reference = kept.or_else(|| rasterize(&map, scratch.path()));
        for map in [map.with_extension("twin.tmj")].into_iter().filter(|twin| twin.exists()).chain([map]) {
            let scene = Scene::load(&map).unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(scene.size().to_string(), size, "{}", map.display());
            let Some(reference) = &reference else {
                println!("{}: only its size is checked, as there is no tmxrasterizer", map.display());
                continue;
            };
            let later = reference.with_extension("t550.png");
            if later.exists() {
                let path = scratch.path().join("later.json");
                let up_to_550_ms = json!({"size": scene.size(), "fps": 20, "frames": 12, "backdrop": {"map": map}});
                fs::write(&path, up_to_550_ms.to_string()).unwrap();
                assert_last_frame_matches(Scene::load(path).unwrap(), &later, share, &map);
            }
            assert_last_frame_matches(scene, reference, share, &map);
        }
    }
}

/// Makes a reference that was too large to keep. The corpus has a hash of it, which no tolerance can apply to.
fn rasterize(map: &Path, folder: &Path) -> Option<PathBuf> {
    let (picture, mut command) = (folder.join("reference.png"), Command::new("tmxrasterizer"));
    let status =
        command.env("QT_QPA_PLATFORM", "offscreen").arg("--no-smoothing").args([map, &picture]).status().ok()?;
    assert!(status.success(), "tmxrasterizer failed on {}", map.display());
    Some(picture)
}

fn assert_last_frame_matches(mut scene: Scene, reference: &Path, allowed_share: f64, map: &Path) {
    scene.background = BACKGROUND;
    let options = RunOptions { frames: Some(scene.frames() - 1..scene.frames()), ..RunOptions::default() };
    let mut ours = Vec::new();
    let mut render = Render::new(&scene, &options).unwrap();
    render.add_raw(&mut ours, Path::new("memory"));
    render.run().unwrap();

    let theirs = image::open(reference).unwrap().into_rgba8();
    assert_eq!(theirs.dimensions(), (scene.size().width, scene.size().height), "{}", map.display());
    let differs = |(ours, theirs): &(&[u8], &image::Rgba<u8>)| {
        let alpha = u32::from(theirs[3]);
        let blend =
            |channel: usize| u32::from(theirs[channel]) * alpha + u32::from(BACKGROUND[channel]) * (255 - alpha);
        (0..3).any(|channel| ours[channel].abs_diff(((blend(channel) + 127) / 255) as u8) > CHANNEL_TOLERANCE)
    };
    let wrong = ours.chunks(3).zip(theirs.pixels()).filter(differs).count();
    let share = wrong as f64 / scene.size().area() as f64;
    assert!(share <= allowed_share, "{}: {wrong} pixels differ from {}", map.display(), reference.display());
}
