//! What a careful programmer would write with stock crates: compose the backdrop once, redraw every frame whole on
//! all cores, and encode it with the `png` crate's quickest setting for such pictures. It writes no report.

use image::RgbaImage;
use rayon::prelude::*;
use serde::Deserialize;
use std::{collections::HashMap, fs, path::Path};

/// Makes the benchmark's own program act as the baseline, so that both sides are timed as processes.
pub const FLAG: &str = "--as-baseline";

#[derive(Deserialize)]
struct Scene {
    size: [usize; 2],
    frames: usize,
    sheets: HashMap<String, Sheet>,
    backdrop: Vec<Layer>,
    camera: Camera,
    sprites: Vec<Sprite>,
}

#[derive(Deserialize)]
struct Sheet {
    image: String,
    cell: [usize; 2],
}

#[derive(Deserialize)]
struct Layer {
    sheet: String,
    tiles: Vec<Vec<isize>>,
}

#[derive(Deserialize)]
struct Camera {
    x: Track,
    y: Option<Track>,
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

/// A picture, and the size of its cells.
struct Art(RgbaImage, [usize; 2]);

/// The part of the plane from `corner` on.
struct Window {
    pixels: Vec<[u8; 3]>,
    corner: [usize; 2],
    size: [usize; 2],
}

impl Window {
    fn new(size: [usize; 2]) -> Self {
        Self { pixels: vec![[0; 3]; size[0] * size[1]], corner: [0; 2], size }
    }

    fn draw(&mut self, Art(sheet, cell_size): &Art, cell: usize, place: [usize; 2]) {
        let [columns, rows] = [0, 1].map(|axis| {
            let end = (place[axis] + cell_size[axis]).min(self.corner[axis] + self.size[axis]);
            place[axis].max(self.corner[axis])..end
        });
        let sheet_width = sheet.width() as usize;
        let cells_in_row = sheet_width / cell_size[0];
        for y in rows.filter(|_| !columns.is_empty()) {
            let u = cell % cells_in_row * cell_size[0] + columns.start - place[0];
            let v = cell / cells_in_row * cell_size[1] + y - place[1];
            let start = (y - self.corner[1]) * self.size[0] + columns.start - self.corner[0];
            let art = &sheet.as_chunks::<4>().0[v * sheet_width + u..];
            for (under, &[red, green, blue, alpha]) in self.pixels[start..][..columns.len()].iter_mut().zip(art) {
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
    let load = |sheet: &Sheet| Art(image::open(path.with_file_name(&sheet.image)).unwrap().into_rgba8(), sheet.cell);
    let sheets: HashMap<&str, Art> = scene.sheets.iter().map(|(name, sheet)| (&name[..], load(sheet))).collect();
    let camera = |frame| [scene.camera.x.on(frame), scene.camera.y.as_ref().map_or(0, |y| y.on(frame))];
    let furthest = |axis: usize| (0..scene.frames).map(|frame| camera(frame)[axis]).max().unwrap();
    let mut plane = Window::new([0, 1].map(|axis| scene.size[axis] + furthest(axis)));
    for layer in &scene.backdrop {
        let art = &sheets[&layer.sheet[..]];
        for (y, row) in layer.tiles.iter().enumerate() {
            for (x, &tile) in row.iter().enumerate().filter(|&(_, &tile)| tile >= 0) {
                plane.draw(art, tile as usize, [x * art.1[0], y * art.1[1]]);
            }
        }
    }

    let [width, height] = scene.size;
    let actors = &sheets["art"];
    (0..scene.frames).into_par_iter().for_each_init(
        || (Window::new(scene.size), Vec::new()),
        |(view, file), frame| {
            view.corner = camera(frame);
            let sources = plane.pixels.chunks(plane.size[0]).skip(view.corner[1]);
            for (row, source) in view.pixels.chunks_mut(width).zip(sources) {
                row.copy_from_slice(&source[view.corner[0]..][..width]);
            }
            for sprite in &scene.sprites {
                view.draw(actors, sprite.cell.on(frame), [sprite.x.on(frame), sprite.y.on(frame)]);
            }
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
