use image::RgbImage;
use ronin_render::{
    Result,
    codec::{PngEffort, PngEncoder, Tuning},
    engine::Counts,
    geometry::Rect,
    pipeline::{Sink, Worker},
    render::{Render, RunOptions},
    scene::Scene,
};

/// A frame and its update, kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    pub number: u32,
    /// Decoded from the frame's PNG.
    pub picture: RgbImage,
    pub refresh: bool,
    pub dropped: bool,
    pub erase: Vec<Rect>,
    pub draw: Vec<(String, Rect)>,
    pub present: Vec<Rect>,
    pub counts: Counts,
}

#[derive(Default)]
pub struct Recorder(pub Vec<Shot>);

impl<'a> Sink<'a> for Recorder {
    type Part = Shot;

    fn worker(&self) -> Worker<'a, Shot> {
        let mut encoder = PngEncoder::new(PngEffort::Fast, Tuning::default());
        Box::new(move |frame| {
            let update = frame.update;
            Ok(Shot {
                number: frame.number,
                picture: image::load_from_memory(encoder.encode(frame.canvas, frame.unseen)).unwrap().into_rgb8(),
                refresh: update.refresh,
                dropped: update.dropped,
                erase: update.erase.clone(),
                draw: update.draw.iter().map(|draw| (frame.name(&update.stamps[draw.stamp]), draw.rect)).collect(),
                present: update.present.clone(),
                counts: update.counts,
            })
        })
    }

    fn receive(&mut self, frame: u32, shot: Shot) -> Result<()> {
        assert_eq!(frame, shot.number);
        self.0.push(shot);
        Ok(())
    }
}

pub fn record(scene: &Scene) -> Vec<Shot> {
    record_with(scene, &RunOptions::default())
}

pub fn record_with(scene: &Scene, options: &RunOptions) -> Vec<Shot> {
    let mut recorder = Recorder::default();
    let mut render = Render::new(scene, options).unwrap();
    render.add_sink(&mut recorder);
    render.run().unwrap();
    recorder.0
}
