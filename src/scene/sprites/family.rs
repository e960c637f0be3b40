//! Parents and children.
//!
//! A child's properties are given relative to its parent. A [`Carrier`] is what a parent hands down on one frame, and
//! turns them into properties in the plane, after which the child is drawn like any other sprite. Loading has checked
//! that no chain of parents is circular or long, so the recursion here is shallow.

use super::{Font, Pose, Properties, SpriteNumber, Sprites};
use crate::{
    geometry::{Point, round, sin_cos},
    input::limits,
    raster::Transform,
};
use std::ops::Range;

/// The scale and the turn that take a sprite's own axes into the plane.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    /// Below zero along an axis that is flipped.
    pub scale: [f64; 2],
    sin_cos: (f64, f64),
}

impl Axes {
    pub fn of(properties: &Properties) -> Self {
        let scales = properties.scales();
        let scale = [0, 1].map(|axis| if properties.flips()[axis] { -scales[axis] } else { scales[axis] });
        Self { scale, sin_cos: if properties.rotation == 0.0 { (0.0, 1.0) } else { sin_cos(properties.rotation) } }
    }

    pub fn turn(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = self.sin_cos;
        [x * cos - y * sin, x * sin + y * cos]
    }

    pub fn scale_and_turn(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.turn([x * self.scale[0], y * self.scale[1]])
    }
}

/// What a parent hands down.
pub(super) struct Carrier {
    position: Point,
    offset: Point,
    axes: Axes,
    /// The point of its own axes that stands at its position: the far side of a box that is flipped in place.
    origin: [f64; 2],
    rotation: f64,
    opacity: f64,
    visible: bool,
}

impl Carrier {
    /// `parent` has itself been carried into the plane.
    pub fn new(parent: &Pose, fonts: &[Font]) -> Self {
        let properties = &parent.properties;
        let flips_in_place = properties.flips().map(|flip| flip && parent.anchor().is_none());
        let extent = if flips_in_place == [false; 2] { [0; 2] } else { parent.extent(fonts) };
        Self {
            position: parent.position(),
            offset: parent.offset(),
            axes: Axes::of(properties),
            origin: [0, 1].map(|axis| if flips_in_place[axis] { extent[axis].into() } else { 0.0 }),
            rotation: properties.rotation,
            opacity: properties.opacity.clamp(0.0, 1.0),
            visible: properties.visible,
        }
    }

    pub fn carry(&self, child: &mut Properties) {
        [child.x, child.y] = self.reach(self.position, [child.x - self.origin[0], child.y - self.origin[1]]);
        [child.offset_x, child.offset_y] = self.reach(self.offset, [child.offset_x, child.offset_y]);

        let inherited = self.axes.scale;
        let scale = |axis: usize| (inherited[axis] * child.scales()[axis]).clamp(-MAX_SCALE, MAX_SCALE);
        [child.scale, child.scale_x, child.scale_y] = [1.0, scale(0), scale(1)];
        let is_mirrored = (inherited[0] < 0.0) != (inherited[1] < 0.0);
        child.rotation = self.rotation + if is_mirrored { -child.rotation } else { child.rotation };

        child.opacity = self.opacity * child.opacity.clamp(0.0, 1.0);
        child.visible &= self.visible;
    }

    /// The whole pixel that lies `arm` from `start` along the parent's axes.
    fn reach(&self, start: Point, arm: [f64; 2]) -> [f64; 2] {
        let [x, y] = self.axes.scale_and_turn(arm).map(round);
        [start.x + x, start.y + y].map(|part| part.clamp(-limits::COORDINATE, limits::COORDINATE) as f64)
    }
}

const MAX_SCALE: f64 = Transform::MAX_SCALE;

impl Sprites {
    /// How a sprite stands in the plane, and the layer of its topmost ancestor; unless any of them is absent.
    pub(super) fn carried_pose(&self, sprite: SpriteNumber, frame: u32) -> Option<(Pose<'_>, u32)> {
        let mut pose = self.own_pose(sprite, frame)?;
        let Some(parent) = pose.setup.parent else { return Some((pose, pose.setup.layer?)) };
        let (parent, layer) = self.carried_pose(parent, frame)?;
        Carrier::new(&parent, &self.fonts).carry(&mut pose.properties);
        Some((pose, layer))
    }

    /// The layer that a sprite names, or else that its nearest ancestor does.
    pub(super) fn layer_of(&self, sprite: SpriteNumber, frame: u32) -> Option<u32> {
        let setup = match self.listed.get(sprite as usize) {
            Some(listed) => &listed.setup,
            None => self.recording.setup(self.recording.find(sprite, frame)?),
        };
        setup.layer.or_else(|| self.layer_of(setup.parent?, frame))
    }

    /// The children that a sprite has on `frame`, by rising number and not yet carried.
    pub(super) fn children(&self, parent: SpriteNumber, frame: u32) -> impl Iterator<Item = Pose<'_>> {
        let listed = self.children.get(&parent).into_iter().flat_map(move |children| children.on(frame));
        let recorded = self.recording.children(parent, frame).map(|row| self.recording.pose(row));
        listed.map(move |child| self.listed[child as usize].pose(child, frame)).chain(recorded)
    }

    /// Where a sprite stands in the plane, visible or not, if it is there.
    pub fn position(&self, sprite: SpriteNumber, frame: u32) -> Option<Point> {
        self.carried_pose(sprite, frame).map(|(pose, _)| pose.position())
    }

    /// The stretches of frames on which a sprite and all its ancestors are there, in order.
    pub fn presence(&self, sprite: SpriteNumber) -> Vec<Range<u32>> {
        let mut life = 0..u32::MAX;
        let mut link = sprite;
        while let Some(listed) = self.listed.get(link as usize) {
            life = life.start.max(listed.life.start)..life.end.min(listed.life.end);
            let Some(parent) = listed.setup.parent else { return Vec::from_iter((!life.is_empty()).then_some(life)) };
            link = parent;
        }
        let frames = self.recording.rows.iter().filter(|row| row.sprite == link).map(|row| row.frame);
        frames.filter(|&frame| self.position(sprite, frame).is_some()).map(|frame| frame..frame + 1).collect()
    }
}
