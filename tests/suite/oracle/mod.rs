//! `docs/scene-format.md` as a naive program: every pixel of every frame from scratch, straight from the JSON.
//! It shares no code with the renderer, trusts its input, and knows no imported files, and so only grid fonts.

mod blit;
mod camera;
mod canvas;
mod modes;
mod nine_slice;
mod sprites;
mod text;
mod tracks;

use blit::{Blit, blend};
use canvas::Canvas;
use image::{Rgb, RgbImage, RgbaImage, imageops};
use serde_json::{Value, json};
use std::{
    collections::{HashMap, HashSet},
    fs,
    path::Path,
};
use tracks::{animate, color, number, round, sample};

pub struct Oracle {
    scene: Value,
    layers: Vec<Value>,
    cells: HashMap<String, Vec<RgbaImage>>,
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_else(|| if value.is_null() { Vec::new() } else { vec![value.clone()] })
}

fn pair(value: &Value, default: Value) -> [Value; 2] {
    [0, 1].map(|axis| value.get(axis).or(Some(value).filter(|value| !value.is_null())).unwrap_or(&default).clone())
}

/// One part of a scenery's offset, which is a track of pairs or a pair of tracks.
fn offset(written: &Value, axis: usize, frame: i64) -> i64 {
    let mut track = written.clone();
    if written.is_object() {
        track["keys"].as_array_mut().unwrap().iter_mut().for_each(|key| key[1] = key[1][axis].clone());
    } else if written[0].is_array() && list(written).iter().all(|item| list(item).len() == 2) {
        track = list(written).iter().map(|pair| pair[axis].clone()).collect();
    } else {
        track = written[axis].clone();
    }
    round(number(&sample(&track, frame, 0, true), 0.0))
}

impl Oracle {
    pub fn load(path: &Path) -> Self {
        let read = |path: &Path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
        let mut scene = read(path);
        let mut cells = HashMap::from([(text::BUILT_IN.to_owned(), text::built_in_cells())]);
        let mut sheets = json!({text::BUILT_IN: {"chars": text::built_in_characters()}});
        for part in list(&scene["sheets"]) {
            let file = part.as_str().map(|name| path.parent().unwrap().join(name));
            for (name, sheet) in file.as_deref().map_or(part, read).as_object().unwrap() {
                cells.insert(name.clone(), cut(sheet, file.as_deref().unwrap_or(path).parent().unwrap()));
                sheets[name] = sheet.clone();
            }
        }
        scene["sheets"] = sheets;
        for sprite in scene["sprites"].as_array_mut().into_iter().flatten() {
            if sprite["sheet"].is_null() && !sprite["text"].is_null() {
                sprite["sheet"] = json!(text::BUILT_IN);
            }
        }
        Self { layers: list(scene.get("layers").unwrap_or(&json!({}))), scene, cells }
    }

    pub fn picture(&self, frame: i64) -> RgbImage {
        self.paint(frame).picture
    }

    /// The pixels that show neither their old nor their new colour at some point, when the backdrop is copied
    /// straight onto the screen and the sprites are drawn over it one by one.
    pub fn flicker(&self, frame: i64) -> HashSet<(u32, u32)> {
        let old = self.picture(frame - 1);
        let Canvas { picture: new, earlier } = self.paint(frame);
        earlier.into_iter().filter(|&(at, color)| color != old[at] && color != new[at]).map(|(at, _)| at).collect()
    }

    fn paint(&self, frame: i64) -> Canvas {
        let [width, height] = [0, 1].map(|axis| number(&self.scene["size"][axis], 0.0) as u32);
        let [red, green, blue, _] = color(self.scene.get("background").unwrap_or(&json!("#000")));
        let mut picture = Canvas::new(RgbImage::from_pixel(width, height, Rgb([red, green, blue])));
        for layer in &list(&self.scene["backdrop"]) {
            self.tiles(&mut picture, layer, layer["sheet"].as_str().unwrap(), frame);
        }
        // The backdrop reaches the screen whole.
        picture.earlier.clear();
        for layer in &self.layers {
            match layer["sheet"].as_str() {
                Some(sheet) => self.tiles(&mut picture, layer, sheet, frame),
                None => self.sprites(&mut picture, layer, frame),
            }
        }
        picture
    }

    fn place(&self, layer: &Value, point: [i64; 2], frame: i64) -> [i64; 2] {
        let camera = self.camera(frame);
        [0, 1].map(|axis| {
            point[axis] - round(camera[axis] as f64 * number(&pair(&layer["parallax"], json!(1))[axis], 1.0))
        })
    }

    fn tiles(&self, picture: &mut Canvas, layer: &Value, sheet: &str, frame: i64) {
        let cells = &self.cells[sheet];
        let rows = list(layer.get("tiles").unwrap_or(&json!([[0]])));
        let counts = [rows.iter().map(|row| list(row).len()).max().unwrap_or(0), rows.len()].map(|count| count as i64);
        let origin = self.place(layer, [0, 1].map(|axis| offset(&layer["offset"], axis, frame)), frame);
        let pitch = [cells[0].width(), cells[0].height()].map(i64::from);
        let view = [picture.width(), picture.height()];
        let reach = cells.iter().map(|cell| cell.width().max(cell.height())).max().map_or(0, i64::from);
        let [columns, lines] = [0, 1].map(|axis| match pair(&layer["repeat"], json!(false))[axis] == true {
            true => {
                (-origin[axis] - reach).div_euclid(pitch[axis])
                    ..(i64::from(view[axis]) - origin[axis]).div_euclid(pitch[axis]) + 1
            }
            false => 0..counts[axis],
        });
        let mut edits = list(&layer["edits"]);
        edits.retain(|edit| edit["frame"].as_i64().unwrap() <= frame);
        edits.sort_by_key(|edit| edit["frame"].as_i64());
        for (column, row) in lines.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            let at = [column.rem_euclid(counts[0]), row.rem_euclid(counts[1])];
            let edit = edits.iter().rfind(|edit| edit["at"] == json!(at));
            let cell = match edit.map_or(&rows[at[1] as usize][at[0] as usize], |edit| &edit["tile"]) {
                Value::String(name) => Some(animate(&self.scene["sheets"][sheet]["animations"][name], frame)),
                tile => tile.as_u64().map(|cell| cell as usize),
            };
            let at = [origin[0] + column * pitch[0], origin[1] + row * pitch[1]];
            let opacity = number(&sample(&layer["opacity"], frame, 0, true), 1.0);
            let blit = Blit { opacity, mode: layer["blend"].clone(), ..Blit::at(at) };
            cell.into_iter().for_each(|cell| blend(picture, &cells[cell], &blit));
        }
    }
}

fn cut(sheet: &Value, folder: &Path) -> Vec<RgbaImage> {
    let size = |key: &str| [0, 1].map(|axis| number(&sheet[key][axis], 0.0) as u32);
    if let Some(plain) = sheet.get("color") {
        return vec![RgbaImage::from_pixel(size("size")[0], size("size")[1], color(plain).into())];
    }
    let open = |path: &Value| image::open(folder.join(path.as_str().unwrap())).unwrap().into_rgba8();
    let mut images: Vec<_> = list(sheet.get("images").unwrap_or(&sheet["image"])).iter().map(open).collect();
    let pixels = images.iter_mut().flat_map(|image| image.pixels_mut());
    pixels
        .filter(|pixel| sheet.get("color_key").is_some_and(|key| color(key)[..3] == pixel.0[..3]))
        .for_each(|pixel| pixel[3] = 0);
    if sheet["cell"].is_null() {
        return images;
    }
    let ([width, height], image) = (size("cell"), &images[0]);
    let margin = number(&sheet["margin"], 0.0) as u32;
    let spacing = number(&sheet["spacing"], 0.0) as u32;
    let starts = |side: u32, cell: u32| (margin..=side - cell).step_by((cell + spacing) as usize);
    let corners = starts(image.height(), height).flat_map(|y| starts(image.width(), width).map(move |x| (x, y)));
    corners.map(|(x, y)| imageops::crop_imm(image, x, y, width, height).to_image()).collect()
}
