//! What the targets share: a scratch folder with a little art, and a run that must not panic.

use ronin_render::{
    Error,
    image::RgbaImage,
    render::{Render, RunOptions},
    scene::Scene,
};
use std::{fs, num::NonZeroUsize, path::PathBuf, sync::LazyLock};

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("shots")).unwrap();
    for (name, step) in [("art.png", 1), ("shots/0.png", 2), ("shots/1.png", 3), ("shots/2.png", 5)] {
        let pixel = |x: u32, y: u32| [(x / step * 8) as u8, (y / 8 * 60) as u8, 0, if x == y { 0 } else { 255 }].into();
        RgbaImage::from_fn(32, 32, pixel).save(folder.path().join(name)).unwrap();
    }
    folder
});

/// Writes a file beside `art.png` and `shots/`.
pub fn save(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = FOLDER.path().join(name);
    fs::write(&path, bytes).unwrap();
    path
}

/// The scene is either refused as bad input, or its last few frames render.
pub fn refuse_or_render(scene: impl AsRef<[u8]>) {
    let scene = match Scene::load(save("scene.json", scene)) {
        Ok(scene) => scene,
        Err(error) => return assert!(matches!(error, Error::Input(_)) && !error.to_string().is_empty()),
    };
    // Large but lawful jobs would only slow the search.
    if scene.size().area() <= 1 << 18 && (scene.deadline.is_none() || scene.frames() < 100) {
        let frames = Some(scene.frames().saturating_sub(4)..scene.frames());
        if let Ok(render) =
            Render::new(&scene, &RunOptions { frames, threads: NonZeroUsize::new(1), ..RunOptions::default() })
        {
            render.run().unwrap();
        }
    }
}
