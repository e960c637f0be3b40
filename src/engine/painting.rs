use super::{Draw, Stamp};
use crate::{
    geometry::{MAX_RECTS, Rect, RectIndex, Size},
    system::memory,
};

/// The erases and draws of one update, and how they interleave.
#[derive(Default)]
pub(crate) struct Painting {
    pub erase: Vec<Rect>,
    pub draw: Vec<Draw>,
    /// For each erase, how many draws come before it.
    pub draws_before: Vec<usize>,
    /// Whether it is one of [`whole_sprites`](Self::whole_sprites).
    pub draws_all: bool,
}

impl Painting {
    /// All of `erase`, and then every stamp whole.
    pub fn whole_sprites(erase: Vec<Rect>, stamps: &[Stamp]) -> Self {
        let draw = stamps.iter().enumerate().map(|(stamp, whole)| Draw { stamp, rect: whole.bounds() });
        Self { draws_before: vec![0; erase.len()], erase, draw: draw.collect(), draws_all: true }
    }

    /// Each rect of `erase` in turn, followed by the parts of the stamps in it. Nothing is blended twice.
    ///
    /// Many small rects under many large stamps make very many parts. Past [`MAX_RECTS`] of them, one rect around
    /// all of `erase` is repainted instead.
    pub fn clipped_sprites(erase: Vec<Rect>, stamps: &[Stamp], view: Size) -> Self {
        Self::clipped_sprites_within(erase, stamps, view, MAX_RECTS).unwrap_or_else(|erase| {
            Self::clipped_sprites(erase.into_iter().reduce(Rect::hull).into_iter().collect(), stamps, view)
        })
    }

    /// The same, but it gives `erase` back if there are `most` parts before the last of its rects.
    pub fn clipped_sprites_within(
        erase: Vec<Rect>,
        stamps: &[Stamp],
        view: Size,
        most: usize,
    ) -> Result<Self, Vec<Rect>> {
        if erase.is_empty() {
            return Ok(Self::default());
        }
        let index = RectIndex::of(view, stamps.iter().map(Stamp::bounds));
        let mut draw = Vec::with_capacity(erase.len());
        let mut draws_before = Vec::with_capacity(erase.len());
        for &rect in &erase {
            let first = draw.len();
            if first >= most {
                return Err(erase);
            }
            index.overlapping(rect, |stamp, rect| {
                memory::make_room(&mut draw, 1);
                draw.push(Draw { stamp, rect });
            });
            draw[first..].sort_unstable_by_key(|draw| draw.stamp);
            draws_before.push(first);
        }
        Ok(Self { erase, draw, draws_before, draws_all: false })
    }

    /// Every rect that is erased or drawn.
    pub fn rects(&self) -> impl Iterator<Item = Rect> {
        self.erase.iter().copied().chain(self.draw.iter().map(|draw| draw.rect))
    }
}
