//! The scene as the pipeline sees it.

use super::{Scene, scenery::BackdropLayer};
use crate::{
    Result,
    engine::TiledBackdrop,
    geometry::{Point, Rect, Size},
    pipeline::{Moment, Paintable, Source, TimedBackdrop},
    raster::Palette,
};
use std::sync::Arc;

impl Paintable for Scene {
    fn view(&self) -> Size {
        self.size
    }

    fn camera(&self, frame: u32) -> Point {
        self.camera.on(frame, self.size, &self.sprites)
    }

    fn fixed_camera(&self) -> Option<Point> {
        let [least, most] = self.camera_range()?;
        let drifts = self.backdrop.iter().chain(&self.scenery).any(|scenery| scenery.motion.offset.is_some());
        (least == most && !drifts).then_some(least)
    }

    fn backdrop(&self) -> Box<dyn TimedBackdrop + '_> {
        let mut backdrop = TiledBackdrop::new(self.background, BackdropLayer::all(&self.backdrop));
        backdrop.will_be_reused = self.frames > 1;
        Box::new(backdrop)
    }

    fn layers(&self) -> Vec<Arc<dyn Source<'_> + '_>> {
        let sprites = self.sprites.painters().map(|(place, painter)| (place, Arc::new(painter) as Arc<dyn Source>));
        let scenery = self.scenery.iter().map(|layer| (layer.layer, Arc::new(layer) as Arc<dyn Source>));
        let mut layers: Vec<_> = sprites.chain(scenery).collect();
        layers.sort_by_key(|&(place, _)| place);
        layers.into_iter().map(|(_, layer)| layer).collect()
    }

    fn palette(&self) -> Option<Arc<Palette>> {
        self.find_palette().map(Arc::new)
    }

    fn crowd(&self) -> u64 {
        let tiles = self.scenery.iter().map(|scenery| scenery.crowd(self.size));
        self.sprites.most_stamps + tiles.sum::<u64>()
    }
}

impl TimedBackdrop for TiledBackdrop<BackdropLayer<'_>> {
    fn seek(&mut self, frame: u32) {
        self.layers_mut().iter_mut().for_each(|layer| layer.seek(frame));
    }
}

impl Scene {
    /// The name and bounds of each backdrop tile on `frame`, bottom first.
    pub(crate) fn backdrop_tiles(&self, frame: u32, mut visit: impl FnMut(&dyn Fn() -> String, Rect)) -> Result<()> {
        let moment = Moment::new(frame, self.camera(frame), self.size.rect());
        for (index, layer) in self.backdrop.iter().enumerate() {
            let mut stamps = Vec::new();
            layer.paint(moment, &mut stamps)?;
            for stamp in stamps {
                let name = || {
                    let mut name = if layer.name.is_empty() { format!("backdrop {index}") } else { String::new() };
                    layer.name(stamp.id, &mut name);
                    name
                };
                visit(&name, stamp.bounds());
            }
        }
        Ok(())
    }
}
