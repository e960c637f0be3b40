use std::{fs, path::Path};

/// How the frames of one scene are named.
#[derive(Clone, Copy)]
pub(crate) struct FrameNames {
    digits: usize,
}

impl FrameNames {
    pub fn new(frames: u32) -> Self {
        Self { digits: (frames.saturating_sub(1).max(1000).ilog10() + 1) as usize }
    }

    pub fn of(self, frame: u32) -> String {
        format!("frame_{frame:0digits$}.png", digits = self.digits)
    }

    /// The frame that has exactly this name.
    pub fn frame_called(self, name: &str) -> Option<u32> {
        Self::number_in(name).filter(|&frame| self.of(frame) == name)
    }

    /// The frame that a file of this name is, in a scene of any length.
    pub fn number_in(name: &str) -> Option<u32> {
        let digits = name.strip_prefix("frame_")?.strip_suffix(".png")?;
        digits.parse().ok().filter(|_| digits.len() >= 4 && digits.bytes().all(|digit| digit.is_ascii_digit()))
    }

    /// The names of the files in `folder` that are frames of any scene.
    pub fn present_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_dir()));
        files.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| Self::number_in(name).is_some())
    }
}
