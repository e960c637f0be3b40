//! `docs/scene-format.md` as a naive program: every pixel of every frame from scratch, straight from the JSON.
//! It shares no code with the renderer, trusts its input, and knows no imported files.

mod canvas;
mod tracks;

use canvas::Canvas;
use image::{Rgb, RgbImage, RgbaImage, imageops};
use serde_json::{Value, json};
use std::{
    collections::{HashMap, HashSet},
    fs,
    path::Path,
};
use tracks::{animate, animation_age, color, number, round, sample};

pub struct Oracle {
    scene: Value,
    cells: HashMap<String, Vec<RgbaImage>>,
}

struct Pose {
    at: [i64; 2],
    anchor: [i64; 2],
    degrees: f64,
    scale: [f64; 2],
    tint: [u8; 4],
    opacity: f64,
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_else(|| if value.is_null() { Vec::new() } else { vec![value.clone()] })
}

fn pair(value: &Value, default: Value) -> [Value; 2] {
    [0, 1].map(|axis| value.get(axis).or(Some(value).filter(|value| !value.is_null())).unwrap_or(&default).clone())
}

impl Oracle {
    pub fn load(path: &Path) -> Self {
        let scene: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        let sheets = scene["sheets"].as_object().into_iter().flatten();
        let cells = sheets.map(|(name, sheet)| (name.clone(), cut(sheet, path.parent().unwrap()))).collect();
        Self { scene, cells }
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
        let layers = list(self.scene.get("layers").unwrap_or(&json!({})));
        let first = layers.iter().find(|layer| layer["sheet"].is_null());
        for layer in &list(&self.scene["backdrop"]) {
            self.tiles(&mut picture, layer, layer["sheet"].as_str().unwrap(), frame);
        }
        // The backdrop reaches the screen whole.
        picture.earlier.clear();
        for layer in &layers {
            match layer["sheet"].as_str() {
                Some(sheet) => self.tiles(&mut picture, layer, sheet, frame),
                None => self.sprites(&mut picture, layer, first == Some(layer), frame),
            }
        }
        picture
    }

    fn place(&self, layer: &Value, point: [i64; 2], frame: i64) -> [i64; 2] {
        let camera = ["x", "y"].map(|axis| round(number(&sample(&self.scene["camera"][axis], frame, 0, true), 0.0)));
        [0, 1].map(|axis| {
            point[axis] - round(camera[axis] as f64 * number(&pair(&layer["parallax"], json!(1))[axis], 1.0))
        })
    }

    fn tiles(&self, picture: &mut Canvas, layer: &Value, sheet: &str, frame: i64) {
        let (cells, rows) = (&self.cells[sheet], list(layer.get("tiles").unwrap_or(&json!([[0]]))));
        let counts = [rows.iter().map(|row| list(row).len()).max().unwrap_or(0), rows.len()].map(|count| count as i64);
        let origin = self.place(layer, [0, 1].map(|axis| round(number(&layer["offset"][axis], 0.0))), frame);
        let (pitch, view) = ([cells[0].width(), cells[0].height()].map(i64::from), [picture.width(), picture.height()]);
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
            let opacity = number(&layer["opacity"], 1.0);
            let pose = Pose { at, anchor: [0; 2], degrees: 0.0, scale: [1.0; 2], tint: [255; 4], opacity };
            cell.into_iter().for_each(|cell| blend(picture, &cells[cell], &pose));
        }
    }

    fn sprites(&self, picture: &mut Canvas, layer: &Value, is_first: bool, frame: i64) {
        let mut found = Vec::new();
        for sprite in list(&self.scene["sprites"]) {
            let (from, until) = (number(&sprite["from"], 0.0) as i64, number(&sprite["until"], 1e9) as i64);
            if !sprite.get("layer").map_or(is_first, |name| *name == layer["name"]) || !(from..until).contains(&frame) {
                continue;
            }
            let moving = |key, default| number(&sample(&sprite[key], frame, from, true), default);
            let held = |key| sample(&sprite[key], frame, from, false);
            let sheet = sprite["sheet"].as_str().unwrap();
            let index = match held("animation") {
                Value::String(name) => animate(
                    &self.scene["sheets"][sheet]["animations"][name],
                    animation_age(&sprite["animation"], frame, from),
                ),
                _ => number(&held("cell"), 0.0) as usize,
            };
            let (mut cell, flip) = (self.cells[sheet][index].clone(), [held("flip_x") == true, held("flip_y") == true]);
            if flip[0] {
                imageops::flip_horizontal_in_place(&mut cell);
            }
            if flip[1] {
                imageops::flip_vertical_in_place(&mut cell);
            }
            let size = [cell.width(), cell.height()].map(i64::from);
            let anchor = [0, 1].map(|axis| {
                sprite["anchor"][axis].as_i64().map_or(0, |at| if flip[axis] { size[axis] - at } else { at })
            });
            let point = [("x", "offset_x"), ("y", "offset_y")]
                .map(|(at, offset)| round(moving(at, 0.0)) + round(moving(offset, 0.0)));
            let pose = Pose {
                at: self.place(layer, point, frame),
                anchor,
                degrees: moving("rotation", 0.0),
                scale: ["scale_x", "scale_y"].map(|key| moving("scale", 1.0) * moving(key, 1.0)),
                tint: sprite.get("tint").map_or([255; 4], |track| color(&sample(track, frame, from, true))),
                opacity: if held("visible") == false { 0.0 } else { moving("opacity", 1.0) },
            };
            found.push((
                (moving("z", 0.0), if layer["sort"] == "y" { round(moving("y", 0.0)) } else { 0 }),
                cell,
                pose,
            ));
        }
        found.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
        found.iter().for_each(|(_, cell, pose)| blend(picture, cell, pose));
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
    let (margin, spacing) = (number(&sheet["margin"], 0.0) as u32, number(&sheet["spacing"], 0.0) as u32);
    let starts = |side: u32, cell: u32| (margin..=side - cell).step_by((cell + spacing) as usize);
    let corners = starts(image.height(), height).flat_map(|y| starts(image.width(), width).map(move |x| (x, y)));
    corners.map(|(x, y)| imageops::crop_imm(image, x, y, width, height).to_image()).collect()
}

fn blend(picture: &mut Canvas, cell: &RgbaImage, pose: &Pose) {
    let &Pose { at, anchor, degrees, scale, tint, opacity } = pose;
    if scale.iter().any(|scale| scale.abs() < 1.0 / 4096.0) {
        return;
    }
    let exact = |value: f64| if degrees % 90.0 == 0.0 { value.round() } else { value };
    let (sin, cos, unit) =
        (exact(libm::sin(degrees.to_radians())), exact(libm::cos(degrees.to_radians())), 1i128 << 32);
    let matrix = [[cos, sin], [-sin, cos]];
    let matrix = [0, 1].map(|axis| matrix[axis].map(|part| i128::from(round(unit as f64 * part / scale[axis]))));
    let divide = |value: u32| (value + 127) / 255;
    // No pixel further than this from the position can be in the cell.
    let radius = (cell.width() + cell.height()) as f64 + (anchor[0].abs() + anchor[1].abs()) as f64;
    let radius = (radius * scale[0].abs().max(scale[1].abs())) as i64 + 2;
    let near = |axis: usize, side: u32| (at[axis] - radius).max(0)..(at[axis] + radius).min(side.into());
    let columns = near(0, picture.width());
    for (x, y) in near(1, picture.height()).flat_map(|y| columns.clone().map(move |x| (x, y))) {
        let [dx, dy] = [x - at[0], y - at[1]].map(|distance| 2 * i128::from(distance) + 1);
        let [u, v] = [0, 1]
            .map(|axis| i128::from(anchor[axis]) + (matrix[axis][0] * dx + matrix[axis][1] * dy).div_euclid(2 * unit));
        let inside = u32::try_from(u).ok().zip(u32::try_from(v).ok());
        let Some(over) = inside.and_then(|(u, v)| cell.get_pixel_checked(u, v)) else { continue };
        let alpha = divide(u32::from(over[3]) * round(opacity.clamp(0.0, 1.0) * 255.0) as u32);
        for (channel, under) in picture.pixel_mut(x as u32, y as u32).0.iter_mut().enumerate() {
            let source = divide(u32::from(over[channel]) * u32::from(tint[channel]));
            *under = divide(source * alpha + u32::from(*under) * (255 - alpha)) as u8;
        }
    }
}
