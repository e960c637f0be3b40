//! Where each sprite stands, by way of its parents, and in what order they are drawn.

use super::{
    Canvas, Oracle,
    blit::{Blit, blend, turn},
    list, nine_slice, text,
    tracks::{animate, animation_age, color, number, round, sample},
};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

/// A sprite on one frame, in the plane.
pub struct Standing {
    pub position: [i64; 2],
    offset: [i64; 2],
    degrees: f64,
    /// With its ancestors' flips, but not its own.
    scale: [f64; 2],
    flip: [bool; 2],
    opacity: f64,
    visible: bool,
}

impl Standing {
    fn flipped_scale(&self) -> [f64; 2] {
        [0, 1].map(|axis| if self.flip[axis] { -self.scale[axis] } else { self.scale[axis] })
    }
}

impl Oracle {
    fn all_sprites(&self) -> &[Value] {
        self.scene["sprites"].as_array().map_or(&[], Vec::as_slice)
    }

    pub(super) fn sprite_called(&self, id: &Value) -> Option<&Value> {
        self.all_sprites().iter().find(|sprite| id.is_string() && sprite["id"] == *id)
    }

    fn parent(&self, sprite: &Value) -> Option<&Value> {
        self.sprite_called(&sprite["parent"])
    }

    fn start(&self, sprite: &Value) -> i64 {
        sprite["from"].as_i64().or_else(|| self.parent(sprite).map(|parent| self.start(parent))).unwrap_or(0)
    }

    fn moving(&self, sprite: &Value, key: &str, frame: i64) -> Value {
        sample(&sprite[key], frame, self.start(sprite), true)
    }

    fn held(&self, sprite: &Value, key: &str, frame: i64) -> Value {
        sample(&sprite[key], frame, self.start(sprite), false)
    }

    fn layer_of(&self, sprite: &Value) -> &Value {
        let mut layers = self.layers.iter();
        match (sprite.get("layer"), self.parent(sprite)) {
            (Some(name), _) => layers.find(|layer| layer["sheet"].is_null() && layer["name"] == *name),
            (None, Some(parent)) => Some(self.layer_of(parent)),
            (None, None) => layers.find(|layer| layer["sheet"].is_null()),
        }
        .unwrap()
    }

    pub(super) fn standing(&self, sprite: &Value, frame: i64) -> Option<Standing> {
        if !(self.start(sprite)..sprite["until"].as_i64().unwrap_or(i64::MAX)).contains(&frame) {
            return None;
        }
        let moving = |key, default| number(&self.moving(sprite, key, frame), default);
        let place = ["x", "y"].map(|key| moving(key, 0.0));
        let offset = ["offset_x", "offset_y"].map(|key| moving(key, 0.0));
        let own = Standing {
            position: place.map(round),
            offset: offset.map(round),
            degrees: moving("rotation", 0.0),
            scale: ["scale_x", "scale_y"].map(|key| moving("scale", 1.0) * moving(key, 1.0)),
            flip: ["flip_x", "flip_y"].map(|key| self.held(sprite, key, frame) == true),
            opacity: moving("opacity", 1.0).clamp(0.0, 1.0),
            visible: self.held(sprite, "visible", frame) != false,
        };
        let Some(parent) = self.parent(sprite) else { return Some(own) };
        let above = self.standing(parent, frame)?;
        let scale = above.flipped_scale();
        let origin = self.origin(parent, &above, frame);
        let carry = |[x, y]: [f64; 2]| turn([x * scale[0], y * scale[1]], above.degrees).map(round);
        let place = carry([0, 1].map(|axis| place[axis] - origin[axis] as f64));
        Some(Standing {
            position: [0, 1].map(|axis| above.position[axis] + place[axis]),
            offset: [0, 1].map(|axis| above.offset[axis] + carry(offset)[axis]),
            degrees: above.degrees + if (scale[0] < 0.0) == (scale[1] < 0.0) { own.degrees } else { -own.degrees },
            scale: [0, 1].map(|axis| scale[axis] * own.scale[axis]),
            flip: own.flip,
            opacity: above.opacity * own.opacity,
            visible: above.visible && own.visible,
        })
    }

    /// The far side of its box along each axis on which it flips in place, and otherwise zero.
    fn origin(&self, sprite: &Value, standing: &Standing, frame: i64) -> [i64; 2] {
        let size = self.box_size(sprite, frame);
        [0, 1].map(|axis| if standing.flip[axis] && sprite["anchor"].is_null() { size[axis] } else { 0 })
    }

    fn box_size(&self, sprite: &Value, frame: i64) -> [i64; 2] {
        let Some((picture, margin)) = self.picture_of(sprite, frame) else { return [0; 2] };
        let own = [i64::from(picture.width()) - 2 * margin, picture.height().into()];
        [0, 1]
            .map(|axis| self.moving(sprite, ["width", "height"][axis], frame).as_f64().map_or(own[axis], round).max(0))
    }

    /// Its cell or its whole text, and how many blank columns that has on each side of its box.
    fn picture_of(&self, sprite: &Value, frame: i64) -> Option<(RgbaImage, i64)> {
        let sheet = &self.scene["sheets"][sprite["sheet"].as_str()?];
        let cells = &self.cells[sprite["sheet"].as_str()?];
        if let Value::String(words) = self.held(sprite, "text", frame) {
            let [value, reveal] = ["number", "reveal"].map(|key| self.moving(sprite, key, frame).as_f64().map(round));
            let words = value.map_or(words.clone(), |value| text::fill(&words, value));
            return Some(text::picture(&words, reveal, sprite, sheet["chars"].as_str().unwrap(), cells));
        }
        Some((cells[self.cell(sprite, frame)].clone(), 0))
    }

    fn cell(&self, sprite: &Value, frame: i64) -> usize {
        let animations = &self.scene["sheets"][sprite["sheet"].as_str().unwrap()]["animations"];
        match self.held(sprite, "animation", frame) {
            Value::String(name) => {
                animate(&animations[name], animation_age(&sprite["animation"], frame, self.start(sprite)))
            }
            _ => number(&self.held(sprite, "cell", frame), 0.0) as usize,
        }
    }

    /// The line that a game would log for a sprite, if its own life holds `frame`.
    pub fn log(&self, sprite: &Value, frame: i64) -> Option<Value> {
        (self.start(sprite)..sprite["until"].as_i64().unwrap_or(i64::MAX)).contains(&frame).then_some(())?;
        let mut line = json!({"frame": frame});
        for (key, value) in sprite.as_object().unwrap() {
            match key.as_str() {
                "from" | "until" => {}
                "anchor" => line[key] = value.clone(),
                "cell" | "animation" => line["cell"] = json!(self.cell(sprite, frame)),
                "text" | "visible" | "flip_x" | "flip_y" | "blend" => line[key] = self.held(sprite, key, frame),
                _ => line[key] = self.moving(sprite, key, frame),
            }
        }
        Some(line)
    }

    pub(super) fn sprites(&self, picture: &mut Canvas, layer: &Value, frame: i64) {
        let is_here = |sprite: &Value| self.layer_of(sprite) == layer;
        let mut heads = Vec::new();
        for sprite in
            self.all_sprites().iter().filter(|sprite| is_here(sprite) && !self.parent(sprite).is_some_and(is_here))
        {
            if let Some(standing) = self.standing(sprite, frame) {
                let row = if layer["sort"] == "y" { standing.position[1] } else { 0 };
                heads.push(((self.z(sprite, frame), row), sprite));
            }
        }
        heads.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
        heads.into_iter().for_each(|(_, sprite)| self.family(picture, sprite, frame));
    }

    fn z(&self, sprite: &Value, frame: i64) -> f64 {
        number(&self.moving(sprite, "z", frame), 0.0)
    }

    fn family(&self, picture: &mut Canvas, sprite: &Value, frame: i64) {
        let is_child = |other: &&Value| {
            other["parent"].is_string()
                && other["parent"] == sprite["id"]
                && self.layer_of(other) == self.layer_of(sprite)
                && self.standing(other, frame).is_some()
        };
        let mut children: Vec<&Value> = self.all_sprites().iter().filter(is_child).collect();
        children.sort_by(|a, b| self.z(a, frame).partial_cmp(&self.z(b, frame)).unwrap());
        let (behind, in_front): (Vec<_>, Vec<_>) = children.into_iter().partition(|child| self.z(child, frame) < 0.0);
        behind.into_iter().for_each(|child| self.family(picture, child, frame));
        self.sprite(picture, sprite, frame);
        in_front.into_iter().for_each(|child| self.family(picture, child, frame));
    }

    fn sprite(&self, picture: &mut Canvas, sprite: &Value, frame: i64) {
        let standing = self.standing(sprite, frame).unwrap();
        let Some((mut cell, margin)) = self.picture_of(sprite, frame).filter(|_| standing.visible) else { return };
        let top = std::iter::successors(Some(sprite), |sprite| self.parent(sprite)).last().unwrap();
        let point = [0, 1].map(|axis| standing.position[axis] + standing.offset[axis]);
        let mut blit = Blit {
            degrees: standing.degrees,
            scale: standing.scale,
            tint: sprite.get("tint").map_or([255; 4], |_| color(&self.moving(sprite, "tint", frame))),
            opacity: standing.opacity,
            flash: sprite.get("flash").map_or([0; 4], |_| color(&self.moving(sprite, "flash", frame))),
            mode: self.held(sprite, "blend", frame),
            ..Blit::at(self.place(self.layer_of(top), point, frame))
        };
        let size = self.box_size(sprite, frame);
        let anchor = [0, 1].map(|axis| sprite["anchor"][axis].as_i64());

        let margins = list(&self.scene["sheets"][sprite["sheet"].as_str().unwrap()]["slice"]);
        if !margins.is_empty() {
            blit.anchor = [0, 1].map(|axis| anchor[axis].unwrap_or(self.origin(sprite, &standing, frame)[axis]));
            blit.scale = standing.flipped_scale();
            let margins = [0, 1, 2, 3].map(|side| margins[side % margins.len()].as_i64().unwrap());
            return nine_slice::draw(picture, &cell, margins, size, &blit);
        }
        if standing.flip[0] {
            imageops::flip_horizontal_in_place(&mut cell);
        }
        if standing.flip[1] {
            imageops::flip_vertical_in_place(&mut cell);
        }
        blit.anchor =
            [0, 1].map(|axis| anchor[axis].map_or(0, |at| if standing.flip[axis] { size[axis] - at } else { at }));
        blit.anchor[0] += margin;
        blend(picture, &cell, &blit);
    }
}
