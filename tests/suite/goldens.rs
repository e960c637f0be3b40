//! The example scenes: held to their goldens, and the goldens to the oracle.

use crate::{
    oracle::Oracle,
    support::{Project, example, example_word, repository},
};
use ronin_render::analysis::check::assert_goldens;
use std::fs;

const HAND_WRITTEN: [&str; 7] = ["battle", "hello", "layers", "tiles", "tracks", "transforms", "watch"];

#[test]
fn scenes_match_their_goldens() {
    assert_goldens(repository().join("scenes"), repository().join("golden"));
}

#[test]
fn goldens_are_what_a_naive_redraw_gives() {
    for name in HAND_WRITTEN {
        let (oracle, folder) = (Oracle::load(&example(name)), repository().join("golden").join(name));
        let index: serde_json::Value =
            serde_json::from_slice(&fs::read(folder.join("golden.json")).unwrap()).unwrap();
        let frames = index["frames"].as_array().unwrap();
        assert!(frames.len() >= 6);
        for frame in frames.iter().map(|frame| frame.as_i64().unwrap()) {
            let golden = image::open(folder.join(format!("frame_{frame:04}.png"))).unwrap().into_rgb8();
            assert!(golden == oracle.picture(frame), "{name}, frame {frame}");
        }
    }
}

#[test]
fn reports_are_as_recorded() {
    for name in HAND_WRITTEN {
        let project = Project::new();
        project.run(&format!("{} --out out --frames 3..6", example_word(name))).exits(0);
        insta::assert_snapshot!(name, fs::read_to_string(project.path("out/report.json")).unwrap());
    }
}
