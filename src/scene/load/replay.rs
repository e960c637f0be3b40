//! Plays a trace through in order of frames, so that each line has the values that it left out.

use super::layers::Layers;
use crate::{
    Result,
    geometry::{Point, round},
    import::trace::{Line, Name, Trace, Value},
    raster::Transform,
    scene::{
        format::CellRef,
        sprites::{Look, Row, Sheets, check_scale, opacity_byte},
    },
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Adds the trace's sprites to `layers`, and returns the camera's moves. `taken` has the ids of the other sprites.
pub(super) fn replay(
    mut trace: Trace,
    sheets: &Sheets,
    taken: &FxHashMap<String, usize>,
    layers: &mut Layers,
) -> Result<Vec<(u32, Point)>> {
    // Sprites are numbered, and so drawn, in the order of their first lines.
    let (mut numbers, mut names) = (vec![None; trace.names.len()], Vec::<Box<str>>::new());
    for line in &trace.lines {
        if numbers[line.id as usize].is_none() {
            let id = trace.name(line.id);
            if let Some(index) = taken.get(id) {
                return Err(trace.error(line, "id", format_args!("the id {id:?} is already that of sprites[{index}]")));
            }
            numbers[line.id as usize] = Some(names.len() as u32);
            names.push(id.into());
        }
    }
    let numbers: Vec<u32> = numbers.into_iter().map(Option::unwrap_or_default).collect();
    trace.lines.sort_by_key(|line| (line.frame, numbers[line.id as usize]));

    let mut actors = vec![Actor::default(); names.len()];
    let mut player = Player { trace: &trace, sheets, layers, meanings: FxHashMap::default() };
    for line in &trace.lines {
        let sprite = numbers[line.id as usize];
        player.play(line, sprite, &mut actors[sprite as usize])?;
    }
    let names: Arc<[Box<str>]> = names.into();
    layers.sprites.iter_mut().for_each(|layer| layer.recording.names = names.clone());

    trace.cameras.sort_by_key(|&(frame, _)| frame);
    Ok(trace.cameras.into_iter().map(|(frame, place)| (frame, rounded(place))).collect())
}

fn rounded([x, y]: [f64; 2]) -> Point {
    Point::new(round(x), round(y))
}

/// A sprite as its lines so far have left it.
#[derive(Clone, Default)]
struct Actor {
    last_frame: Option<u32>,
    position: [f64; 2],
    cell: u32,
    /// Overrides `cell`.
    cell_name: Option<Name>,
    /// And the frame on which it began.
    animation: Option<(Name, u32)>,
    hidden: bool,
    style: Style,
    settled: Option<Settled>,
}

/// A style that has been recorded as a look.
#[derive(Clone, Copy)]
struct Settled {
    style: Style,
    layer: usize,
    sheet: usize,
    look: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Style {
    sheet: Option<Name>,
    layer: Option<Name>,
    offset: [f64; 2],
    z: f64,
    scale: f64,
    /// Its scale is still to be multiplied by `scale`.
    transform: Transform,
}

impl Default for Style {
    fn default() -> Self {
        Self { sheet: None, layer: None, offset: [0.0; 2], z: 0.0, scale: 1.0, transform: Transform::IDENTITY }
    }
}

impl Actor {
    fn set(&mut self, value: Value, frame: u32) {
        let style = &mut self.style;
        match value {
            Value::Position(axis, to) => self.position[usize::from(axis)] = to,
            Value::CellNumber(number) => (self.cell, self.cell_name) = (number, None),
            Value::CellName(name) => self.cell_name = Some(name),
            Value::Animation(name) if name == self.animation.map(|(playing, _)| playing) => {}
            Value::Animation(name) => self.animation = name.map(|name| (name, frame)),
            Value::Visible(visible) => self.hidden = !visible,
            Value::Sheet(name) => style.sheet = Some(name),
            Value::Layer(name) => style.layer = Some(name),
            Value::Offset(axis, to) => style.offset[usize::from(axis)] = to,
            Value::Z(z) => style.z = z,
            Value::Scale(scale) => style.scale = scale,
            Value::Stretch(axis, to) => style.transform.scale[usize::from(axis)] = to,
            Value::Anchor(anchor) => style.transform.anchor = Some(anchor),
            Value::Rotation(degrees) => style.transform.rotation = degrees,
            Value::Opacity(opacity) => style.transform.opacity = opacity_byte(opacity),
            Value::Tint(tint) => style.transform.tint = tint,
            Value::Flip(axis, to) => style.transform.flip[usize::from(axis)] = to,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Cell,
    Animation,
}

struct Player<'a> {
    trace: &'a Trace,
    sheets: &'a Sheets,
    layers: &'a mut Layers,
    /// The number that a name has as a cell or an animation of a sheet, once it has been looked up.
    meanings: FxHashMap<(Kind, usize, Name), u32>,
}

impl Player<'_> {
    fn play(&mut self, line: &Line, sprite: u32, actor: &mut Actor) -> Result<()> {
        let (trace, frame) = (self.trace, line.frame);
        if actor.last_frame.replace(frame) == Some(frame) {
            return Err(trace.error(
                line,
                "id",
                format_args!("{:?} already has a line for frame {frame}", trace.name(line.id)),
            ));
        }
        trace.values(line).iter().for_each(|&value| actor.set(value, frame));
        let Settled { layer, sheet, look, .. } = match actor.settled {
            Some(settled) if settled.style == actor.style => settled,
            _ => *actor.settled.insert(self.settle(line, actor.style)?),
        };
        let cell = match (actor.animation, actor.cell_name) {
            (Some((name, began)), _) => {
                let animation = self.look_up(line, Kind::Animation, sheet, name)?;
                self.sheets.all[sheet].animations[animation as usize].cell(frame - began)
            }
            (None, Some(name)) => self.look_up(line, Kind::Cell, sheet, name)?,
            (None, None) => {
                let cell = self.sheets.all[sheet].use_cell(&CellRef::Number(actor.cell));
                cell.map_err(|cause| trace.error(line, "cell", cause))?
            }
        };
        if !actor.hidden {
            self.layers.sprites[layer].recording.rows.push(Row {
                frame,
                sprite,
                look,
                cell,
                position: rounded(actor.position),
            });
        }
        Ok(())
    }

    fn look_up(&mut self, line: &Line, kind: Kind, sheet: usize, name: Name) -> Result<u32> {
        if let Some(&number) = self.meanings.get(&(kind, sheet, name)) {
            return Ok(number);
        }
        let (art, text) = (&self.sheets.all[sheet], self.trace.name(name));
        let (key, found) = match kind {
            Kind::Cell => ("cell", art.use_cell(&CellRef::Name(text.into()))),
            Kind::Animation => ("animation", art.use_animation(text)),
        };
        let number = found.map_err(|cause| self.trace.error(line, key, cause))?;
        Ok(*self.meanings.entry((kind, sheet, name)).or_insert(number))
    }

    fn settle(&mut self, line: &Line, style: Style) -> Result<Settled> {
        let trace = self.trace;
        let sheet = style.sheet.ok_or_else(|| format!("the first line of {:?} needs a \"sheet\"", trace.name(line.id)));
        let sheet = sheet
            .and_then(|name| self.sheets.number(trace.name(name)))
            .map_err(|cause| trace.error(line, "sheet", cause))?;
        let layer = self
            .layers
            .sprite_layer_number(style.layer.map(|name| trace.name(name)))
            .map_err(|cause| trace.error(line, "layer", cause))?;
        let scale = style.transform.scale.map(|stretch| style.scale * stretch);
        scale.into_iter().try_for_each(check_scale).map_err(|cause| trace.error(line, "scale", cause))?;

        let looks = &mut self.layers.sprites[layer].recording.looks;
        let transform = Transform { scale, ..style.transform };
        looks.push(Look {
            sheet: self.sheets.all[sheet].clone(),
            offset: rounded(style.offset),
            z: style.z,
            transform,
        });
        Ok(Settled { style, layer, sheet, look: looks.len() as u32 - 1 })
    }
}
