#![no_main]

use ronin_render::{
    codec::{PngEffort, PngEncoder, Tuning},
    geometry::{Rect, Size},
    image,
    raster::Surface,
};

libfuzzer_sys::fuzz_target!(|input: (u8, u8, Vec<Vec<([u8; 4], [u8; 3])>>)| {
    let (width, height, frames) = input;
    let mut canvas = Surface::new(Size::new(u32::from(width) + 1, u32::from(height % 16) + 1));
    let tuning = Tuning::of(&canvas);
    let encoder = || PngEncoder::new(PngEffort::Fast, tuning.clone());
    let mut running = encoder();
    for fills in frames {
        let fill = |([x, y, width, height], color): ([u8; 4], _)| {
            let rect = Rect::from_xywh(x.into(), (y % 16).into(), width.into(), (height % 16).into());
            canvas.fill(rect, color);
            rect
        };
        let changed: Vec<Rect> = fills.into_iter().map(fill).collect();
        let file = running.encode(&canvas, &changed);
        assert!(image::load_from_memory(file).unwrap().into_rgb8() == canvas.to_image());
        assert!(file == encoder().encode(&canvas, &[]));
    }
});
