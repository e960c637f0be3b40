//! Aseprite's and TexturePacker's JSON: frames as an object or a list, Phaser's `textures`, and multi-packs.

mod format;

use crate::{
    Result,
    geometry::{Rect, Size},
    import::image::{self as images, ColorKey},
    input::{At, Files, Named, OneOrMany, check_size, unknown},
};
use format::{FrameSpec, Frames, Pack};
use image::{RgbaImage, imageops};
use rustc_hash::FxHashMap;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// How long a frame lasts if its atlas does not say, in milliseconds: Aseprite's default.
const DEFAULT_DURATION: u64 = 100;
const MAX_PACKS: usize = 256;

#[derive(Default)]
pub(crate) struct Atlas {
    /// In the order of the files.
    pub frames: Vec<AtlasFrame>,
    /// Of two frames with one name, the first keeps it.
    pub numbers: FxHashMap<String, u32>,
    pub tags: Vec<Tag>,
}

/// A frame as it was before packing: `rect` of `image`.
pub(crate) struct AtlasFrame {
    pub image: Arc<RgbaImage>,
    pub rect: Rect,
    pub milliseconds: u64,
}

pub(crate) struct Tag {
    pub name: String,
    /// The first pass. There is at least one frame.
    pub frames: Vec<u32>,
    /// Whether every other pass runs backwards.
    pub bounces: bool,
    /// How many passes it plays, unless it goes on for ever.
    pub passes: Option<u64>,
}

impl Atlas {
    /// Reads the atlas at `path`, then the packs that it names, and theirs; each once.
    pub fn read(path: &Path, files: &Files, color_key: Option<ColorKey>) -> Result<Self> {
        let mut reader = Reader { files, color_key, atlas: Self::default(), packs: Vec::new() };
        reader.pack(path)?;
        Ok(reader.atlas)
    }
}

struct Reader<'a> {
    files: &'a Files,
    color_key: Option<ColorKey>,
    atlas: Atlas,
    /// Those read or about to be, which name each other.
    packs: Vec<PathBuf>,
}

impl Reader<'_> {
    fn pack(&mut self, path: &Path) -> Result<()> {
        let file = self.files.json(path)?;
        let (Pack { frames, textures, animations, meta }, top) = (file.parse()?, file.top());
        let (at_meta, first) = (top.key("meta"), self.atlas.frames.len() as u32);
        match (frames, textures) {
            (Some(frames), _) => {
                self.page(meta.image.as_deref(), at_meta.key("image"), frames, top.key("frames"), path)?
            }
            (None, Some(textures)) => {
                for (index, texture) in textures.into_iter().enumerate() {
                    let at = top.key("textures");
                    let at = at.index(index);
                    self.page(texture.image.as_deref(), at.key("image"), texture.frames, at.key("frames"), path)?;
                }
            }
            (None, None) => {
                return Err(top.error("this is no atlas: it has neither \"frames\" nor \"textures\""));
            }
        }
        let count = self.atlas.frames.len() as u32 - first;
        for (index, tag) in meta.tags.into_iter().enumerate() {
            let tags = at_meta.key("frameTags");
            let tag = tag.resolve(first, count, tags.index(index))?;
            self.files.reserve_cells(tag.frames.len() as u64).map_err(|cause| tags.index(index).error(cause))?;
            self.atlas.tags.push(tag);
        }

        // All are noted before any is read, so that packs that list each other come in this one's order.
        self.is_new(path);
        let related = at_meta.key("related_multi_packs");
        let new: Vec<_> = meta
            .related_multi_packs
            .iter()
            .enumerate()
            .filter(|(_, name)| self.is_new(&related.resolve(name)))
            .collect();
        for (index, name) in new {
            related.ensure(
                self.packs.len() <= MAX_PACKS,
                format_args!("the atlas is over the limit of {MAX_PACKS} packs"),
            )?;
            related.index(index).follow(name, |path| self.pack(path))?;
        }
        top.ensure(!self.atlas.frames.is_empty(), "the atlas has no frames")?;
        self.named_animations(animations, top.key("animations"))
    }

    fn is_new(&mut self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        !self.packs.contains(&real) && {
            self.packs.push(real);
            true
        }
    }

    fn page(&mut self, named: Option<&str>, at_image: At, frames: Frames, at: At, atlas: &Path) -> Result<()> {
        // The name is often stale, or another machine's path, while the picture lies beside the atlas.
        let own_name = atlas.with_extension("png").file_name().unwrap_or_default().to_string_lossy().into_owned();
        let base_name = named.and_then(|named| named.rsplit(['/', '\\']).next());
        let mut names = named.into_iter().chain(base_name).chain([own_name.as_str()]);
        let name = names.find(|name| at.resolve(name).is_file()).or(named).unwrap_or(&own_name);
        let image = at_image.follow(name, |path| images::read(path, self.color_key, self.files))?;

        match frames {
            OneOrMany::Many(list) => {
                list.into_iter().enumerate().try_for_each(|(index, spec)| self.frame(spec, &image, at.index(index)))
            }
            OneOrMany::One(Named(object)) => object.into_iter().try_for_each(|(name, spec)| {
                self.frame(FrameSpec { filename: Some(name.clone()), ..spec }, &image, at.key(&name))
            }),
        }
    }

    fn frame(&mut self, spec: FrameSpec, page: &Arc<RgbaImage>, at: At) -> Result<()> {
        self.files.reserve_cells(1).map_err(|cause| at.error(cause))?;
        let polygon = "frames packed as polygons cannot be drawn; export with rectangle trimming";
        at.key("vertices").ensure(spec.vertices.is_none(), polygon)?;
        let packed = spec.frame.rect();
        let stored = if spec.rotated {
            Rect::from_xywh(packed.left, packed.top, packed.height(), packed.width())
        } else {
            packed
        };
        let whole = Size::new(page.width(), page.height());
        let outside = format_args!("the frame at {stored:?} is not all inside the {whole} image");
        at.key("frame").ensure(whole.rect().contains(stored), outside)?;

        let kept = spec.sprite_source_size.map_or(packed.size().rect(), |area| area.rect());
        let size = spec.source_size.map_or(kept.size(), |extent| Size::new(extent.w.u32(), extent.h.u32()));
        check_size(size).map_err(|cause| at.error(cause))?;
        let (image, rect) = if !spec.rotated && kept == size.rect() && packed.size() == size {
            (page.clone(), stored)
        } else {
            self.files.reserve_pixels(size).map_err(|cause| at.error(cause))?;
            let cut = imageops::crop_imm(
                &**page,
                stored.left as u32,
                stored.top as u32,
                stored.size().width,
                stored.size().height,
            )
            .to_image();
            let upright = if spec.rotated { imageops::rotate270(&cut) } else { cut };
            // Aseprite's inner padding is an empty ring round what was kept.
            let ring = [packed.width() - kept.width(), packed.height() - kept.height()].map(|spare| spare.max(0) / 2);
            let mut restored = RgbaImage::new(size.width, size.height);
            imageops::replace(&mut restored, &upright, (kept.left - ring[0]).into(), (kept.top - ring[1]).into());
            (Arc::new(restored), size.rect())
        };
        let milliseconds = spec.duration.map_or(DEFAULT_DURATION, |duration| duration.0.round() as u64);
        if let Some(name) = spec.filename {
            self.atlas.numbers.entry(name).or_insert(self.atlas.frames.len() as u32);
        }
        self.atlas.frames.push(AtlasFrame { image, rect, milliseconds });
        Ok(())
    }

    fn named_animations(&mut self, animations: Named<Vec<String>>, at: At) -> Result<()> {
        let numbers = &self.atlas.numbers;
        for (name, cells) in animations.0.into_iter().filter(|(_, cells)| !cells.is_empty()) {
            let number = |(index, cell): (usize, &String)| {
                numbers
                    .get(cell.as_str())
                    .copied()
                    .ok_or_else(|| at.key(&name).index(index).error(unknown("frame", cell, numbers.keys())))
            };
            let frames = cells.iter().enumerate().map(number).collect::<Result<_>>()?;
            self.atlas.tags.push(Tag { name, frames, bounces: false, passes: None });
        }
        Ok(())
    }
}
