use super::{Index, Palette, Pixel, ROWS_AHEAD, Rgb, prefetch};
use crate::{
    geometry::{Rect, Size},
    system::memory,
};
use fearless_simd::{Level, dispatch};
use image::RgbImage;
use memmap2::MmapMut;
use std::{
    fmt,
    sync::{Arc, LazyLock},
};

/// The most rows of room in a surface that scrolls. A camera takes a second or two to use them up.
const MAX_ROOM_ROWS: u32 = 256;

/// The widest vectors that the processor has, or the narrower ones that `RONIN_SIMD` asks for. Every level gives the
/// same bytes, so the variable only serves to time them.
static SIMD: LazyLock<Level> = LazyLock::new(|| {
    let best = Level::new();
    let asked = match std::env::var("RONIN_SIMD").as_deref() {
        #[cfg(target_arch = "x86_64")]
        Ok("avx2") => best.as_avx2().map(Level::Avx2),
        #[cfg(target_arch = "x86_64")]
        Ok("sse4.2") => best.as_sse4_2().map(Level::Sse4_2),
        _ => None,
    };
    asked.unwrap_or(best)
});

/// How a surface stores its pixels, and which instructions work on them.
#[derive(Clone, Debug)]
pub(crate) struct Format {
    /// With a palette, a pixel is one index, and only the cells that it was made from may be drawn.
    pub palette: Option<Arc<Palette>>,
    pub simd: Level,
}

impl Format {
    pub fn new(palette: Option<Arc<Palette>>) -> Self {
        Self { palette, simd: *SIMD }
    }

    /// For working out places and lengths. A loop that depends on it is compiled for each [`Pixel`] instead.
    #[inline]
    pub fn pixel_bytes(&self) -> usize {
        if self.palette.is_some() { Index::BYTES } else { Rgb::BYTES }
    }
}

/// An opaque picture in memory.
pub struct Surface {
    size: Size,
    format: Format,
    /// Packed rows, with slack at both ends.
    pub(super) bytes: MmapMut,
    /// Where the first row is.
    start: usize,
}

impl Surface {
    /// Spare bytes before the first row and after the last. The encoder reads furthest into them.
    pub(crate) const SLACK: usize = 9 * super::SLACK;

    /// A black surface.
    pub fn new(size: Size) -> Self {
        Self::with_format(size, Format::new(None))
    }

    pub(crate) fn with_format(size: Size, format: Format) -> Self {
        Self::with_room(size, format, 0)
    }

    /// One with room into which it can [`scroll`](Self::scroll). At first all of that follows its rows, which so touch
    /// the fewest huge pages.
    pub(crate) fn scrollable(size: Size, format: Format) -> Self {
        Self::with_room(size, format, MAX_ROOM_ROWS.min(size.height.div_ceil(4)))
    }

    fn with_room(size: Size, format: Format, rows: u32) -> Self {
        let stride = size.width as usize * format.pixel_bytes();
        let bytes = zeroed((size.height as usize + rows as usize) * stride + 2 * Self::SLACK);
        Self { size, bytes, start: Self::SLACK, format }
    }

    /// Has each pixel take the colour of the one that lay `x` and `y` further on, which must be less than its sides.
    /// Those that had none are left with any colour.
    ///
    /// The rows only start somewhere else, and no byte is moved until they reach an end of their room.
    pub(crate) fn scroll(&mut self, [x, y]: [i32; 2]) {
        let length = self.size.height as usize * self.stride();
        let shift = y as isize * self.stride() as isize + x as isize * self.format.pixel_bytes() as isize;
        let starts = Self::SLACK..=self.bytes.len() - Self::SLACK - length;
        if let Some(start) = self.start.checked_add_signed(shift).filter(|start| starts.contains(start)) {
            self.start = start;
        } else if shift > 0 {
            self.bytes.copy_within(self.start + shift.unsigned_abs()..self.start + length, Self::SLACK);
            self.start = Self::SLACK;
        } else {
            let kept = self.start..self.start + length - shift.unsigned_abs();
            self.start = *starts.end();
            self.bytes.copy_within(kept, self.start + shift.unsigned_abs());
        }
    }

    /// A copy of `rect`. There is no `Clone`, so a surface with a palette never leaves the crate to be drawn on.
    pub(crate) fn crop(&self, rect: Rect) -> Self {
        let mut cropped = Self::with_format(rect.size(), self.format.clone());
        cropped.copy_from(self, [rect.left, rect.top], rect.size().rect());
        cropped
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The colour at `x`, `y`, which must lie on the surface.
    pub fn pixel(&self, x: i32, y: i32) -> Rgb {
        let bytes = self.span(Rect::from_xywh(x, y, 1, 1), y);
        match &self.format.palette {
            Some(palette) => palette.color(bytes[0]),
            None => [bytes[0], bytes[1], bytes[2]],
        }
    }

    /// A copy of its pixels.
    pub fn to_image(&self) -> RgbImage {
        memory::expect(self.size.area() as usize * 3);
        let mut image = RgbImage::new(self.size.width, self.size.height);
        self.read_rgb(self.size.rect(), &mut image);
        image
    }

    /// Writes the pixels of `rect`, which must lie on the surface, to `rgb` as packed rows.
    pub fn read_rgb(&self, rect: Rect, rgb: &mut [u8]) {
        for (y, row) in (rect.top..rect.bottom).zip(rgb.chunks_exact_mut(rect.width().max(1) as usize * 3)) {
            match &self.format.palette {
                Some(palette) => palette.expand(self.span(rect, y), row),
                None => row.copy_from_slice(self.span(rect, y)),
            }
        }
    }

    /// Paints the part of `rect` that lies on the surface in one colour.
    pub fn fill(&mut self, rect: Rect, color: Rgb) {
        let Some(rect) = rect.intersection(self.size.rect()) else { return };
        let start = self.offset(rect.left, rect.top);
        let length = self.row_bytes(rect);
        let stride = self.stride();
        let first_row = &mut self.bytes[start..start + length];
        match &self.format.palette {
            Some(palette) => first_row.fill(palette.index(color)),
            None => first_row.as_chunks_mut().0.fill(color),
        }
        let bytes = &mut self.bytes[start..];
        dispatch!(self.format.simd, simd => for row in 1..rect.height() as usize {
            prefetch(simd, bytes, (row + ROWS_AHEAD) * stride, length);
            bytes.copy_within(..length, row * stride);
        });
    }

    pub(crate) fn format(&self) -> &Format {
        &self.format
    }

    /// The stored rows, between at least [`SLACK`](Self::SLACK) bytes that are no part of the picture. See [`offset`](Self::offset).
    pub(crate) fn padded_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The stored bytes from a pixel on, which run on into the next rows and the slack.
    #[inline]
    pub(super) fn bytes_from(&self, x: i32, y: i32) -> &[u8] {
        &self.bytes[self.offset(x, y)..]
    }

    #[inline]
    pub(super) fn bytes_from_mut(&mut self, x: i32, y: i32) -> &mut [u8] {
        let start = self.offset(x, y);
        &mut self.bytes[start..]
    }

    /// The stored bytes of row `y` between the sides of `rect`.
    pub(crate) fn span(&self, rect: Rect, y: i32) -> &[u8] {
        &self.bytes[self.offset(rect.left, y)..][..self.row_bytes(rect)]
    }

    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.row_bytes(self.size.rect())
    }

    #[inline]
    pub(super) fn row_bytes(&self, rect: Rect) -> usize {
        rect.width() as usize * self.format.pixel_bytes()
    }

    /// Where a pixel is in the stored bytes.
    #[inline]
    pub(crate) fn offset(&self, x: i32, y: i32) -> usize {
        self.start + (y as usize * self.size.width as usize + x as usize) * self.format.pixel_bytes()
    }
}

impl fmt::Debug for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Surface").field("size", &self.size).finish_non_exhaustive()
    }
}

impl From<RgbImage> for Surface {
    fn from(image: RgbImage) -> Self {
        Self::of_image(&image, None)
    }
}

impl Surface {
    /// A copy of `image`, in the memory of `spare` if that fits: a first touch of new memory costs more than the copy.
    pub(crate) fn of_image(image: &RgbImage, spare: Option<Self>) -> Self {
        let size = Size::new(image.width(), image.height());
        let spare = spare.filter(|spare| spare.size == size && spare.format.palette.is_none());
        let mut surface = spare.unwrap_or_else(|| Self::new(size));
        let length = surface.size.area() as usize * 3;
        surface.bytes_from_mut(0, 0)[..length].copy_from_slice(&image.as_raw()[..length]);
        surface
    }
}

/// At least `length` zeros. A sprite's rows lie a page or more apart, so large surfaces ask for huge pages.
fn zeroed(length: usize) -> MmapMut {
    const HUGE_PAGE: usize = 2 << 20;
    let length = if length > HUGE_PAGE / 4 { length.next_multiple_of(HUGE_PAGE) } else { length };
    memory::expect(length);
    let bytes = MmapMut::map_anon(length).expect("there is memory for a surface");
    // Only a hint.
    #[cfg(target_os = "linux")]
    let _ = bytes.advise(memmap2::Advice::HugePage);
    bytes
}
