//! A zlib stream of unfiltered PNG rows that costs what changed in the picture.
//!
//! Each row is cut into *segments* of about 64 pixels. A segment is coded on its own, by copying runs of pixels from
//! a few fixed [`Neighbour`](neighbours::Neighbour)s, such as the row above or one tile to the left, and spelling out
//! the rest. Its bits therefore depend only on its own pixels and those neighbours'. For the next frame we code again
//! just the segments for which any of those changed, and splice the others in from the last stream.
//!
//! That is memoising a pure function, so the bytes are the same whichever frames came before, and a frame in which
//! everything moves is the same loop with nothing to splice. The price is matches that a hash table would find
//! elsewhere in the window. In return, one vector comparison finds all of a neighbour's matches in a segment, and a
//! Huffman code made once for the scene, from a sample picture, wins the bytes back.

mod bits;
mod checksum;
mod codes;
mod huffman;
mod neighbours;
mod segment;
mod splicer;
mod tuning;

pub(super) use splicer::Splicer;
pub use tuning::Tuning;
