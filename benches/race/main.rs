//! `cargo bench`: the command against stock crates, then every feature and importer, then the library alone.
//!
//! Words after `--` choose rows by name, and `SEED` in the environment chooses other art and paths.
//! `docs/performance.md` has the method and today's figures.

mod art;
mod baseline;
mod features;
mod games;
mod imports;
mod library;
mod rivals;
mod stopwatch;
mod workloads;

use std::{env, fs, path::Path};
use stopwatch::Bench;

fn main() {
    let words: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [flag, scene, _, out] = &words[..]
        && flag == baseline::FLAG
    {
        return baseline::run(Path::new(scene), Path::new(out));
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("race");
    let seed = env::var("SEED").map_or(1, |seed| seed.parse().expect("SEED is a number"));
    fs::create_dir_all(&folder).unwrap();
    art::draw(&folder, seed);
    let bench = Bench { folder, seed, wanted: words };
    rivals::time(&bench);
    features::time(&bench);
    imports::time(&bench);
    library::time(&bench);
}
