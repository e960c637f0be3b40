//! Scenes that a program builds.

use crate::support::{Project, drawing, letters, record};
use ronin_render::{
    geometry::{Rect, Size},
    scene::{Align, Ease, Keys, SceneBuilder, SheetBuilder, SpriteBuilder},
};
use serde_json::json;
use std::num::NonZeroU32;

const PIXEL: Size = Size::new(1, 1);

#[test]
fn a_built_scene_draws_what_it_says() {
    let scene = SceneBuilder::new(Size::new(4, 1), 3)
        .background([0, 0, 255])
        .sheet("inks", SheetBuilder::grid(drawing("RGW"), PIXEL).animation("blink", [0, 1], NonZeroU32::MIN))
        .sprite(SpriteBuilder::new("inks").id("ball").animation("blink").x(Keys::new([(0, 0.0), (2, 2.0)])))
        .sprite(SpriteBuilder::new("inks").parent("ball").cell(2).x(1.0).visible(vec![true, false, true]))
        .build()
        .unwrap();
    let frames: Vec<String> = record(&scene).iter().map(|shot| letters(&shot.picture)).collect();
    assert_eq!(frames, ["RWBB", "BGBB", "BBRW"]);
    assert!(scene.sprite_ids().eq(["ball", "inks#1"]));
}

#[test]
fn it_gives_the_same_updates_as_the_same_scene_in_a_file() {
    let art = "RGBW/WBGR/RRGG";
    let built = SceneBuilder::new(Size::new(30, 20), 6)
        .sheet("font", SheetBuilder::grid(drawing(art), PIXEL).chars("0123456789"))
        .sheet("box", SheetBuilder::image(drawing(art)).slice([1, 1, 2, 0]))
        .backdrop("font", [[0, 2], [5, 5]], true)
        .sprite(
            SpriteBuilder::new("box")
                .id("box")
                .anchor(2, 1)
                .width(12.0)
                .x(Keys::new([(0, 0.0), (5, 40.0)]).ease(Ease::In)),
        )
        .sprite(SpriteBuilder::text("{}").font("font").wrap(9, Align::Right).number(123.0).parent("box").life(1..4))
        .follow("box", Some(Rect::from_xywh(-5, -5, 60, 30)))
        .camera(0.0, vec![0.0, 1.0]);
    let written = Project::with_scene(&json!({
        "size": [30, 20], "frames": 6,
        "sheets": {"font": {"image": "art.png", "cell": [1, 1], "chars": "0123456789"}, "box": {"image": "art.png", "slice": [1, 1, 2, 0]}},
        "backdrop": {"sheet": "font", "tiles": [[0, 2], [5, 5]], "repeat": true},
        "sprites": [
            {"sheet": "box", "id": "box", "anchor": [2, 1], "width": 12, "x": {"keys": [[0, 0], [5, 40]], "ease": "in"}},
            {"text": "{}", "sheet": "font", "wrap": 9, "align": "right", "number": 123, "parent": "box", "from": 1, "until": 4},
        ],
        "camera": {"follow": "box", "bounds": [-5, -5, 60, 30], "y": [0, 1]},
    }));
    assert!(record(&built.build().unwrap()) == record(&written.draw("art.png", art).scene()));
}

#[test]
fn faults_name_the_key_as_a_file_would_have_it() {
    let scene = || SceneBuilder::new(PIXEL, 1).sheet("dot", SheetBuilder::color(PIXEL, [255; 4]));
    let dot = || SpriteBuilder::new("dot");
    for (builder, complaint) in [
        (SceneBuilder::new(Size::new(0, 9), 1), "size: a size of 0x9 holds no pixels"),
        (SceneBuilder::new(PIXEL, 0), "frames: expected from 1 to 10000000"),
        (scene().sprite(SpriteBuilder::new("dto")), "sprites[0].sheet: unknown sheet \"dto\""),
        (scene().sprite(dot()).sprite(dot().x(vec![0.0, f64::NAN])), "sprites[1].x[1]: expected a number from"),
        (scene().sprite(dot().rotation(Keys::new([]))), "sprites[0].rotation.keys: a track needs at least one key"),
        (scene().sheet("dot", SheetBuilder::image(drawing("R"))), "sheets.dot: there is already a sheet"),
        (scene().sheet("grid", SheetBuilder::grid(drawing("R"), Size::new(0, 1))), "sheets.grid.cell: a size of 0x1"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.starts_with(complaint), "{error}");
    }
}
