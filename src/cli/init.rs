//! `ronin-render init`

use super::{Verdict, terminal};
use crate::{Error, Result, output::OutputFile};
use std::path::{Path, PathBuf};

/// A file's name and its contents.
type File = (&'static str, &'static [u8]);

const GROUND: File = ("art/ground.png", include_bytes!("../../scenes/art/ground.png"));
const RONIN: File = ("art/ronin.png", include_bytes!("../../scenes/art/ronin.png"));
const SCENE: File = ("scene.json", include_bytes!("../../scenes/hello.json"));
const PYGAME_KIT: File = ("ronin_capture.py", include_bytes!("../../kits/ronin_capture.py"));
const LVGL_KIT: File = ("ronin_capture.h", include_bytes!("../../kits/ronin_capture.h"));

const GUARD: &str = "Then accept its frames, and from then on check them without --update:
  ronin-render check --shots shots --golden golden --update";

/// Write a small working scene and its art, overwriting nothing
#[derive(clap::Args)]
pub struct Args {
    /// Where to write them [default: here]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Instead, write the one file that records your own program's frames
    #[arg(long, value_name = "NAME", ignore_case = true)]
    kit: Option<Kit>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kit {
    /// A script that runs an unmodified game
    Pygame,
    /// A C header for a build of LVGL 9.2 or later on your computer
    Lvgl,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let folder = args.folder.clone().unwrap_or_default();
    let quoted = |name: &str| terminal::quoted_path(&folder.join(name));
    let next_step = match args.kit {
        None => {
            // The scene comes last, so that it never stands without its art.
            write_new(&folder, &[GROUND, RONIN, SCENE])?;
            let command = format!("ronin-render {} --out {}", quoted(SCENE.0), quoted("frames"));
            format!("Wrote a scene and its art. Render it with:\n  {command}")
        }
        Some(Kit::Pygame) => {
            write_new(&folder, &[PYGAME_KIT])?;
            let command = format!("python {} --out shots --frames 300 game.py", quoted(PYGAME_KIT.0));
            format!("Wrote the pygame kit. Record your game with:\n  {command}\n{GUARD}")
        }
        Some(Kit::Lvgl) => {
            write_new(&folder, &[LVGL_KIT])?;
            let call = r#"ronin_capture_attach(display, "shots");"#;
            format!(
                "Wrote {}. Include it, and once the display has been created, call:\n  {call}\n{GUARD}",
                quoted(LVGL_KIT.0)
            )
        }
    };
    terminal::print(next_step)?;
    Ok(Verdict::Passed)
}

/// Writes all of the files, or none if any exists.
fn write_new(folder: &Path, files: &[File]) -> Result<()> {
    if let Some(taken) = files.iter().map(|(name, _)| folder.join(name)).rfind(|path| path.symlink_metadata().is_ok()) {
        let advice = "nothing was written; name another folder, as in: ronin-render init demo";
        return Err(Error::Usage(format!("{} already exists, so {advice}", taken.display())));
    }
    files.iter().try_for_each(|(name, bytes)| OutputFile::create(&folder.join(name))?.finish_with(bytes))
}
