//! Pixels as an Aseprite file stores them.

use crate::input::{Cause, cause};
use flate2::bufread::ZlibDecoder;
use std::io::{BufReader, Read};

/// Red, green, blue and straight alpha.
pub(super) type CelPixel = [u8; 4];

/// The colour of each index.
pub(super) type ColorTable = [CelPixel; 256];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ColorMode {
    Rgba,
    Grey,
    Indexed,
}

impl ColorMode {
    pub fn bytes_for_a_pixel(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Grey => 2,
            Self::Indexed => 1,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum PackedBytes<'a> {
    Plain(&'a [u8]),
    Zlib(&'a [u8]),
}

impl<'a> PackedBytes<'a> {
    pub fn unpack(self) -> Unpacker<'a> {
        Unpacker(match self {
            Self::Plain(bytes) => Box::new(bytes),
            // Inflating is slow in pieces as short as a row.
            Self::Zlib(bytes) => Box::new(BufReader::new(ZlibDecoder::new(bytes))),
        })
    }
}

pub(super) struct Unpacker<'a>(Box<dyn Read + 'a>);

impl Unpacker<'_> {
    pub fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Cause> {
        self.0.read_exact(bytes).map_err(|_| cause!("the pixels are damaged or cut short"))
    }
}
