//! Animated GIF, PNG and WebP, as atlases with one animation.

use super::atlas::{Atlas, AtlasFrame, DEFAULT_DURATION, PlayOrder, WHOLE_TIMELINE};
use crate::{
    geometry::Size,
    input::{Cause, Files, Locate, cause},
};
use image::{
    AnimationDecoder, ImageDecoder, ImageFormat, Limits, Rgba, RgbaImage,
    codecs::{gif::GifDecoder, webp::WebPDecoder},
    imageops,
    metadata::LoopCount,
};
use png::{BlendOp, DisposeOp, FrameControl, Transformations};
use std::{io::Cursor, time::Duration};

const BROKEN: &str = "is a broken image";
const STILL: &str = "is a still image; name it as the sheet's \"image\", or name its JSON file as the \"atlas\"";

/// The format of an image, which may or may not be animated.
pub(super) fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled)
}

pub(super) fn atlas(bytes: &[u8], format: ImageFormat, files: &Files) -> Result<Atlas, Cause> {
    let mut list = FrameList { files, frames: Vec::new(), elapsed: Duration::ZERO };
    let passes = match format {
        // A GIF counts the times that it plays again.
        ImageFormat::Gif => list.add_all(GifDecoder::new(Cursor::new(bytes)).context(BROKEN)?)?.map(|more| more + 1),
        ImageFormat::WebP => {
            let decoder = WebPDecoder::new(Cursor::new(bytes)).context(BROKEN)?;
            Cause::unless(decoder.has_animation(), STILL)?;
            list.add_all(decoder)?
        }
        ImageFormat::Png => add_apng(bytes, &mut list)?,
        _ => return Err(Cause::new(STILL)),
    };
    Cause::unless(!list.frames.is_empty(), "has no frames")?;
    let playback = PlayOrder { passes, ..PlayOrder::looping((0..list.frames.len() as u32).collect()) };
    Ok(Atlas { frames: list.frames, tags: vec![(WHOLE_TIMELINE.to_owned(), Ok(playback))], ..Atlas::default() })
}

struct FrameList<'a> {
    files: &'a Files,
    frames: Vec<AtlasFrame>,
    elapsed: Duration,
}

impl FrameList<'_> {
    /// Adds every frame, and gives the file's loop count.
    fn add_all<'a>(&mut self, mut decoder: impl AnimationDecoder<'a> + ImageDecoder) -> Result<Option<u64>, Cause> {
        let (width, height) = decoder.dimensions();
        // For the decoder's own canvas.
        self.files.reserve_pixels(Size::new(width, height))?;
        // A frame may claim to be far larger than the picture.
        decoder.set_limits(Limits::default()).context(BROKEN)?;
        let count = match decoder.loop_count() {
            LoopCount::Infinite => None,
            LoopCount::Finite(count) => Some(count.get().into()),
        };
        for frame in decoder.into_frames() {
            let frame = frame.context(self.next_frame()).context(BROKEN)?;
            let delay = frame.delay().into();
            self.add(frame.into_buffer(), delay)?;
        }
        Ok(count)
    }

    fn add(&mut self, image: RgbaImage, delay: Duration) -> Result<(), Cause> {
        self.files.reserve_cells(1)?;
        self.files.reserve_pixels(Size::new(image.width(), image.height()))?;
        // Rounding when a frame ends, and not how long it lasts, keeps thirtieths of a second from drifting.
        let start = self.elapsed.as_millis();
        self.elapsed += if delay.is_zero() { Duration::from_millis(DEFAULT_DURATION) } else { delay };
        self.frames.push(AtlasFrame::whole(image, (self.elapsed.as_millis() - start) as u64));
        Ok(())
    }

    fn next_frame(&self) -> String {
        format!("frame {}", self.frames.len())
    }
}

/// Adds every frame, and gives the number of passes. The `image` crate's own reader of APNG takes no 16-bit files,
/// and restores the wrong pixels when a frame that is undone follows one that is cleared.
fn add_apng(bytes: &[u8], list: &mut FrameList) -> Result<Option<u64>, Cause> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
    let mut reader = decoder.read_info().context(BROKEN)?;
    let animation = reader.info().animation_control.ok_or_else(|| Cause::new(STILL))?;
    let (width, height) = reader.info().size();
    list.files.reserve_pixels(Size::new(width, height))?;
    let mut canvas = RgbaImage::new(width, height);
    let mut samples = vec![0; reader.output_buffer_size().ok_or_else(|| cause!("is too large"))?];
    while list.frames.len() < animation.num_frames as usize {
        let output = reader.next_frame(&mut samples).context(list.next_frame()).context(BROKEN)?;
        // A picture before the first frame is for viewers that do not animate.
        let Some(control) = reader.info().frame_control else { continue };
        let patch = to_rgba(&samples, &output);
        let [x, y] = [control.x_offset, control.y_offset].map(i64::from);
        let mut frame = canvas.clone();
        match control.blend_op {
            BlendOp::Source => imageops::replace(&mut frame, &patch, x, y),
            BlendOp::Over => imageops::overlay(&mut frame, &patch, x, y),
        }
        if control.dispose_op != DisposeOp::Previous {
            canvas.clone_from(&frame);
        }
        if control.dispose_op == DisposeOp::Background {
            imageops::replace(&mut canvas, &RgbaImage::new(patch.width(), patch.height()), x, y);
        }
        list.add(frame, delay(&control))?;
    }
    Ok((animation.num_plays > 0).then_some(animation.num_plays.into()))
}

/// From grey or colour with alpha, in 8 or 16 bits.
fn to_rgba(samples: &[u8], output: &png::OutputInfo) -> RgbaImage {
    let channels = output.color_type.samples();
    let sample = |index: usize| match output.bit_depth {
        png::BitDepth::Sixteen => ((u32::from(u16::from_be_bytes(samples.as_chunks().0[index])) + 128) / 257) as u8,
        _ => samples[index],
    };
    let order = if channels == 4 { [0, 1, 2, 3] } else { [0, 0, 0, 1] };
    RgbaImage::from_fn(output.width, output.height, |x, y| {
        let first = (y * output.width + x) as usize * channels;
        Rgba(order.map(|channel| sample(first + channel)))
    })
}

/// Rounded up, so that a sum of them never falls short of a whole millisecond that it should reach.
fn delay(control: &FrameControl) -> Duration {
    // The format takes a denominator of 0 for 100.
    let parts = if control.delay_den == 0 { 100 } else { control.delay_den.into() };
    Duration::from_nanos((u64::from(control.delay_num) * 1_000_000_000).div_ceil(parts))
}
