//! The command against the baseline, and against itself with narrower vectors.

use crate::{
    games::{GAMES, KINDS},
    stopwatch::{Bench, median},
    workloads::WORKLOADS,
};
use std::path::PathBuf;

const RENDER: &str = "--out OUT";
/// Not counting the first, which only warms the caches.
const PAIRS: usize = 3;
/// The rows that are timed at each width of vector too.
const BY_LEVEL: [&str; 5] = ["battle", "smooth", "crowd", "dunes walk", "hills walk"];
/// The rows on which `check --update` is timed too.
const UPDATED: [&str; 2] = ["battle", "town walk"];

struct Race {
    name: String,
    ours: PathBuf,
    theirs: PathBuf,
}

pub fn time(bench: &Bench) {
    let mut races = Vec::new();
    for workload in WORKLOADS.iter().filter(|workload| bench.wants(workload.name)) {
        let scene = bench.save(workload.name, &workload.scene(bench.seed));
        races.push(Race { name: workload.name.to_owned(), ours: scene.clone(), theirs: scene });
    }
    for (game, kind) in GAMES.iter().flat_map(|game| KINDS.map(|kind| (game, kind))) {
        let name = format!("{} {kind}", game.name);
        if bench.wants(&name) {
            let [ours, theirs] = game.scenes(bench, kind);
            races.push(Race { name, ours, theirs });
        }
    }
    against_the_baseline(bench, &races);
    by_level(bench, races.iter().filter(|race| BY_LEVEL.contains(&&*race.name)));
    updating(bench, races.iter().filter(|race| UPDATED.contains(&&*race.name)));
}

fn against_the_baseline(bench: &Bench, races: &[Race]) {
    println!("| workload | ours, ms | baseline, ms | times as fast | PNG bytes, against its | writing alone, ms |");
    println!("|---|--:|--:|--:|--:|--:|");
    for race in races {
        // In turns, so that a busy moment slows both.
        let pair = |_| (bench.ours(&race.ours, RENDER), bench.baseline(&race.theirs));
        let pairs: Vec<_> = (0..=PAIRS).map(pair).collect();
        let pairs = &pairs[1..];
        let ours = median(pairs.iter().map(|pair| pair.0.ms));
        let theirs = median(pairs.iter().map(|pair| pair.1.ms));
        let ratio = median(pairs.iter().map(|(ours, theirs)| theirs.ms / ours.ms));
        let bytes = pairs[0].0.png_bytes() as f64 / pairs[0].1.png_bytes() as f64;
        let floor = median((0..3).map(|_| bench.write_only(&pairs[0].0.files)));
        println!("| {} | {ours:.0} | {theirs:.0} | {ratio:.1} | {bytes:.2} | {floor:.0} |", race.name);
    }
}

/// What `RONIN_SIMD` calls each level that this machine has, other than its widest.
fn narrower_levels() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    {
        let best = fearless_simd::Level::new();
        let levels = [("avx2", best.as_avx512().is_some()), ("sse4.2", best.as_avx2().is_some())];
        levels.into_iter().filter_map(|(name, is_narrower)| is_narrower.then_some(name)).collect()
    }
    #[cfg(not(target_arch = "x86_64"))]
    Vec::new()
}

fn by_level<'a>(bench: &Bench, races: impl Iterator<Item = &'a Race>) {
    println!("\n| workload | `RONIN_SIMD` | times as long as with the widest vectors |\n|---|---|--:|");
    for race in races {
        for level in narrower_levels() {
            let ratio = |_| bench.ours_with_simd(level, &race.ours, RENDER).ms / bench.ours(&race.ours, RENDER).ms;
            println!("| {} | {level} | {:.2} |", race.name, median((0..PAIRS).map(ratio)));
        }
    }
}

fn updating<'a>(bench: &Bench, races: impl Iterator<Item = &'a Race>) {
    println!("\n| `check --update` | ms | times as long as the baseline |\n|---|--:|--:|");
    for race in races {
        let ours = bench.ours(&race.ours, "check SCENE --golden OUT --update").ms;
        println!("| {} | {ours:.0} | {:.1} |", race.name, ours / bench.baseline(&race.theirs).ms);
    }
}
