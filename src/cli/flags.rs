//! Flags that several commands share.

use crate::{
    Error, Result,
    engine::{Buffering, DisplayModel, Strategy, strategy},
    pipeline::{Deadline, Stop},
    raster::Rgb,
    render::RunOptions,
    scene::{self, Scene},
    text::legible,
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::{
    num::{NonZeroU32, NonZeroUsize},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineFlags {
    /// How many surfaces the engine paints [default: double]
    #[arg(long, value_name = "MODE")]
    buffer: Option<Buffering>,
    /// A partial buffer of this many view-wide rows, which cuts large rects into strips
    // Only `compare` lets it take a list.
    #[arg(long, value_name = "N", action = clap::ArgAction::Set)]
    pub buffer_rows: Vec<NonZeroU32>,
    /// Which rects it repaints [default: ronin]
    #[arg(long, value_name = "NAME", value_parser = strategies())]
    strategy: Option<Arc<dyn Strategy>>,
    /// Drop a frame that would blit more pixels than this, or take longer to paint (as in 8ms)
    #[arg(long, value_name = "PIXELS|TIMEms")]
    deadline: Option<Deadline>,
    #[command(flatten)]
    pub display: DisplayFlags,
    /// The colour under everything, as #rrggbb
    #[arg(long, value_name = "COLOUR", value_parser = crate::input::parse_opaque_color)]
    background: Option<Rgb>,
    #[command(flatten)]
    pub threads: Threads,
}

impl EngineFlags {
    /// Loads a scene, and overrides its settings with the flags that were given.
    pub fn load(&self, path: &Path) -> Result<Scene> {
        let mut scene = Scene::load(path)?;
        scene.notes().iter().for_each(|note| super::terminal::note(format_args!("note: {}", legible(note))));
        self.apply(&mut scene)?;
        Ok(scene)
    }

    /// Fails if a flag was given that means nothing to a capture.
    pub fn refuse_those_for_scenes(&self) -> Result<()> {
        let flags = [
            ("--buffer", self.buffer.is_some()),
            ("--strategy", self.strategy.is_some()),
            ("--deadline", self.deadline.is_some()),
            ("--background", self.background.is_some()),
        ];
        let given = flags.into_iter().find(|&(_, is_given)| is_given);
        given.map_or(Ok(()), |(flag, _)| Err(Error::Usage(format!("{flag} is for scenes, and this is a capture"))))
    }

    pub fn apply(&self, scene: &mut Scene) -> Result<()> {
        let settings = &mut scene.settings;
        settings.buffering = self.buffer.unwrap_or(settings.buffering);
        settings.buffer_rows = self.buffer_rows.first().copied().or(settings.buffer_rows);
        settings.strategy = self.strategy.as_ref().unwrap_or(&settings.strategy).clone();
        self.display.apply(&mut settings.display)?;
        scene.inputs.extend(self.display.display.clone());
        scene.deadline = self.deadline.or(scene.deadline);
        scene.background = self.background.unwrap_or(scene.background);
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Threads {
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Threads {
    /// Holds the loaders to the limit, and returns options that hold a run to it. Call it before loading.
    pub fn limit(&self, stop: Stop) -> RunOptions {
        crate::system::threads::start_own_pool(self.threads);
        RunOptions { frames: None, threads: self.threads, stop }
    }
}

#[derive(clap::Args)]
pub struct DisplayFlags {
    /// What the screen charges: spi-lcd, memory-lcd, epaper, remote, st7789, ili9341, ili9488, ssd1306, ls027b7dh01,
    /// ssd1681, or a JSON file
    #[arg(long, value_name = "NAME|FILE")]
    display: Option<PathBuf>,
    /// What starting a rect costs, in pixels' worth [default: 128]
    #[arg(long, value_name = "N")]
    rect_cost: Option<u32>,
}

impl DisplayFlags {
    pub fn apply(&self, display: &mut DisplayModel) -> Result<()> {
        if let Some(name_or_path) = &self.display {
            *display = scene::load_display(name_or_path)?;
        }
        display.rect_cost = self.rect_cost.unwrap_or(display.rect_cost);
        Ok(())
    }
}

fn strategies() -> impl TypedValueParser<Value = Arc<dyn Strategy>> {
    let names = strategy::all().map(|strategy| strategy.name().to_owned());
    PossibleValuesParser::new(names).try_map(|name| strategy::named(&name).ok_or("no such strategy"))
}

/// Reads `A..B`.
pub fn frame_range(text: &str) -> Result<Range<u32>, String> {
    let ends = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    ends.ok_or_else(|| "write the first frame and one past the last, like 0..100".to_owned())
}
