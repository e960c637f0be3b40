use super::{Locate, limits, with_look_alike};
use crate::{Error, InputError, Place, Result, system::memory};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::{
    borrow::Cow,
    fmt::Display,
    fs::File,
    io::{self, Read},
    ops::Range,
    path::{Path, PathBuf},
};

/// Bytes of a line shown on each side of a fault. Generated files are often one line of megabytes.
const CONTEXT: usize = 50;

/// What an item of a list may take while its file is being loaded: a tile as written, and its number in the grid.
const BYTES_PER_ITEM: u64 = 20;
/// A file shorter than this is not searched for items, as they could take little.
const LONG_FILE_BYTES: usize = 16 << 20;

/// The text of a file, kept so that errors can quote it.
pub(crate) struct TextFile {
    pub path: PathBuf,
    pub text: String,
}

impl InputError {
    /// A fault of the file as a whole.
    pub(crate) fn whole(file: &Path, cause: impl Display) -> Error {
        Self { file: file.to_owned(), place: None, cause: cause.to_string(), named_by: Vec::new() }.into()
    }
}

/// How a file starts that Git LFS has left in place of the real one.
const LFS_POINTER: &[u8] = b"version https://git-lfs.";

pub(crate) fn is_lfs_pointer(path: &Path) -> bool {
    let mut start = [0; LFS_POINTER.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == LFS_POINTER
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        let mut bytes = Vec::new();
        if length <= limits::FILE_BYTES {
            bytes.try_reserve_exact(length as usize + 1)?;
            // A device or a pipe has no length to check.
            if file.take(limits::FILE_BYTES).read_to_end(&mut bytes)? < limits::FILE_BYTES as usize {
                return Ok(bytes);
            }
        }
        Err(io::Error::other(format!("it is over the limit of {} MiB", limits::FILE_BYTES >> 20)))
    };
    match read().context("cannot be read").at(path)? {
        bytes if bytes.starts_with(LFS_POINTER) => {
            Err(InputError::whole(path, "is a Git LFS pointer; fetch the file with `git lfs pull`"))
        }
        bytes => Ok(bytes),
    }
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(path, read_bytes(path)?)
    }

    /// Takes UTF-8, or UTF-16 with a byte order mark.
    pub fn decode(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() >= LONG_FILE_BYTES {
            let items = bytes.iter().filter(|&&byte| byte == b',').count();
            memory::check(items as u64 * BYTES_PER_ITEM)?;
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let text = match text {
            // Taking the bytes over spares a large file a copy.
            Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).unwrap_or_default(),
            text => text.into_owned(),
        };
        let file = Self { path: path.to_owned(), text };
        match malformed.then(|| file.text.find(char::REPLACEMENT_CHARACTER)).flatten() {
            Some(at) => Err(file.error(at..at, "", "this is not UTF-8 text; save the file as UTF-8")),
            None => Ok(file),
        }
    }

    /// A fault at the bytes `span`, in the value that `key` leads to.
    pub fn error(&self, span: Range<usize>, key: impl Display, cause: impl Display) -> Error {
        let file = self.path.clone();
        let place = Some(self.place(span, key.to_string()));
        InputError { file, place, cause: cause.to_string(), named_by: Vec::new() }.into()
    }

    /// Adds to an error in another file that this one names that file at `span`.
    pub fn naming(&self, span: Range<usize>, key: impl Display, error: Error) -> Error {
        match with_look_alike(error, &self.path) {
            Error::Input(inner) if inner.place.is_none() && inner.named_by.is_empty() => self.error(span, key, inner),
            Error::Input(mut inner) => {
                let Place { line, column, .. } = self.place(span, String::new());
                inner.named_by.push(format!("{}:{line}:{column}", self.path.display()));
                Error::Input(inner)
            }
            other => other,
        }
    }

    fn boundary(&self, at: usize) -> usize {
        (0..=at.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0)
    }

    fn place(&self, span: Range<usize>, key: String) -> Place {
        let start = self.boundary(span.start);
        let line_start = self.text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = self.text[start..].find(['\r', '\n']).map_or(self.text.len(), |length| start + length);
        let line = self.text[..line_start].bytes().filter(|&byte| byte == b'\n').count() + 1;

        let from = self.boundary(start.saturating_sub(CONTEXT)).max(line_start);
        let to = self.boundary(start + CONTEXT).min(line_end);
        let [before, after] = [from > line_start, to < line_end].map(|cut| if cut { "..." } else { "" });
        let marked = [start, self.boundary(span.end).clamp(start, to)].map(|at| at - from + before.len());
        let snippet = Snippet::source(format!("{before}{}{after}", &self.text[from..to]))
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(marked[0]..marked[1]));
        let excerpt = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        Place { line, column: self.text[line_start..start].chars().count() + 1, key, excerpt }
    }
}

/// Where `part` starts in `whole`, of which it is a slice.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}
