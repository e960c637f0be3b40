//! Reads Tiled's JSON into the [`Node`]s that the same file would give as XML.

use super::{
    node::{Node, ROOTS, Value},
    tree_limits::{ItemCount, check_nesting},
};
use crate::{
    Result,
    input::{JsonFile, Locate, Named, offset_in, tidy_cause},
};
use serde::Deserialize;
use serde_json::value::RawValue;

const LAYER_TYPES: [(&str, &str); 4] =
    [("tilelayer", "layer"), ("objectgroup", "objectgroup"), ("imagelayer", "imagelayer"), ("group", "group")];

/// The root is a `kind` unless it says otherwise; old files do not say.
pub(super) fn parse<'a>(file: &'a JsonFile, kind: &'static str) -> Result<Node<'a>> {
    check_depth(file)?;
    let mut root = Converter { file, items: ItemCount::default() }.node(file.parse()?, kind)?;
    root.name = ROOTS.into_iter().find(|&known| root.text("type") == Some(known)).unwrap_or(kind);
    Ok(root)
}

/// Each level of the tree scans all that it holds, so deep nesting is best found first, in one pass.
fn check_depth(file: &JsonFile) -> Result<()> {
    let mut bytes = file.strict().bytes().enumerate();
    let mut depth = 0_usize;
    let mut in_string = false;
    while let Some((at, byte)) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'}', false) => depth = depth.saturating_sub(1),
            (b'{', false) => {
                check_nesting(depth).map_err(|cause| file.source.error(at..at, "", cause))?;
                depth += 1;
            }
            _ => {}
        }
    }
    Ok(())
}

struct Converter<'a> {
    file: &'a JsonFile,
    items: ItemCount,
}

impl<'a> Converter<'a> {
    fn node(&mut self, object: &'a RawValue, name: &'static str) -> Result<Node<'a>> {
        let mut node = Node::new(&self.file.source, name, self.start(object));
        self.items.add_one().at(&node)?;
        let Named(entries) = self.open::<Named<&RawValue>>(object, name)?;
        for (key, value) in entries.into_iter().filter(|(_, value)| value.get() != "null") {
            self.items.add_one().at(&node)?;
            let mut list = |name| self.list(value, &key, name);
            match key.as_str() {
                "tilesets" => node.children.extend(list("tileset")?),
                "tiles" => node.children.extend(list("tile")?),
                "chunks" => node.children.extend(list("chunk")?),
                "objects" => node.children.extend(list("object")?),
                "layers" => {
                    for mut layer in list("layer")? {
                        layer.name = layer.choice("type", &LAYER_TYPES)?.ok_or_else(|| layer.missing("type"))?;
                        node.children.push(layer);
                    }
                }
                "animation" => {
                    let frames = list("frame")?;
                    let mut animation = Node::new(&self.file.source, "animation", self.start(value));
                    animation.children = frames;
                    node.children.push(animation);
                }
                "tileoffset" => node.children.push(self.node(value, "tileoffset")?),
                "tileset" => node.children.push(self.node(value, "tileset")?),
                "object" => node.children.push(self.node(value, "object")?),
                "data" => node.data = Some(self.value(value, &key)?),
                _ => {
                    let value = self.value(value, &key)?;
                    node.attributes.push((key.into(), value));
                }
            }
        }
        self.gather_image(&mut node);
        Ok(node)
    }

    /// Before Tiled 1.2, a tileset's tiles were an object with their ids as its keys.
    fn list(&mut self, list: &'a RawValue, key: &str, name: &'static str) -> Result<Vec<Node<'a>>> {
        if name != "tile" || !list.get().starts_with('{') {
            return self.open::<Vec<_>>(list, key)?.into_iter().map(|item| self.node(item, name)).collect();
        }
        let Named(tiles) = self.open(list, key)?;
        let tile = |(id, item): (String, _)| {
            let mut tile = self.node(item, name)?;
            tile.attributes.push(("id".into(), Value { text: id.into(), start: self.start(item) }));
            Ok(tile)
        };
        tiles.into_iter().map(tile).collect()
    }

    /// Moves the keys that describe an image into a child of their own.
    fn gather_image(&self, node: &mut Node<'a>) {
        let mut take = |key: &str| {
            let index = node.attributes.iter().position(|(known, _)| known == key)?;
            Some(node.attributes.swap_remove(index).1)
        };
        let Some(source) = take("image") else { return };
        let mut image = Node::new(&self.file.source, "image", source.start);
        image.attributes.push(("source".into(), source));
        image.attributes.extend(take("transparentcolor").map(|color| ("trans".into(), color)));
        node.children.push(image);
    }

    /// What a string says, or anything else as it is written.
    fn value(&self, value: &'a RawValue, key: &str) -> Result<Value<'a>> {
        let start = self.start(value);
        Ok(match value.get().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            None => Value { text: value.get().into(), start },
            Some(plain) if !plain.contains('\\') => Value { text: plain.into(), start: start + 1 },
            Some(_) => Value { text: self.open::<String>(value, key)?.into(), start: start + 1 },
        })
    }

    fn open<T: Deserialize<'a>>(&self, value: &'a RawValue, key: &str) -> Result<T> {
        let start = self.start(value);
        serde_json::from_str(value.get()).map_err(|error| self.file.source.error(start..start, key, tidy_cause(&error)))
    }

    fn start(&self, value: &RawValue) -> usize {
        offset_in(self.file.strict(), value.get())
    }
}
