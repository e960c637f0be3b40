//! What a file that is in an output's way holds.
//!
//! In `check --html scenes/*.json` the page's name was forgotten, and the first scene stands in for it. That scene is
//! then no input of the run, so only its content can save it.

use std::{
    fs::File,
    io::{Cursor, Read},
    path::Path,
};

/// Enough to hold a PNG's chunks before its pixels, or a licence before an XML root.
const HEAD_BYTES: u64 = 1 << 14;
/// Kinds of work that their first bytes do not give away.
const EXTENSIONS: [&str; 12] = ["ase", "aseprite", "bdf", "fnt", "otf", "psd", "svg", "tmx", "tsx", "ttf", "tx", "xcf"];
/// The root elements of Tiled's files, and of XML atlases and fonts.
const XML_ROOTS: [&str; 5] = ["<map", "<tileset", "<template", "<TextureAtlas", "<font"];
/// A key of the metrics, which are the only JSON that we write under a name of the user's choosing.
const METRICS_KEY: &str = "\"wall_ms\"";

/// The PNG signature and the `IHDR` chunk, which must come first.
const PNG_HEADER_BYTES: usize = 33;
/// A `tEXt` chunk's kind and data.
const SIGNATURE: &[u8] = b"tEXtSoftware\0ronin-render";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileContent {
    /// Nothing, or nothing that we could have been asked to read: an earlier page, say.
    Replaceable,
    /// An animated or [signed](sign) PNG, such as an earlier run left.
    OutputPicture,
    /// Any other picture.
    Picture,
    /// A scene, a map, an atlas, a font or the like.
    Work,
}

impl FileContent {
    pub fn of(path: &Path) -> Self {
        let head = head(path);
        let extension = path.extension().unwrap_or_default();
        if head.is_empty() {
            Self::Replaceable
        } else if has_signature(&head) || is_animated(&head) {
            Self::OutputPicture
        } else if image::guess_format(&head).is_ok_and(|format| format.reading_enabled()) {
            Self::Picture
        } else if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) || is_work(&head) {
            Self::Work
        } else {
            Self::Replaceable
        }
    }
}

/// It does not parse the text, since a scene with a slip in it is still somebody's work.
fn is_work(head: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(head);
    let text = text.trim_start();
    if text.starts_with(['{', '/']) {
        return text.contains(':') && !text.contains(METRICS_KEY);
    }
    // Pages and JUnit files quote users' text, but never with a bare `<`.
    text.starts_with('<') && !text.contains("<html") && XML_ROOTS.iter().any(|root| text.contains(root))
}

fn is_animated(head: &[u8]) -> bool {
    png::Decoder::new(Cursor::new(head)).read_info().is_ok_and(|reader| reader.info().is_animated())
}

/// Adds to `signed` a copy of `png` that says it is ours, and so may be replaced or deleted by a later run.
pub(crate) fn sign(png: &[u8], signed: &mut Vec<u8>) {
    let (header, rest) = png.split_at(PNG_HEADER_BYTES);
    let length = (SIGNATURE.len() - b"tEXt".len()) as u32;
    for part in [header, &length.to_be_bytes(), SIGNATURE, &crc32fast::hash(SIGNATURE).to_be_bytes(), rest] {
        signed.extend_from_slice(part);
    }
}

/// Whether the file at `path` came from [`sign`].
pub(crate) fn is_signed(path: &Path) -> bool {
    has_signature(&head(path))
}

fn has_signature(head: &[u8]) -> bool {
    head.get(PNG_HEADER_BYTES + size_of::<u32>()..).is_some_and(|chunk| chunk.starts_with(SIGNATURE))
}

/// Empty if there is no such file.
fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    }
    head
}
