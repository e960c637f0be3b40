//! Packed atlases in Aseprite's and TexturePacker's JSON: frames as an object or a list, Phaser's `textures`, and
//! multi-packs.

mod export;
mod format;
mod frame;
mod tags;

use super::{
    atlas::{Atlas, PlayOrder},
    image::{self, ColorKey},
    timeline::StepAllowance,
};
use crate::{
    Result,
    input::{At, Files, JsonFile, Locate, OneOrMany, cause},
};
use ::image::RgbaImage;
use format::{Entries, FrameSpec, FrameSpecs, PackSpec};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

const MAX_PACKS: usize = 256;

/// Reads the pack in `file`, then the packs that it names, and theirs; each once.
pub(super) fn read(file: &JsonFile, key: Option<ColorKey>, files: &Files) -> Result<Atlas> {
    let mut reader = PackReader {
        files,
        key,
        atlas: Atlas::default(),
        names: Vec::new(),
        frame_lists: Vec::new(),
        packs: Vec::new(),
        allowance: StepAllowance::default(),
    };
    reader.pack(file)?;
    let PackReader { mut atlas, frame_lists, .. } = reader;
    file.top().ensure(!atlas.frames.is_empty(), "the atlas has no frames")?;
    // A pack's animations may name the frames of any other.
    for (name, list) in frame_lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        let number = |frame: &String| {
            atlas.numbers.get(frame).copied().ok_or_else(|| cause!("the atlas has no frame called {frame:?}"))
        };
        let playback = list.iter().map(number).collect::<Result<_, _>>().map(PlayOrder::looping);
        atlas.tags.push((name, playback));
    }
    Ok(atlas)
}

struct PackReader<'a> {
    files: &'a Files,
    key: Option<ColorKey>,
    atlas: Atlas,
    /// Of each frame.
    names: Vec<Option<String>>,
    /// PixiJS's animations.
    frame_lists: Vec<(String, Vec<String>)>,
    /// Those read or about to be, which name each other.
    packs: Vec<PathBuf>,
    allowance: StepAllowance,
}

impl PackReader<'_> {
    fn pack(&mut self, file: &JsonFile) -> Result<()> {
        let PackSpec { frames, textures, animations, meta } = file.parse()?;
        let meta = meta.unwrap_or_default();
        let path = &file.source.path;
        let top = file.top();
        let at_meta = top.key("meta");
        let first = self.atlas.frames.len();
        match (frames, textures) {
            (Some(frames), _) => {
                let page = self.page(meta.image.as_deref(), path, at_meta.key("image"))?;
                self.add_frames(frames, &page, top.key("frames"))?;
            }
            (None, Some(textures)) => {
                let at = top.key("textures");
                for (index, texture) in textures.into_iter().enumerate() {
                    let page = self.page(texture.image.as_deref(), path, at.index(index).key("image"))?;
                    self.add_frames(texture.frames, &page, at.index(index).key("frames"))?;
                }
            }
            (None, None) => return Err(top.error("this is no atlas: it has neither \"frames\" nor \"textures\"")),
        }
        let tags = tags::read(&meta.tags.unwrap_or_default(), &self.names[first..], first as u32, &mut self.allowance);
        self.atlas.tags.extend(tags);
        let pivots = meta.slices.as_ref().and_then(tags::slice_pivots).unwrap_or_default();
        for (frame, number) in self.atlas.frames[first..].iter_mut().zip(0..) {
            frame.pivot = frame.pivot.or(pivots.on(number));
        }
        self.frame_lists.extend(animations.into_iter().flat_map(|Entries(lists)| lists));
        self.is_new(path);
        self.related_packs(&meta.related_multi_packs.unwrap_or_default(), at_meta.key("related_multi_packs"))
    }

    fn related_packs(&mut self, names: &[String], at: At) -> Result<()> {
        // All are noted before any is read, so that packs that list each other come in this one's order.
        let mut new = Vec::new();
        for (index, name) in names.iter().enumerate() {
            new.extend(self.is_new(&at.resolve(name)).then_some((index, name)));
            at.ensure(self.packs.len() <= MAX_PACKS, format_args!("the atlas is over the limit of {MAX_PACKS} packs"))?;
        }
        new.into_iter()
            .try_for_each(|(index, name)| at.index(index).follow(name, |path| self.pack(&self.files.json(path)?)))
    }

    fn is_new(&mut self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_new = !self.packs.contains(&real);
        self.packs.extend(is_new.then_some(real));
        is_new
    }

    fn page(&self, named: Option<&str>, pack: &Path, at: At) -> Result<Arc<RgbaImage>> {
        if let Some(url) = named.filter(|named| image::is_embedded(named)) {
            return image::embedded(url, self.key, self.files).at(at);
        }
        // The name is often stale, or another machine's path, while the picture lies beside the atlas.
        let own_name = pack.with_extension("png").file_name().unwrap_or_default().to_string_lossy().into_owned();
        let base_name = named.and_then(|named| named.rsplit(['/', '\\']).next());
        // Web games add a query to get past caches.
        let without_query = base_name.and_then(|name| Some(name.split_once('?')?.0));
        let mut names = [named, base_name, without_query, Some(&own_name)].into_iter().flatten();
        let name = names.find(|name| at.resolve(name).is_file()).or(named).unwrap_or(&own_name);
        at.follow(name, |path| image::read(path, self.key, self.files))
    }

    fn add_frames(&mut self, frames: FrameSpecs, page: &Arc<RgbaImage>, at: At) -> Result<()> {
        match frames {
            OneOrMany::Many(list) => list.iter().enumerate().try_for_each(|(index, spec)| {
                let name = spec.filename.as_ref().map(|name| name.as_str().map_or(name.to_string(), str::to_owned));
                self.add_frame(name, spec, page, at.index(index))
            }),
            OneOrMany::One(Entries(object)) => {
                object.iter().try_for_each(|(name, spec)| self.add_frame(Some(name.clone()), spec, page, at.key(name)))
            }
        }
    }

    fn add_frame(&mut self, name: Option<String>, spec: &FrameSpec, page: &Arc<RgbaImage>, at: At) -> Result<()> {
        if let Some(name) = &name {
            self.atlas.numbers.entry(name.clone()).or_insert(self.atlas.frames.len() as u32);
        }
        self.names.push(name);
        self.atlas.frames.push(frame::unpack(spec, page, self.files, at)?);
        Ok(())
    }
}
