//! What a careful programmer would write with stock crates: compose the backdrop once, redraw every frame whole on
//! all cores, and encode it with the `png` crate's quickest setting for such pictures. It writes no report.

use image::RgbaImage;
use rayon::prelude::*;
use serde::Deserialize;
use std::{fs, path::Path};

/// Makes the benchmark's own program act as the baseline, so that both sides are timed as processes.
pub const FLAG: &str = "--as-baseline";

#[derive(Deserialize)]
struct Scene {
    size: [usize; 2],
    frames: usize,
    sheets: Sheets,
    backdrop: Vec<Layer>,
    camera: Camera,
    sprites: Vec<Sprite>,
}

#[derive(Deserialize)]
struct Sheets {
    art: Sheet,
}

#[derive(Deserialize)]
struct Sheet {
    image: String,
    cell: [usize; 2],
}

#[derive(Deserialize)]
struct Layer {
    tiles: Vec<Vec<isize>>,
}

#[derive(Deserialize)]
struct Camera {
    x: Track,
}

#[derive(Deserialize)]
struct Sprite {
    x: Track,
    y: Track,
    cell: Track,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Track {
    Moving(Vec<usize>),
    Still(usize),
}

impl Track {
    fn on(&self, frame: usize) -> usize {
        match self {
            Self::Moving(values) => values[frame],
            Self::Still(value) => *value,
        }
    }
}

/// Rows of the plane from `left` on.
struct Strip {
    pixels: Vec<[u8; 3]>,
    left: usize,
    width: usize,
}

impl Strip {
    fn draw(&mut self, sheet: &RgbaImage, side: usize, cell: usize, x: usize, y: usize) {
        let (from, to) = (x.max(self.left), (x + side).min(self.left + self.width));
        let (columns, art) = (sheet.width() as usize / side, sheet.as_chunks::<4>().0);
        let art_rows =
            art.chunks(sheet.width() as usize).skip(cell / columns * side).take(if from < to { side } else { 0 });
        for (art_row, row) in art_rows.zip(self.pixels.chunks_mut(self.width).skip(y)) {
            for (under, &[red, green, blue, alpha]) in
                row[from - self.left..to - self.left].iter_mut().zip(&art_row[cell % columns * side + from - x..])
            {
                let mix = |over: u8, under: u8| {
                    ((u32::from(over) * u32::from(alpha) + u32::from(under) * u32::from(!alpha) + 127) / 255) as u8
                };
                match alpha {
                    0 => {}
                    255 => *under = [red, green, blue],
                    _ => *under = [mix(red, under[0]), mix(green, under[1]), mix(blue, under[2])],
                }
            }
        }
    }
}

pub fn run(path: &Path, out: &Path) {
    let scene: Scene = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let (sheet, side) =
        (image::open(path.with_file_name(&scene.sheets.art.image)).unwrap().into_rgba8(), scene.sheets.art.cell[0]);
    let [width, height] = scene.size;
    let blank = |width: usize| Strip { pixels: vec![[0; 3]; width * height], left: 0, width };
    let mut plane = blank(width + scene.camera.x.on(scene.frames - 1));
    for (y, row) in scene.backdrop.iter().flat_map(|layer| layer.tiles.iter().enumerate()) {
        for (x, &tile) in row.iter().enumerate().filter(|&(_, &tile)| tile >= 0) {
            plane.draw(&sheet, side, tile as usize, x * side, y * side);
        }
    }

    (0..scene.frames).into_par_iter().for_each_init(
        || (blank(width), Vec::new()),
        |(view, file), frame| {
            view.left = scene.camera.x.on(frame);
            for (row, source) in view.pixels.chunks_mut(width).zip(plane.pixels.chunks(plane.width)) {
                row.copy_from_slice(&source[view.left..][..width]);
            }
            scene.sprites.iter().for_each(|sprite| {
                view.draw(&sheet, side, sprite.cell.on(frame), sprite.x.on(frame), sprite.y.on(frame))
            });
            file.clear();
            let mut encoder = png::Encoder::new(&mut *file, width as u32, height as u32);
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_filter(png::Filter::NoFilter);
            encoder.set_deflate_compression(png::DeflateCompression::Level(1));
            encoder.write_header().unwrap().write_image_data(view.pixels.as_flattened()).unwrap();
            fs::write(out.join(format!("frame_{frame:04}.png")), file).unwrap();
        },
    );
}
