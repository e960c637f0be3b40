//! Records whatever is drawn on an `embedded-graphics` display.

use super::Recorder;
use crate::{
    Result,
    geometry::{Rect, Size},
};
use embedded_graphics_core::{
    Pixel,
    draw_target::DrawTarget,
    geometry::{Dimensions, Point},
    pixelcolor::{Rgb888, RgbColor},
    primitives::{PointsIter, Rectangle},
};
use std::{fmt, path::Path};

/// A display that passes everything on to another, and records it as a capture.
///
/// Each fill is a rect that was sent, and so is each run of loose pixels along a row. The pictures are what the display
/// shows, so they cannot reveal a pixel that the program forgot to draw; only their goldens can.
///
/// It needs the `embedded-graphics` feature.
pub struct RecordingTarget<D> {
    display: D,
    recorder: Recorder,
    /// The display's own area.
    area: Rectangle,
    /// What it shows.
    pixels: Vec<[u8; 3]>,
    label: String,
    sent: Vec<(Rect, String)>,
}

impl<D> fmt::Debug for RecordingTarget<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RecordingTarget").field("recorder", &self.recorder).finish_non_exhaustive()
    }
}

impl<D: DrawTarget<Color: Into<Rgb888>>> RecordingTarget<D> {
    /// Wraps a display that starts black, and records into `folder` as [`Recorder::create`] does.
    pub fn new(display: D, folder: impl AsRef<Path>) -> Result<Self> {
        let area = display.bounding_box();
        let view = Size::new(area.size.width, area.size.height);
        let recorder = Recorder::create(folder, view)?;
        Ok(Self {
            display,
            recorder,
            area,
            pixels: vec![[0; 3]; view.area() as usize],
            label: String::new(),
            sent: Vec::new(),
        })
    }

    /// Puts all that is drawn from now until the end of the frame down to `label`.
    pub fn label(&mut self, label: impl ToString) -> &mut Self {
        self.label = label.to_string();
        self
    }

    /// Ends a frame.
    pub fn end_frame(&mut self) -> Result<()> {
        self.label.clear();
        self.recorder.labelled_frame(self.pixels.as_flattened(), self.sent.drain(..))
    }

    /// Writes the rects, and gives the display back.
    pub fn finish(self) -> Result<D> {
        self.recorder.finish().map(|()| self.display)
    }

    /// Where `area` of the display lies in the picture, if any of it does.
    fn rect_of(&self, area: &Rectangle) -> Option<Rect> {
        let Rectangle { top_left, size } = area.intersection(&self.area);
        let Point { x, y } = top_left - self.area.top_left;
        Some(Rect::from_xywh(x, y, size.width as i32, size.height as i32)).filter(|rect| !rect.is_empty())
    }

    /// Notes a pixel's colour, and returns its rect if it is on the display.
    fn show(&mut self, Pixel(point, color): Pixel<D::Color>) -> Option<Rect> {
        let rect = self.rect_of(&Rectangle::with_corners(point, point))?;
        let color: Rgb888 = color.into();
        self.pixels[rect.top as usize * self.area.size.width as usize + rect.left as usize] =
            [color.r(), color.g(), color.b()];
        Some(rect)
    }

    fn send(&mut self, rect: Option<Rect>) {
        self.sent.extend(rect.map(|rect| (rect, self.label.clone())));
    }
}

impl<D> Dimensions for RecordingTarget<D> {
    fn bounding_box(&self) -> Rectangle {
        self.area
    }
}

impl<D: DrawTarget<Color: Into<Rgb888>>> DrawTarget for RecordingTarget<D> {
    type Color = D::Color;
    type Error = D::Error;

    fn draw_iter<I: IntoIterator<Item = Pixel<D::Color>>>(&mut self, pixels: I) -> Result<(), D::Error> {
        let pixels: Vec<_> = pixels.into_iter().collect();
        let shown: Vec<Rect> = pixels.iter().filter_map(|&pixel| self.show(pixel)).collect();
        for run in shown.chunk_by(|a, b| (a.right, a.top) == (b.left, b.top)) {
            self.send(run.iter().copied().reduce(Rect::hull));
        }
        self.display.draw_iter(pixels)
    }

    fn fill_contiguous<I: IntoIterator<Item = D::Color>>(
        &mut self,
        area: &Rectangle,
        colors: I,
    ) -> Result<(), D::Error> {
        let pixels: Vec<_> = area.points().zip(colors).map(|(point, color)| Pixel(point, color)).collect();
        pixels.iter().for_each(|&pixel| _ = self.show(pixel));
        self.send(self.rect_of(area));
        self.display.fill_contiguous(area, pixels.into_iter().map(|Pixel(_, color)| color))
    }

    fn fill_solid(&mut self, area: &Rectangle, color: D::Color) -> Result<(), D::Error> {
        area.intersection(&self.area).points().for_each(|point| _ = self.show(Pixel(point, color)));
        self.send(self.rect_of(area));
        self.display.fill_solid(area, color)
    }
}
