//! Makes pictures from ASCII or from a function, and puts them together into sheets.

use image::RgbaImage;

use crate::palette::{CLEAR, Colour, colour_of};

pub type Picture = RgbaImage;

pub fn paint(width: i32, height: i32, colour_at: impl Fn(i32, i32) -> Colour) -> Picture {
    Picture::from_fn(width as u32, height as u32, |x, y| colour_at(x as i32, y as i32))
}

/// Reads rows of palette letters, one to a line.
pub fn ascii(text: &str) -> Picture {
    let [picture] = ascii_strip(text);
    picture
}

/// Reads pictures that stand side by side with spaces between them.
pub fn ascii_strip<const COUNT: usize>(text: &str) -> [Picture; COUNT] {
    let lines: Vec<Vec<&str>> = text.trim().lines().map(|line| line.split_whitespace().collect()).collect();
    std::array::from_fn(|index| {
        let rows: Vec<&str> = lines.iter().map(|line| line[index]).collect();
        let width = rows[0].len();
        assert!(rows.iter().all(|row| row.len() == width), "ragged picture: {rows:#?}");
        paint(width as i32, rows.len() as i32, |x, y| colour_of(rows[y as usize].as_bytes()[x as usize].into()))
    })
}

/// The colour at a point, which is clear outside the picture.
pub fn pixel(picture: &Picture, x: i32, y: i32) -> Colour {
    *picture.get_pixel_checked(x as u32, y as u32).unwrap_or(&CLEAR)
}

/// Copies all but the clear pixels. Nothing is blended, so every colour stays in the palette.
pub fn stamp(target: &mut Picture, source: &Picture, left: i32, top: i32) {
    for (x, y, &colour) in source.enumerate_pixels().filter(|(_, _, colour)| **colour != CLEAR) {
        if let Some(under) = target.get_pixel_mut_checked((left + x as i32) as u32, (top + y as i32) as u32) {
            *under = colour;
        }
    }
}

pub fn centred(source: &Picture, width: u32, height: u32) -> Picture {
    let mut cell = Picture::new(width, height);
    stamp(&mut cell, source, (width - source.width()) as i32 / 2, (height - source.height()) as i32 / 2);
    cell
}

/// Adds a line round the shape, which makes the picture a pixel larger on every side.
pub fn outlined(shape: &Picture, line: Colour) -> Picture {
    paint(shape.width() as i32 + 2, shape.height() as i32 + 2, |x, y| {
        let near = |(dx, dy)| pixel(shape, x - 1 + dx, y - 1 + dy);
        match near((0, 0)) {
            CLEAR if [(-1, 0), (1, 0), (0, -1), (0, 1)].map(near) != [CLEAR; 4] => line,
            colour => colour,
        }
    })
}

pub fn recoloured(source: &Picture, swaps: &[(Colour, Colour)]) -> Picture {
    let mut picture = source.clone();
    for colour in picture.pixels_mut() {
        *colour = swaps.iter().find(|(old, _)| old == colour).map_or(*colour, |&(_, new)| new);
    }
    picture
}

/// Completes a symmetrical picture from its left half.
pub fn mirrored(half: &Picture) -> Picture {
    let width = 2 * half.width() as i32;
    paint(width, half.height() as i32, |x, y| pixel(half, x.min(width - 1 - x), y))
}

/// Lays out cells of one size row by row.
pub fn grid(cells: &[Picture], columns: usize) -> Picture {
    let (width, height) = cells[0].dimensions();
    let mut sheet = Picture::new(width * columns as u32, height * cells.len().div_ceil(columns) as u32);
    for (index, cell) in cells.iter().enumerate() {
        let column = (index % columns) as i32;
        let row = (index / columns) as i32;
        stamp(&mut sheet, cell, column * width as i32, row * height as i32);
    }
    sheet
}

pub fn strip(cells: &[Picture]) -> Picture {
    grid(cells, cells.len())
}
