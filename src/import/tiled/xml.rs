//! Reads TMX, TSX and TX files into [`Node`]s.
//!
//! The parser keeps no call stack and expands no entities of the file's own, so neither can run away.

use super::{
    node::{Node, ROOTS, Value},
    tree_limits::{ItemCount, check_nesting},
};
use crate::{
    Result,
    input::{Cause, Locate, TextFile, cause, offset_in},
};
use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use std::{borrow::Cow, error::Error, iter};

/// The elements that have a say in the picture. The rest are passed over with all that they hold.
const ELEMENTS: [&str; 13] = [
    "tileset",
    "tileoffset",
    "image",
    "tile",
    "animation",
    "frame",
    "group",
    "layer",
    "data",
    "chunk",
    "objectgroup",
    "object",
    "imagelayer",
];

pub(super) fn parse(file: &TextFile) -> Result<Node<'_>> {
    let mut reader = Reader::from_str(&file.text);
    let mut tree = Tree { file, open: Vec::new(), items: ItemCount::default() };
    let fault = |at: usize, cause: Cause| file.error(at..at, "", cause);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|cause| fault(reader.error_position() as usize, explain(cause)))?;
        if let Some(root) = tree.take(event, start).map_err(|cause| fault(start, cause))? {
            return Ok(root);
        }
    }
}

/// A tree that is being read.
struct Tree<'a> {
    file: &'a TextFile,
    /// The elements that have yet to close, with `None` for those that are passed over.
    open: Vec<Option<Node<'a>>>,
    items: ItemCount,
}

impl<'a> Tree<'a> {
    /// Gives the root once it closes.
    fn take(&mut self, event: Event<'a>, start: usize) -> Result<Option<Node<'a>>, Cause> {
        match event {
            Event::Start(tag) => self.open(&tag, start)?,
            Event::Empty(tag) => return self.open(&tag, start).map(|()| self.close()),
            Event::End(_) => return Ok(self.close()),
            Event::Text(text) => self.add_data(text.into_inner(), start),
            Event::CData(text) => self.add_data(text.into_inner(), start + "<![CDATA[".len()),
            Event::GeneralRef(entity) => match entity.resolve_char_ref() {
                Ok(Some(character)) => self.add_data(character.to_string().into(), start),
                _ => self.add_data(format!("&{};", &*entity).into(), start),
            },
            Event::Eof => return Err(cause!("the file ends before the XML does")),
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
        }
        Ok(None)
    }

    fn open(&mut self, tag: &BytesStart, start: usize) -> Result<(), Cause> {
        let name = tag.name().0;
        let known = |names: &[&'static str]| names.iter().copied().find(|&known| known == name);
        let kept = match self.open.last() {
            None => Some(known(&ROOTS).ok_or_else(|| cause!("this is no Tiled file: it starts with <{name}>"))?),
            Some(None) => None,
            Some(Some(parent)) if name == "tile" && holds_data(parent) => {
                // A node for each tile of a layer would be slow, so they become CSV.
                let gid = tag.try_get_attribute("gid").map_err(explain)?;
                self.add_data(gid.map_or("0".into(), |gid| gid.value), start);
                self.add_data(",".into(), start);
                self.open.push(None);
                return Ok(());
            }
            Some(Some(_)) => known(&ELEMENTS),
        };
        check_nesting(self.open.len())?;
        self.items.add_one()?;
        let node = kept.map(|name| self.node(tag, name, start)).transpose()?;
        self.open.push(node);
        Ok(())
    }

    fn node(&mut self, tag: &BytesStart, name: &'static str, start: usize) -> Result<Node<'a>, Cause> {
        let mut node = Node::new(self.file, name, start);
        let text = self.file.text.as_str();
        // The parser's slices live only as long as the tag.
        let lasting = |part: &str| Cow::Borrowed(&text[offset_in(text, part)..][..part.len()]);
        for attribute in tag.attributes().with_checks(false) {
            self.items.add_one()?;
            let attribute = attribute.map_err(explain)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(explain);
            let value = match value.context(format_args!("in {:?}", attribute.key.0))? {
                Cow::Borrowed(plain) => lasting(plain),
                Cow::Owned(unescaped) => unescaped.into(),
            };
            let start = offset_in(text, &attribute.value);
            node.attributes.push((lasting(attribute.key.0), Value { text: value, start }));
        }
        Ok(node)
    }

    fn close(&mut self) -> Option<Node<'a>> {
        let node = self.open.pop()??;
        let Some(Some(parent)) = self.open.last_mut() else { return Some(node) };
        parent.children.push(node);
        None
    }

    fn add_data(&mut self, text: Cow<str>, start: usize) {
        let Some(Some(node)) = self.open.last_mut() else { return };
        if !holds_data(node) || text.trim_ascii_start().is_empty() {
            return;
        }
        match &mut node.data {
            Some(data) => data.text.to_mut().push_str(&text),
            None => {
                let as_written = self.file.text.get(start..start + text.len()).filter(|&slice| slice == text);
                node.data = Some(Value { text: as_written.map_or_else(|| text.into_owned().into(), Cow::from), start });
            }
        }
    }
}

fn holds_data(node: &Node) -> bool {
    matches!(node.name, "data" | "chunk")
}

/// The parser's message, whose details are in its sources.
fn explain(error: impl Error) -> Cause {
    let chain = iter::successors(Some(&error as &dyn Error), |&error| error.source());
    Cause::new(chain.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}
