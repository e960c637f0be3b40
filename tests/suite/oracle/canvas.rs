use image::{Rgb, RgbImage};

/// A picture that remembers the colours that each pixel has shown.
pub struct Canvas {
    pub picture: RgbImage,
    /// Each colour that has been painted over, with its place.
    pub earlier: Vec<((u32, u32), Rgb<u8>)>,
}

impl Canvas {
    pub fn new(picture: RgbImage) -> Self {
        Self { picture, earlier: Vec::new() }
    }

    pub fn width(&self) -> u32 {
        self.picture.width()
    }

    pub fn height(&self) -> u32 {
        self.picture.height()
    }

    /// A pixel that is about to be painted.
    pub fn pixel_mut(&mut self, x: u32, y: u32) -> &mut Rgb<u8> {
        self.earlier.push(((x, y), self.picture[(x, y)]));
        &mut self.picture[(x, y)]
    }
}
