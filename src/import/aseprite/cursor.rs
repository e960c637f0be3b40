//! Little-endian fields, read in turn.

use crate::{
    geometry::Size,
    input::{Cause, cause},
};

/// The bytes that are left of a file, a frame or a chunk.
pub(super) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Cause> {
        self.0.split_off(..count).ok_or_else(|| cause!("it is cut short"))
    }

    pub fn skip(&mut self, count: usize) -> Result<(), Cause> {
        self.take(count).map(drop)
    }

    pub fn array<const COUNT: usize>(&mut self) -> Result<[u8; COUNT], Cause> {
        Ok(self.take(COUNT)?.as_chunks().0[0])
    }

    pub fn u8(&mut self) -> Result<u8, Cause> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Cause> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Result<i16, Cause> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Cause> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn i32(&mut self) -> Result<i32, Cause> {
        self.array().map(i32::from_le_bytes)
    }

    pub fn size(&mut self) -> Result<Size, Cause> {
        Ok(Size::new(self.u16()?.into(), self.u16()?.into()))
    }

    pub fn string(&mut self) -> Result<String, Cause> {
        let length = self.u16()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into_owned())
    }

    /// A frame or a chunk, which starts with a length that counts itself.
    pub fn block(&mut self) -> Result<Self, Cause> {
        let length = self.u32()? as usize;
        self.take(length.saturating_sub(size_of::<u32>())).map(Self)
    }
}
