//! The image of a tileset, a tile or an image layer.

use super::{MapContext, node::Node};
use crate::{
    Result,
    import::image::{self, ColorKey, ImagePart},
    input::{Locate, with_look_alike},
};

/// The `image` in `node`, unless it has none or names nothing.
pub(super) fn image_in<'a>(node: &'a Node<'a>) -> Option<&'a Node<'a>> {
    node.child("image").filter(|image| image.text("source").is_some() || image.child("data").is_some())
}

/// Reads an `image`, from its file or from the node itself.
pub(super) fn read(node: &Node, context: MapContext) -> Result<ImagePart> {
    let key = node.color("trans")?.map(|[red, green, blue, _]| ColorKey::Opaque([red, green, blue]));
    let image = match node.text("source") {
        Some(url) if image::is_embedded(url) => image::embedded(url, key, context.files).at(node.key("source"))?,
        Some(_) => node.follow("source", |path| {
            image::read(path, key, context.files).map_err(|error| with_look_alike(error, context.path))
        })?,
        None => image::embedded(node.child("data").map_or("", Node::data_text), key, context.files).at(node)?,
    };
    Ok(ImagePart::whole(image))
}
