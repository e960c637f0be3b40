//! Which layers are drawn, and in what order.

use super::file::{AsepriteFile, AsepriteFrame, Cel, LayerKind};
use crate::input::{Cause, unknown};
use std::collections::BTreeMap;

/// One thing to draw on a frame.
pub(super) enum DrawStep<'a> {
    Cel(&'a Cel<'a>),
    /// The place of a group that is composed on its own, and what it holds.
    Group(usize, Vec<DrawStep<'a>>),
}

/// The layers that are drawn.
pub(super) struct LayerChoice {
    is_drawn: Vec<bool>,
    /// The place of each layer among those with which it is sorted.
    order: Vec<i32>,
}

impl LayerChoice {
    /// Those that `only` names, as `layer` or `group/layer`, or else those that are visible. As in a map, one that is
    /// named is drawn even if hidden, and the hidden layers of a named group stay hidden.
    pub fn new(file: &AsepriteFile, only: Option<&[String]>) -> Result<Self, Cause> {
        let mut is_named = vec![false; file.layers.len()];
        for name in only.unwrap_or_default() {
            let places: Vec<_> = (0..file.layers.len()).filter(|&place| is_called(file, place, name)).collect();
            if places.is_empty() {
                let cause = unknown("layer", name, file.layers.iter().map(|layer| &layer.name));
                return Err(Cause::new(format_args!("in \"only\": {cause}")));
            }
            places.into_iter().for_each(|place| is_named[place] = true);
        }
        let mut is_drawn: Vec<bool> = Vec::new();
        let mut order = Vec::new();
        let mut counts = BTreeMap::new();
        for (layer, is_named) in file.layers.iter().zip(is_named) {
            let is_group_drawn = layer.parent.map_or(only.is_none(), |parent| is_drawn[parent]);
            is_drawn.push(layer.kind != LayerKind::Reference && (is_named || is_group_drawn && layer.is_visible));
            let count = counts.entry(layer.parent.filter(|_| file.composes_groups)).or_insert(0);
            order.push(*count);
            *count += 1;
        }
        Ok(Self { is_drawn, order })
    }

    pub fn is_drawn(&self, layer: usize) -> bool {
        self.is_drawn[layer]
    }

    /// What a frame draws, bottom first.
    pub fn steps<'a>(&self, file: &AsepriteFile, frame: &'a AsepriteFrame) -> Vec<DrawStep<'a>> {
        let group_of = |layer: usize| file.layers[layer].parent.filter(|_| file.composes_groups);
        let mut groups: BTreeMap<Option<usize>, Vec<DrawStep>> = BTreeMap::new();
        for cel in frame.cels.iter().filter(|cel| self.is_drawn[cel.layer]) {
            groups.entry(group_of(cel.layer)).or_default().push(DrawStep::Cel(cel));
        }
        // A group comes before what it holds, so the last one holds no other that is still open.
        while let Some((group, mut steps)) = groups.pop_last() {
            steps.sort_by_key(|step| match *step {
                DrawStep::Cel(&Cel { layer, z_index, .. }) => {
                    (!file.layers[layer].is_background, self.order[layer] + z_index, z_index)
                }
                DrawStep::Group(layer, _) => (true, self.order[layer], 0),
            });
            let Some(group) = group else { return steps };
            groups.entry(group_of(group)).or_default().push(DrawStep::Group(group, steps));
        }
        Vec::new()
    }
}

fn is_called(file: &AsepriteFile, place: usize, name: &str) -> bool {
    let layer = &file.layers[place];
    match name.strip_suffix(&layer.name) {
        Some("") => true,
        Some(start) => {
            start.strip_suffix('/').zip(layer.parent).is_some_and(|(group, parent)| is_called(file, parent, group))
        }
        None => false,
    }
}
