use crate::{
    engine::Update,
    geometry::{Point, Rect},
};

/// What has changed on a lane's canvas since the lane last gave a frame. It may have replayed updates in between.
#[derive(Debug, Default)]
pub(super) struct Unseen {
    /// Around the pixels that differ from those that were at the same place in the view.
    pub in_view: Vec<Rect>,
    /// Around those that are new to the view, or differ from those that were at the same place in the plane.
    pub in_plane: Vec<Rect>,
    /// Where in the plane the canvas now is.
    pub camera: Point,
}

impl Unseen {
    pub fn add(&mut self, update: &Update, camera: Point, view: Rect) {
        let moved = camera - std::mem::replace(&mut self.camera, camera);
        if moved != Point::default() {
            let follow = |rect: &Rect| view.clip(rect.origin() - moved, rect.far_corner() - moved);
            self.in_plane = self.in_plane.iter().filter_map(follow).collect();
        }
        self.in_view.extend(&update.changed);
        self.in_plane.extend(update.changed_in_plane.as_ref().unwrap_or(&update.changed));
    }

    pub fn add_all(&mut self, view: Rect) {
        self.in_view.push(view);
        self.in_plane.push(view);
    }

    pub fn clear(&mut self) {
        self.in_view.clear();
        self.in_plane.clear();
    }
}
