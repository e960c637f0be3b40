//! From a file of either kind to its tree.

use super::{json, node::Node, xml};
use crate::{Result, input::Document};

/// The top of the file, which must be a `kind`: a map, a tileset or a template.
pub(super) fn root<'a>(document: &'a Document, kind: &'static str) -> Result<Node<'a>> {
    let root = match document {
        Document::Xml(file) => xml::parse(file)?,
        Document::Json(file) => json::parse(file, kind)?,
    };
    let found = root.name;
    root.ensure(found == kind, "", format_args!("this is a Tiled {found}, not a {kind}"))?;
    Ok(root)
}
