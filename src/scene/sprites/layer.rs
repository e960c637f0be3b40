//! The painter of one sprite layer, which puts families in order.
//!
//! The engine sorts stamps by layer, `z` and row, and keeps ties as they come. Every stamp of a family is given the
//! `z` and row of its topmost member, and they are given one after another, so nothing comes between them.

use super::{
    Pose, Sprites,
    family::Carrier,
    lifetimes::Lifetimes,
    scroll,
    stamper::{Order, Stamper, sprite_of},
};
use crate::{
    Result,
    engine::Stamp,
    geometry::Point,
    pipeline::{Moment, Source},
};

/// How a sprite layer places and orders its sprites.
#[derive(Clone, Copy)]
pub(crate) struct LayerStyle {
    /// Its place among the scene's layers.
    pub place: u32,
    pub parallax: [f64; 2],
    pub sorts_by_y: bool,
}

/// A layer, and the sprites that name it.
pub(crate) struct SpriteLayer {
    pub style: LayerStyle,
    pub(super) listed: Lifetimes,
    /// Places among the recording's rows.
    pub(super) rows: Vec<u32>,
}

impl Sprites {
    /// The painter of each layer, with its place among the scene's.
    pub fn painters(&self) -> impl Iterator<Item = (u32, impl Source<'_>)> {
        (0..).zip(&self.layers).map(|(number, layer)| (layer.style.place, LayerPainter { sprites: self, number }))
    }
}

struct LayerPainter<'art> {
    sprites: &'art Sprites,
    number: u32,
}

impl<'art> Source<'art> for LayerPainter<'art> {
    fn paint(&self, moment: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()> {
        let sprites = self.sprites;
        let layer = &sprites.layers[self.number as usize];
        let mut pass = Pass {
            sprites,
            layer: self.number,
            sorts_by_y: layer.style.sorts_by_y,
            frame: moment.frame,
            camera: moment.camera,
            scroll: scroll(moment.camera, layer.style.parallax),
            stamper: Stamper::new(&sprites.fonts, layer.style.place, moment.view, stamps),
        };
        let present = layer.listed.on(moment.frame);
        // In a crowd each track is a cache miss. Read in a loop of their own, many are on their way at once.
        let basics: Vec<_> =
            present.iter().map(|&number| sprites.listed[number as usize].basics(moment.frame)).collect();
        for (number, basics) in present.into_iter().zip(basics) {
            let sprite = &sprites.listed[number as usize];
            if sprite.tracks.is_empty() {
                pass.add(&sprite.plain_pose(number, basics));
            } else {
                pass.add(&sprite.tracked_pose(number, basics, moment.frame));
            }
        }
        for row in sprites.recording.rows_on(moment.frame, &layer.rows) {
            pass.add(&sprites.recording.pose(row));
        }
        Ok(())
    }

    fn name(&self, id: u64, name: &mut String) {
        name.push_str(self.sprites.ids.get(sprite_of(id)).map_or("", |id| id));
    }
}

/// One layer on one frame.
struct Pass<'art, 'out> {
    sprites: &'art Sprites,
    layer: u32,
    sorts_by_y: bool,
    frame: u32,
    camera: Point,
    scroll: Point,
    stamper: Stamper<'art, 'out>,
}

impl<'art> Pass<'art, '_> {
    /// Adds a sprite that names this layer.
    #[inline(always)]
    fn add(&mut self, pose: &Pose<'art>) {
        if pose.setup.parent.is_some() {
            self.add_child(*pose);
        } else if self.sprites.is_parent[pose.sprite as usize] {
            self.add_family(*pose, self.order(pose, self.scroll));
        } else {
            self.stamper.stamp(pose, self.order(pose, self.scroll));
        }
    }

    #[inline(always)]
    fn order(&self, pose: &Pose, scroll: Point) -> Order {
        Order { scroll, z: pose.properties.z, row: if self.sorts_by_y { pose.position().y } else { 0 } }
    }

    /// A child on its parent's layer comes with its parent. One on another layer sorts by itself.
    fn add_child(&mut self, child: Pose<'art>) {
        let sprites = self.sprites;
        if child.setup.parent.and_then(|parent| sprites.layer_of(parent, self.frame)) == Some(self.layer) {
            return;
        }
        if let Some((pose, top_layer)) = sprites.carried_pose(child.sprite, self.frame) {
            let scroll = scroll(self.camera, sprites.layers[top_layer as usize].style.parallax);
            self.add_family(pose, self.order(&pose, scroll));
        }
    }

    /// Adds a sprite that stands in the plane, and its descendants on this layer.
    fn add_family(&mut self, pose: Pose<'art>, order: Order) {
        let sprites = self.sprites;
        if !pose.properties.visible || !sprites.is_parent[pose.sprite as usize] {
            return self.stamper.stamp(&pose, order);
        }
        let is_here = |child: &Pose| child.setup.layer.is_none_or(|layer| layer == self.layer);
        let mut children: Vec<Pose> = sprites.children(pose.sprite, self.frame).filter(is_here).collect();
        let carrier = Carrier::new(&pose, &sprites.fonts);
        children.iter_mut().for_each(|child| carrier.carry(&mut child.properties));
        // Adding zero turns -0.0 into 0.0.
        children.sort_by(|a, b| (a.properties.z + 0.0).total_cmp(&(b.properties.z + 0.0)));

        let (behind, in_front) = children.split_at(children.partition_point(|child| child.properties.z < 0.0));
        behind.iter().for_each(|&child| self.add_family(child, order));
        self.stamper.stamp(&pose, order);
        in_front.iter().for_each(|&child| self.add_family(child, order));
    }
}
