//! The library's front door: one frame, the iterator and the closure.

use crate::support::{Project, example, example_word, letters};
use ronin_render::{Error, Scene};
use serde_json::json;
use std::sync::Mutex;

fn walker() -> Scene {
    let sprites = json!([{"id": "dot", "sheet": "dot", "x": [0, 1, 2, 3]}]);
    let sheets = json!({"dot": {"color": "#f00", "size": [1, 1]}});
    Project::with_scene(&json!({"size": [4, 1], "frames": 4, "sheets": sheets, "sprites": sprites})).scene()
}

#[test]
fn each_way_in_gives_the_same_pictures() {
    let scene = walker();
    let expected = ["R...", ".R..", "..R.", "...R"];
    assert_eq!([3, 0].map(|frame| letters(&scene.frame(frame).unwrap())), [expected[3], expected[0]]);
    let played = |frames: ronin_render::Frames| frames.map(|frame| letters(&frame.unwrap().image)).collect::<Vec<_>>();
    assert_eq!(played(scene.play(..).unwrap()), expected);
    assert_eq!(played(scene.play(1..=2).unwrap()), expected[1..=2]);

    let seen = Mutex::new([const { String::new() }; 4]);
    let summary = scene.for_each_frame(|frame| {
        seen.lock().unwrap()[frame.number as usize] = letters(&frame.canvas.to_image());
        Ok(())
    });
    assert_eq!(summary.unwrap().sums.frames, 4);
    assert_eq!(seen.into_inner().unwrap(), expected);
}

#[test]
fn the_iterator_gives_the_reports_entries_from_any_frame_on() {
    let project = Project::new();
    project.run(&format!("{} --out out --buffer triple --deadline 4000", example_word("hello"))).exits(0);
    let report = project.json("out/report.json");
    assert_ne!(report["totals"]["dropped"], 0);

    let mut scene = Scene::load(example("hello")).unwrap();
    scene.settings.buffering = ronin_render::Buffering::Triple;
    scene.deadline = "4000".parse().ok();
    let frames: Vec<_> = scene.play(5..).unwrap().map(Result::unwrap).collect();
    assert_eq!(frames.len(), 11);
    for frame in frames {
        let entry = &report["frames"][frame.number as usize];
        let draws = frame.update.draw.iter().zip(&frame.sprites);
        let draws: Vec<_> = draws.map(|(draw, sprite)| json!({"sprite": sprite, "rect": draw.rect})).collect();
        assert_eq!(entry["draw"], json!(draws));
        assert_eq!(entry["erase"], json!(frame.update.erase));
        assert_eq!(entry["pixels"], json!(frame.update.counts.pixels));
        assert!(frame.image == project.picture(&format!("out/frame_{:04}.png", frame.number)));
    }
}

#[test]
fn a_frame_that_the_scene_lacks_is_an_error_and_so_is_the_closures() {
    let scene = walker();
    assert_eq!(scene.frame(4).unwrap_err().to_string(), "the scene has no frame 4; its frames are 0 to 3");
    assert!(scene.frame(u32::MAX).is_err() && scene.play(2..9).is_err());
    let stopped = scene.for_each_frame(|frame| if frame.number == 2 { Err(Error::painter("enough")) } else { Ok(()) });
    assert_eq!(stopped.unwrap_err().to_string(), "a painter failed: enough");
}
