//! `ronin-render init`

use super::{Verdict, terminal};
use ronin_render::{Error, Result, output::OutputFile};
use std::path::PathBuf;

/// The scene comes last, so that it never stands without its art.
const FILES: [(&str, &[u8]); 3] = [
    ("art/ground.png", include_bytes!("../../scenes/art/ground.png")),
    ("art/ronin.png", include_bytes!("../../scenes/art/ronin.png")),
    ("scene.json", include_bytes!("../../scenes/hello.json")),
];

/// Write a small working scene and its art, overwriting nothing
#[derive(clap::Args)]
pub struct Args {
    /// Where to write them [default: here]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let folder = args.folder.clone().unwrap_or_default();
    let paths = FILES.map(|(name, _)| folder.join(name));
    if let Some(taken) = paths.iter().rfind(|path| path.symlink_metadata().is_ok()) {
        let advice = "nothing was written; name another folder, as in: ronin-render init demo";
        return Err(Error::Usage(format!("{} already exists, so {advice}", taken.display())));
    }
    for (path, (_, bytes)) in paths.iter().zip(FILES) {
        OutputFile::create(path)?.finish_with(bytes)?;
    }
    let [scene, frames] = [&paths[2], &folder.join("frames")].map(|path| terminal::quoted_path(path));
    terminal::print(format_args!("Wrote a scene and its art. Render it with:\n  ronin-render {scene} --out {frames}"))?;
    Ok(Verdict::Passed)
}
