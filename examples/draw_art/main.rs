//! Draws the pixel art of the example scenes: `cargo run --example draw_art [FOLDER]`.
//!
//! The same pixels come out on every run, so the scenes' goldens hold after a redraw.

mod buildings;
mod canvas;
mod effects;
mod fighters;
mod foliage;
mod horizon;
mod interface;
mod lettering;
mod noise;
mod palette;
mod props;
mod terrain;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).map_or_else(|| PathBuf::from("scenes/art"), PathBuf::from);
    fs::create_dir_all(&folder)?;
    let sheets = [
        ("ally", fighters::ally()),
        ("archer", fighters::archer()),
        ("arrow", effects::arrow()),
        ("bridge", props::bridge()),
        ("bursts", effects::bursts()),
        ("bush", foliage::bush()),
        ("canopy", foliage::canopy()),
        ("cloud", horizon::cloud()),
        ("dial", interface::dial()),
        ("digits", interface::digits()),
        ("forest", foliage::forest()),
        ("frame", interface::frame()),
        ("garden", terrain::garden()),
        ("glow", effects::glow()),
        ("ground", terrain::ground()),
        ("houses", buildings::houses()),
        ("icons", interface::icons()),
        ("lettering", lettering::lettering()),
        ("mountains", horizon::mountains()),
        ("oni_blue", fighters::blue_oni()),
        ("oni_red", fighters::red_oni()),
        ("panel", interface::panel()),
        ("path", terrain::path()),
        ("petal", effects::petal()),
        ("pill", interface::pill()),
        ("portraits", interface::portraits()),
        ("props", props::small_props()),
        ("ronin", fighters::ronin()),
        ("shadow", effects::shadow()),
        ("sky", horizon::sky()),
        ("slash", effects::slash()),
        ("symbols", interface::symbols()),
        ("tea_roof", buildings::tea_roof()),
        ("tea_room", buildings::tea_room()),
        ("torii", props::torii()),
        ("trunk", props::trunk()),
        ("water", terrain::water()),
    ];
    for (name, sheet) in &sheets {
        sheet.save(folder.join(format!("{name}.png")))?;
    }
    println!("Drew {} pictures in {}", sheets.len(), folder.display());
    Ok(())
}
