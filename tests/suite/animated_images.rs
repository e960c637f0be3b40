//! Animated GIF and PNG.

use crate::support::{Project, drawing};
use image::{
    Delay, Frame,
    codecs::gif::{GifEncoder, Repeat},
};
use png::{BlendOp, DisposeOp};
use serde_json::{Value, json};

fn project(frames: u32, fps: u32, sheet: Value, file: &[u8]) -> Project {
    let mut sprite = json!({"sheet": "art"});
    if sheet.get("atlas").is_some() {
        sprite["animation"] = json!("all");
    }
    let scene = json!({"size": [3, 1], "frames": frames, "fps": fps, "sheets": {"art": sheet}, "sprites": [sprite]});
    let project = Project::with_scene(&scene);
    project.write("art", file);
    project
}

fn gif(repeat: Repeat, frames: &[(&str, u32)]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = GifEncoder::new(&mut file);
    encoder.set_repeat(repeat).unwrap();
    let frame = |&(row, ms): &(&str, u32)| Frame::from_parts(drawing(row), 0, 0, Delay::from_numer_denom_ms(ms, 1));
    encoder.encode_frames(frames.iter().map(frame)).unwrap();
    drop(encoder);
    file
}

/// Each frame lasts a thirtieth of a second, and is a row of pixels from some x. `depth` is in bytes.
fn apng(plays: u32, depth: usize, poster: Option<&str>, frames: &[(u32, &str, BlendOp, DisposeOp)]) -> Vec<u8> {
    let samples = |row| drawing(row).iter().flat_map(|&sample| vec![sample; depth]).collect::<Vec<u8>>();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::from_u8(8 * depth as u8).unwrap());
    encoder.set_animated(frames.len() as u32, plays).unwrap();
    encoder.set_sep_def_img(poster.is_some()).unwrap();
    encoder.set_frame_delay(1, 30).unwrap();
    let mut writer = encoder.write_header().unwrap();
    poster.into_iter().for_each(|row| writer.write_image_data(&samples(row)).unwrap());
    for &(x, row, blend, dispose) in frames {
        writer.reset_frame_position().unwrap();
        writer.set_frame_dimension(row.len() as u32, 1).unwrap();
        writer.set_frame_position(x, 0).unwrap();
        writer.set_blend_op(blend).unwrap();
        writer.set_dispose_op(dispose).unwrap();
        writer.write_image_data(&samples(row)).unwrap();
    }
    writer.finish().unwrap();
    file
}

#[test]
fn a_gif_keeps_its_timing_and_its_loop_count() {
    let frames = [("R  ", 200), (" G ", 0)];
    let played = |repeat| project(7, 10, json!({"atlas": "art"}), &gif(repeat, &frames)).frames().join(" ");
    assert_eq!(played(Repeat::Infinite), "R.. R.. .G. R.. R.. .G. R..");
    assert_eq!(played(Repeat::Finite(1)), "R.. R.. .G. R.. R.. .G. .G.");
    let file = gif(Repeat::Infinite, &frames);
    assert_eq!(project(3, 10, json!({"image": "art"}), &file).frames(), ["R.."; 3]);
    assert_eq!(project(3, 10, json!({"atlas": "art", "color_key": "#0f0"}), &file).frames(), ["R..", "R..", "..."]);
}

#[test]
fn an_apng_blends_and_disposes_of_each_frame_as_it_says() {
    let frames = [
        (0, "RRR", BlendOp::Source, DisposeOp::None),
        (1, "G ", BlendOp::Over, DisposeOp::Background),
        (0, "BB", BlendOp::Source, DisposeOp::Previous),
        (2, "W", BlendOp::Over, DisposeOp::None),
        (0, " ", BlendOp::Source, DisposeOp::None),
    ];
    for (depth, poster) in [(1, None), (2, Some("WWW"))] {
        let project = project(6, 30, json!({"atlas": "art"}), &apng(1, depth, poster, &frames));
        assert_eq!(project.frames(), ["RRR", "RGR", "BB.", "R.W", "..W", "..W"]);
    }
    assert_eq!(project(2, 30, json!({"image": "art"}), &apng(0, 1, None, &frames)).frames(), ["RRR"; 2]);
}

#[test]
fn a_still_or_broken_image_is_no_atlas() {
    let file = apng(0, 1, None, &[(0, "RGB", BlendOp::Source, DisposeOp::None); 2]);
    let project = project(1, 30, json!({"atlas": "art"}), &file[..file.len() - 25]);
    project.run("scene.json --raw").exits(2).says("is a broken image: frame 1");
    drawing("R").save_with_format(project.path("art"), image::ImageFormat::Png).unwrap();
    project.run("scene.json --raw").exits(2).says("is a still image");

    let mut file = gif(Repeat::Infinite, &[("RGB", 100)]);
    let descriptor = file.windows(9).position(|bytes| bytes == b",\0\0\0\0\x03\0\x01\0").unwrap();
    file[descriptor + 5..][..4].fill(0xff);
    project.write("art", file).run("scene.json --raw").exits(2).says("limit");
}
