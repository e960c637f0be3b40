use super::{Draw, Stamp};
use crate::geometry::{Rect, RectIndex, Size};

/// The erases and draws of one update, and how they interleave.
pub(crate) struct Painting {
    pub erase: Vec<Rect>,
    pub draw: Vec<Draw>,
    /// For each erase, how many draws come before it.
    pub draws_before: Vec<usize>,
}

impl Painting {
    /// All of `erase`, and then every stamp whole.
    pub fn whole_sprites(erase: Vec<Rect>, stamps: &[Stamp]) -> Self {
        let draw = stamps.iter().enumerate().map(|(stamp, whole)| Draw { stamp, rect: whole.bounds() });
        Self { draws_before: vec![0; erase.len()], erase, draw: draw.collect() }
    }

    /// Each rect of `erase` in turn, followed by the parts of the stamps in it. Nothing is blended twice.
    pub fn clipped_sprites(erase: Vec<Rect>, stamps: &[Stamp], view: Size) -> Self {
        let (mut draw, mut draws_before) = (Vec::new(), Vec::with_capacity(erase.len()));
        if !erase.is_empty() {
            let index = RectIndex::of(view, stamps.iter().map(Stamp::bounds));
            for &rect in &erase {
                let first = draw.len();
                index.overlapping(rect, |stamp, rect| draw.push(Draw { stamp, rect }));
                draw[first..].sort_unstable_by_key(|draw| draw.stamp);
                draws_before.push(first);
            }
        }
        Self { erase, draw, draws_before }
    }

    /// Every rect that is erased or drawn.
    pub fn rects(&self) -> impl Iterator<Item = Rect> {
        self.erase.iter().copied().chain(self.draw.iter().map(|draw| draw.rect))
    }
}
