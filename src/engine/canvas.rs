use super::{Backdrop, Compositor, Settings, Stamp, Update, sort_for_drawing};
use crate::{
    geometry::{Point, Size},
    raster::{Cell, Format, Placement, Surface, Transform},
};
use std::{collections::BTreeMap, fmt};

/// Something that a [`SpriteCanvas`] draws. Its art outlives the canvas, so an update copies no pictures.
pub trait Sprite<'art> {
    /// Where its anchor stands in the plane.
    fn position(&self) -> Point;

    /// What it shows.
    fn image(&self) -> &'art Cell;

    /// Higher is nearer. Of two at one height, the one added later is nearer.
    fn z(&self) -> f64 {
        0.0
    }

    /// How it is turned, scaled and coloured.
    fn transform(&self) -> Transform {
        Transform::IDENTITY
    }
}

impl<'art, S: Sprite<'art> + ?Sized> Sprite<'art> for Box<S> {
    fn position(&self) -> Point {
        S::position(self)
    }

    fn image(&self) -> &'art Cell {
        S::image(self)
    }

    fn z(&self) -> f64 {
        S::z(self)
    }

    fn transform(&self) -> Transform {
        S::transform(self)
    }
}

/// Names a sprite on its canvas. The number is the [`Stamp::id`] in each update.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpriteId(pub u64);

/// A window onto a plane of sprites over a backdrop. You move things; it repaints what it must.
///
/// ```
/// use ronin_render::engine::{Settings, Sprite, SpriteCanvas};
/// use ronin_render::geometry::{Point, Rect, Size};
/// use ronin_render::raster::Cell;
///
/// struct Ball<'art>(&'art Cell, Point);
///
/// impl<'art> Sprite<'art> for Ball<'art> {
///     fn image(&self) -> &'art Cell { self.0 }
///     fn position(&self) -> Point { self.1 }
/// }
///
/// let red = Cell::solid(Size::new(4, 4), [255, 0, 0, 255]);
/// let mut canvas = SpriteCanvas::new(Size::new(32, 32), [0, 0, 64], Settings::default());
/// let ball = canvas.add(Ball(&red, Point::new(0, 0)));
/// canvas.update();
///
/// canvas.sprite_mut(ball).unwrap().1.x += 1;
/// let update = canvas.update();
/// assert_eq!(update.erase, [Rect::from_xywh(0, 0, 4, 4)]);
/// assert_eq!(update.counts.pixels.changed, 8);
/// assert_eq!(canvas.surface().pixel(4, 0), [255, 0, 0]);
/// ```
pub struct SpriteCanvas<'art, S, B> {
    compositor: Compositor<'art>,
    backdrop: B,
    sprites: BTreeMap<SpriteId, S>,
    next_id: u64,
    position: Point,
}

impl<'art, S: Sprite<'art>, B: Backdrop> SpriteCanvas<'art, S, B> {
    /// An empty canvas with its top-left at the origin. It shows nothing until the first update.
    ///
    /// # Panics
    /// If the view is empty.
    pub fn new(view: Size, backdrop: B, settings: Settings) -> Self {
        assert!(view.area() > 0, "a view needs a size");
        let compositor = Compositor::new(view, &Format::new(None), settings);
        Self { compositor, backdrop, sprites: BTreeMap::new(), next_id: 0, position: Point::default() }
    }

    /// Adds a sprite, which the next update draws.
    pub fn add(&mut self, sprite: S) -> SpriteId {
        let id = SpriteId(self.next_id);
        self.next_id += 1;
        self.sprites.insert(id, sprite);
        id
    }

    /// Takes a sprite away, which the next update erases.
    pub fn remove(&mut self, id: SpriteId) -> Option<S> {
        self.sprites.remove(&id)
    }

    /// A sprite that has been added and not removed.
    pub fn sprite_mut(&mut self, id: SpriteId) -> Option<&mut S> {
        self.sprites.get_mut(&id)
    }

    /// Every sprite, oldest first.
    pub fn sprites_mut(&mut self) -> impl Iterator<Item = (SpriteId, &mut S)> {
        self.sprites.iter_mut().map(|(id, sprite)| (*id, sprite))
    }

    /// The backdrop, to change it.
    pub fn backdrop_mut(&mut self) -> &mut B {
        self.compositor.forget_backdrop();
        &mut self.backdrop
    }

    /// Moves the view's top-left in the plane. If it moves, the next update is a refresh.
    pub fn set_position(&mut self, position: Point) {
        self.position = position;
    }

    /// Repaints what the strategy asks for, and tells what it did.
    pub fn update(&mut self) -> Update<'art> {
        let view = self.surface().size().rect();
        let stamp = |(id, sprite): (&SpriteId, &S)| {
            let placed = Placement::new(sprite.image(), sprite.position() - self.position, &sprite.transform(), view)?;
            Some(Stamp { z: sprite.z(), ..Stamp::new(id.0, 0, placed) })
        };
        let mut stamps: Vec<_> = self.sprites.iter().filter_map(stamp).collect();
        sort_for_drawing(&mut stamps);
        self.compositor.update(stamps.into(), self.position, &mut self.backdrop, &|| false)
    }

    /// Repaints the whole view, as after something else has drawn on the screen.
    pub fn repaint(&mut self) -> Update<'art> {
        self.compositor.start_over();
        self.update()
    }

    /// The canvas, as the last update left it.
    pub fn surface(&self) -> &Surface {
        self.compositor.canvas()
    }
}

impl<S: fmt::Debug, B> fmt::Debug for SpriteCanvas<'_, S, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpriteCanvas")
            .field("view", &self.compositor.canvas().size())
            .field("position", &self.position)
            .field("sprites", &self.sprites)
            .finish_non_exhaustive()
    }
}
