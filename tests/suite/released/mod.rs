//! The example scenes of version 0.1.0 keep their pixels, and their counts do not rise.
//!
//! The figures come from that version's own binary. Before an example in `scenes/` is changed, it is copied here.

use crate::support::{record, repository};
use ronin_render::{
    engine::{Buffering, strategy},
    scene::Scene,
};

const ENGINES: [(Buffering, &str); 3] =
    [(Buffering::Double, "ronin"), (Buffering::Single, "merge"), (Buffering::Triple, "region")];

/// A scene, the CRC-32 of its `--raw` output, and its total `blitted` and `cost` under each of the engines.
const RELEASED: [(&str, u32, [[u64; 2]; 3]); 10] = [
    ("tests/suite/released/battle.json", 0xa9d0_b23f, [[13563111, 7286176], [3811087, 4516367], [6541919, 2664542]]),
    ("scenes/atlas.json", 0x32c4_d49a, [[196608, 108416], [34304, 38144], [74240, 19456]]),
    ("scenes/hello.json", 0xc23f_b0c7, [[74752, 40832], [39328, 43424], [68640, 24992]]),
    ("scenes/layers.json", 0x938a_ca48, [[480090, 225076], [224803, 246179], [390175, 143189]]),
    ("scenes/map.json", 0xba9d_ade5, [[380800, 219776], [67682, 79842], [132914, 42304]]),
    ("scenes/tiles.json", 0x5241_5a13, [[94720, 65024], [47360, 65024], [142080, 51584]]),
    ("scenes/trace.json", 0xabf4_8661, [[74053, 37574], [33663, 36479], [67525, 25542]]),
    ("scenes/tracks.json", 0x7318_c95f, [[252228, 158936], [95023, 122159], [176446, 78427]]),
    ("scenes/transforms.json", 0x3e48_4556, [[447722, 251547], [178671, 203759], [275237, 130110]]),
    ("scenes/watch.json", 0xbe8f_fc25, [[98600, 77666], [18758, 31942], [46559, 23111]]),
];

#[test]
fn released_scenes_keep_their_pixels_and_counts() {
    for (path, checksum, totals) in RELEASED {
        let mut scene = Scene::load(repository().join(path)).unwrap();
        for ((buffering, name), [blitted, cost]) in ENGINES.into_iter().zip(totals) {
            scene.settings.buffering = buffering;
            scene.settings.strategy = strategy::named(name).unwrap();
            let shots = record(&scene);
            let mut pixels = crc32fast::Hasher::new();
            shots.iter().for_each(|shot| pixels.update(&shot.picture));
            assert_eq!(pixels.finalize(), checksum, "{path} under {name}");
            assert!(shots.iter().map(|shot| shot.counts.pixels.blitted).sum::<u64>() <= blitted, "{path} under {name}");
            assert!(shots.iter().map(|shot| shot.counts.cost).sum::<u64>() <= cost, "{path} under {name}");
        }
    }
}
