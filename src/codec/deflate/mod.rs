//! A zlib stream of unfiltered PNG rows that costs what changed in the picture.
//!
//! Each row is cut into *segments* of about 64 pixels, on a [grid] that is fixed in the plane. A segment is coded on
//! its own: it copies runs of pixels from a few [neighbours], such as the row above or one tile to the left, and from
//! the places where a piece of it [repeats] an earlier one, and it spells out the rest. Its bits therefore depend on
//! few pixels, and we know which. For the next frame the [splicer] codes again only the segments for which any of
//! those changed, and copies the bits of the others from the last stream. When the view pans, the segments keep their
//! bits and take new places in the stream.
//!
//! That is memoising a pure function, so the bytes are the same whichever frames came before, and a frame in which
//! everything changes is the same loop with nothing to copy. The price is short matches that a hash table would find
//! elsewhere in the window. In return, one vector comparison finds all of a neighbour's matches in a segment, and
//! the [tuning] wins the bytes back: it chooses the neighbours and the Huffman code once, from a sample picture.
//!
//! A frame goes through these steps, each a loop of its own over many segments:
//!
//! 1. The [staleness] turns changed rects into a [band] of segments to code again.
//! 2. The changed ones patch the [checksum] and the [keys], which may outdate the repeats of others.
//! 3. The [matcher] finds what each pixel can be copied from, and the [parser] cuts that into tokens.
//! 4. The splicer writes their [codes] between stretches of the [old_stream].

mod band;
mod bits;
mod checksum;
mod codes;
mod columns;
mod grid;
mod group;
mod huffman;
mod keys;
mod matcher;
mod neighbours;
mod old_stream;
mod parser;
mod repeats;
mod splicer;
mod staleness;
mod survey;
mod symbols;
mod tokeniser;
mod transpose;
mod tuning;
pub(super) mod whole;

pub(super) use splicer::Splicer;
pub use tuning::Tuning;
