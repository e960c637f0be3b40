//! A scene's frames, in one line each: one picture, an iterator, or a closure over a parallel run.

use super::{Render, RunOptions, Summary, run::scene_pipeline};
use crate::{
    Result,
    engine::Update,
    pipeline::{Frame, Sink, Stepper, Worker},
    scene::Scene,
    system::memory,
};
use image::RgbImage;
use std::{
    fmt,
    ops::{Bound, RangeBounds},
    sync::Arc,
};

impl Scene {
    /// The picture of one frame. It paints only that frame and the one or two before it.
    ///
    /// ```
    /// let picture = ronin_render::Scene::load("scenes/hello.json")?.frame(3)?;
    /// assert_eq!(picture.dimensions(), (96, 64));
    /// # Ok::<(), ronin_render::Error>(())
    /// ```
    pub fn frame(&self, number: u32) -> Result<RgbImage> {
        let frame = self.play(number..=number)?.next().expect("the range holds a frame")?;
        Ok(frame.image)
    }

    /// Some of the frames, or with `..` all of them, each with the update that brought it to the screen. They are
    /// painted one at a time, on the calling thread. It fails if the scene lacks any of them.
    ///
    /// ```
    /// let scene = ronin_render::Scene::load("scenes/hello.json")?;
    /// for frame in scene.play(1..)? {
    ///     let frame = frame?;
    ///     assert!(frame.update.counts.pixels.screen < scene.size().area());
    ///     assert_eq!(frame.sprites, ["hero"]);
    /// }
    /// # Ok::<(), ronin_render::Error>(())
    /// ```
    pub fn play(&self, frames: impl RangeBounds<u32>) -> Result<Frames<'_>> {
        let start = match frames.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match frames.end_bound() {
            Bound::Included(last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.frames(),
        };
        let options = RunOptions { frames: Some(start..end), ..RunOptions::default() };
        scene_pipeline(self, self.settings.clone(), &options)?.into_stepper().map(Frames)
    }

    /// Paints every frame on all cores, and calls `each` on the thread that painted it, in no set order. Nothing is
    /// copied. The first error stops the run.
    ///
    /// ```
    /// use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    ///
    /// let lit = AtomicU32::new(0);
    /// ronin_render::Scene::load("scenes/hello.json")?.for_each_frame(|frame| {
    ///     lit.fetch_add((frame.canvas.pixel(0, 0) != [0; 3]).into(), Relaxed);
    ///     Ok(())
    /// })?;
    /// assert_eq!(lit.into_inner(), 16);
    /// # Ok::<(), ronin_render::Error>(())
    /// ```
    pub fn for_each_frame(&self, each: impl Fn(&Frame) -> Result<()> + Send + Sync) -> Result<Summary> {
        let mut render = Render::new(self, &RunOptions::default())?;
        render.add_closure(each);
        render.run()
    }
}

impl<'a> Render<'a> {
    /// Has the run call `each` with every frame, on the thread that painted it and in no set order. To hear of frames
    /// in order, add a [`Sink`].
    pub fn add_closure(&mut self, each: impl Fn(&Frame) -> Result<()> + Send + Sync + 'a) {
        self.add_sink(ClosureSink(Arc::new(each)));
    }
}

/// A frame from [`Scene::play`].
#[derive(Debug)]
#[non_exhaustive]
pub struct PlayedFrame<'a> {
    /// Its number in the scene.
    pub number: u32,
    /// Its pixels.
    pub image: RgbImage,
    /// The blits and their counts.
    pub update: Update<'a>,
    /// For each of the update's draws, what the report calls its sprite.
    pub sprites: Vec<String>,
}

/// The iterator of [`Scene::play`]. After an error it gives nothing more.
pub struct Frames<'a>(Stepper<'a>);

impl<'a> Iterator for Frames<'a> {
    type Item = Result<PlayedFrame<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.and_then(|(number, update)| {
            let mut sprites = vec![String::new(); update.draw.len()];
            for (draw, name) in update.draw.iter().zip(&mut sprites) {
                self.0.write_name(&update.stamps[draw.stamp], name);
            }
            let image = memory::catch(|| Ok(self.0.canvas().to_image()))?;
            Ok(PlayedFrame { number, image, update, sprites })
        }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl fmt::Debug for Frames<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frames").finish_non_exhaustive()
    }
}

struct ClosureSink<F>(Arc<F>);

impl<'a, F: Fn(&Frame) -> Result<()> + Send + Sync + 'a> Sink<'a> for ClosureSink<F> {
    type Part = ();

    fn worker(&self) -> Worker<'a, ()> {
        let each = self.0.clone();
        Box::new(move |frame| each(frame))
    }

    fn receive(&mut self, _frame: u32, (): ()) -> Result<()> {
        Ok(())
    }
}
