//! `ronin-render inspect`

use super::{Verdict, terminal};
use crate::{Error, Result, Size, analysis::inspect::Inspect, output::is_standard_output};
use std::{num::NonZeroU32, path::PathBuf};

/// List the cells, animations, characters, layers or levels that a file holds
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ronin-render inspect hero.aseprite                             its cells, tags and layers
  ronin-render inspect atlas.json --out cells.png --scale 2      and a picture of each cell, over its number
  ronin-render inspect tiles.png --cell 16x16 --out cells.png    the same for a grid")]
pub struct Args {
    /// A scene, a picture, an atlas, a font or a map
    file: PathBuf,
    /// Write a numbered contact sheet, as a PNG
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Enlarge the contact sheet N times
    #[arg(long, value_name = "N", requires = "out", default_value = "1")]
    scale: NonZeroU32,
    /// Cut a picture into cells of this size, like 16x16
    #[arg(long, value_name = "WxH", value_parser = cell_size)]
    cell: Option<Size>,
    /// Pixels above and to the left of those cells
    #[arg(long, value_name = "N", requires = "cell", default_value_t = 0)]
    margin: u16,
    /// Pixels between them
    #[arg(long, value_name = "N", requires = "cell", default_value_t = 0)]
    spacing: u16,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

/// One number stands for both sides.
fn cell_size(text: &str) -> Result<Size, &'static str> {
    let (width, height) = text.split_once(['x', 'X', ',']).unwrap_or((text, text));
    let sides = width.trim().parse().ok().zip(height.trim().parse().ok());
    sides.map(|(width, height)| Size::new(width, height)).ok_or("write a width and a height, like 16x16")
}

pub fn run(args: &Args) -> Result<Verdict> {
    let is_sheet_printed = args.out.as_deref().is_some_and(is_standard_output);
    if is_sheet_printed && args.json {
        return Err(Error::Usage("two outputs would be mixed in standard output; send one of them to a file".into()));
    }
    let inspect = Inspect {
        cell: args.cell,
        margin: args.margin.into(),
        spacing: args.spacing.into(),
        pictures: args.out.is_some(),
    };
    let contents = inspect.read(&args.file)?;

    args.out.iter().try_for_each(|path| contents.save_contact_sheet(path, args.scale))?;
    if args.json {
        terminal::print_json(&contents)?;
    } else if is_sheet_printed {
        terminal::note(&contents);
    } else {
        terminal::print(&contents)?;
    }
    Ok(Verdict::Passed)
}
