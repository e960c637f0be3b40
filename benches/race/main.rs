//! `cargo bench`: the command against stock crates, then every feature and importer, then the library alone.
//!
//! Words after `--` choose rows by name, and `SEED` in the environment chooses other art and paths.
//! `docs/performance.md` has the method and today's figures.

mod art;
mod baseline;
mod features;
mod imports;
mod library;
mod stopwatch;
mod workloads;

use std::{env, fs, path::Path};
use stopwatch::{Bench, median};
use workloads::WORKLOADS;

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
    race(&bench);
    features::time(&bench);
    imports::time(&bench);
    library::time(&bench);
}

fn race(bench: &Bench) {
    println!("| workload | ours, ms | baseline, ms | times as fast | PNG bytes, against its | writing alone, ms |");
    println!("|---|--:|--:|--:|--:|--:|");
    for workload in WORKLOADS.iter().filter(|workload| bench.wants(workload.name)) {
        let scene = bench.save(workload.name, &workload.scene(bench.seed));
        // In turns, so that a busy moment slows both. The first pair only warms the caches.
        let pairs: Vec<_> = (0..8).map(|_| (bench.ours(&scene, "--out OUT"), bench.baseline(&scene))).skip(1).collect();
        let [ours, theirs] = [median(pairs.iter().map(|pair| pair.0.ms)), median(pairs.iter().map(|pair| pair.1.ms))];
        let ratio = median(pairs.iter().map(|(ours, theirs)| theirs.ms / ours.ms));
        let bytes = pairs[0].0.png_bytes() as f64 / pairs[0].1.png_bytes() as f64;
        let floor = median((0..5).map(|_| bench.write_only(&pairs[0].0.files)));
        println!("| {} | {ours:.0} | {theirs:.0} | {ratio:.1} | {bytes:.2} | {floor:.0} |", workload.name);
    }
}
