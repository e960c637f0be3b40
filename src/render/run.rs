use super::{Picture, Summary, apng, folder::UnfinishedFolder, pictures, raw, tally};
use crate::{
    Error, Result,
    codec::{PngEffort, PngEncoder, Tuning},
    engine::{Buffering, Settings},
    output::{Claims, FolderLock, OutputFile, resolved},
    pipeline::{Deadline, Joiner, Pipeline, Sink, Stop},
    report::{self, Detail, FrameNames, ReportSink},
    scene::Scene,
};
use std::{
    cell::OnceCell,
    io::Write,
    num::NonZeroUsize,
    ops::Range,
    path::{Path, PathBuf},
};

/// How much of a scene to run, and with what. None of it changes a frame or its counts.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// Some of the frames, rather than all.
    pub frames: Option<Range<u32>>,
    /// The most threads to paint on, rather than one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Stops the run from another thread.
    pub stop: Stop,
}

/// Opens an output and plugs it in.
type Opener<'a> = Box<dyn FnOnce(&mut Pipeline<'a>) -> Result<()> + 'a>;

/// One run of a scene. Name its outputs and then [`run`](Self::run) it; until then nothing is written.
///
/// ```
/// use ronin_render::render::{Render, RunOptions};
/// use ronin_render::{codec::PngEffort, report::Detail, scene::Scene};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let out = folder.path();
/// let scene = Scene::load("scenes/hello.json")?;
/// let mut render = Render::new(&scene, &RunOptions::default())?;
/// render.add_folder(out, PngEffort::Fast, Detail::Full)?;
/// let summary = render.run()?;
///
/// assert!(out.join("frame_0015.png").exists() && out.join("report.json").exists());
/// assert!(summary.sums.updates.pixels.screen < 15 * scene.size().area());
/// # Ok::<(), ronin_render::Error>(())
/// ```
pub struct Render<'a> {
    scene: &'a Scene,
    pipeline: Pipeline<'a>,
    claims: Claims,
    openers: Vec<Opener<'a>>,
    /// Those that get a report.
    folders: Vec<(PathBuf, Detail)>,
    /// All that get pictures, each once.
    folders_to_lock: Vec<PathBuf>,
    counts_by_sprite: bool,
    tuning: OnceCell<Tuning>,
}

impl<'a> Render<'a> {
    /// A run with no outputs yet. It fails if the options do not suit the scene.
    pub fn new(scene: &'a Scene, options: &RunOptions) -> Result<Self> {
        Self::with_settings(scene, scene.settings.clone(), options)
    }

    pub(crate) fn with_settings(scene: &'a Scene, settings: Settings, options: &RunOptions) -> Result<Self> {
        let (all, frames) = (0..scene.frames(), options.frames.clone().unwrap_or(0..scene.frames()));
        if frames.is_empty() || frames.end > all.end {
            return Err(Error::Usage(format!(
                "frames {frames:?} are not some of the scene's {all:?}; a range leaves its end out"
            )));
        }
        if matches!(scene.deadline, Some(Deadline::Time(_))) && settings.buffering == Buffering::Single {
            return Err(Error::Usage(
                "a deadline in milliseconds would tear a single buffer; use double or triple".into(),
            ));
        }
        let mut pipeline = Pipeline::new(scene, frames);
        (pipeline.settings, pipeline.deadline) = (settings, scene.deadline);
        (pipeline.threads, pipeline.stop) = (options.threads, options.stop.clone());
        let (claims, counts_by_sprite) = (Claims::new(&scene.inputs), !scene.budget.total.is_empty());
        Ok(Self {
            scene,
            pipeline,
            claims,
            openers: Vec::new(),
            folders: Vec::new(),
            folders_to_lock: Vec::new(),
            counts_by_sprite,
            tuning: OnceCell::new(),
        })
    }

    /// The scene that it runs.
    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    /// The frames that it runs.
    pub fn frames(&self) -> Range<u32> {
        self.pipeline.frames.clone()
    }

    /// What to tell an encoder of its frames. It comes from the scene's middle frame, whichever frames are run, since
    /// the first and last are often blank.
    pub fn tuning(&self) -> Tuning {
        let learn = || Tuning::of(&self.pipeline.sketch(self.scene.frames() / 2), self.scene.tile_width());
        self.tuning.get_or_init(learn).clone()
    }

    /// Writes a PNG for each frame into `folder`, and last of all the report. It deletes the folder's earlier
    /// report, and the frames and overlays of earlier runs that would be stale, and nothing else.
    pub fn add_folder(&mut self, folder: &Path, effort: PngEffort, detail: Detail) -> Result<()> {
        let tuning = self.tuning();
        self.claims.claim_names(folder, |name| name == report::FILE_NAME)?;
        self.folders.push((folder.to_owned(), detail));
        self.add_pictures(folder, move || PngEncoder::new(effort, tuning.clone()))
    }

    /// Writes what each lane's `picture` makes of each frame into `folder`, under the frame's name.
    pub(crate) fn add_pictures<P: Picture + 'a>(
        &mut self,
        folder: &Path,
        picture: impl Fn() -> P + Send + 'a,
    ) -> Result<()> {
        let (names, frames) = (FrameNames::new(self.scene.frames()), self.frames());
        self.claims
            .claim_names(folder, move |name| names.frame_called(name).is_some_and(|frame| frames.contains(&frame)))?;
        if self.folders_to_lock.iter().all(|known| resolved(known) != resolved(folder)) {
            self.folders_to_lock.push(folder.to_owned());
        }
        self.pipeline.sink(pictures::PictureSink { folder: folder.to_owned(), names, picture });
        Ok(())
    }

    /// Writes all the frames as one animated PNG.
    pub fn add_apng(&mut self, path: &Path, effort: PngEffort) -> Result<()> {
        let (scene, frames, tuning) = (self.scene, self.frames(), self.tuning());
        self.claims.claim_picture(path)?;
        self.open_later(path, move |file| Ok(apng::ApngSink::new(file, scene, frames, effort, tuning)));
        Ok(())
    }

    /// Writes each frame to `stream` as packed RGB24. Errors call it `name`.
    pub fn add_raw(&mut self, stream: impl Write + Send + 'a, name: &Path) {
        self.pipeline.sink(raw::RawSink { stream, name: name.to_owned() });
    }

    /// Adds the sink that `open` makes of a new file at `path`, when the run starts.
    pub fn add_file<S: Sink<'a> + 'a>(
        &mut self,
        path: &Path,
        open: impl FnOnce(OutputFile) -> Result<S> + 'a,
    ) -> Result<()> {
        self.reserve(path)?;
        self.open_later(path, open);
        Ok(())
    }

    fn open_later<S: Sink<'a> + 'a>(&mut self, path: &Path, open: impl FnOnce(OutputFile) -> Result<S> + 'a) {
        let path = path.to_owned();
        self.openers.push(Box::new(move |pipeline| open(OutputFile::create(&path)?).map(|sink| pipeline.sink(sink))));
    }

    /// Fails if a file that you mean to write yourself is one that the run reads or writes, or holds a scene, a map or a
    /// picture.
    pub fn reserve(&mut self, path: &Path) -> Result<()> {
        self.claims.claim_file(path)
    }

    /// Fails if another output of the run goes to standard output.
    pub fn reserve_standard_output(&mut self) -> Result<()> {
        self.claims.claim_standard_output()
    }

    /// Adds a sink of your own. Pass `&mut sink` to keep it.
    pub fn add_sink(&mut self, sink: impl Sink<'a> + 'a) {
        self.pipeline.sink(sink);
    }

    /// A handle for plugging in any painter, now or during the run. Their art may hold any colour, so the run then
    /// does without a palette.
    pub fn joiner(&mut self) -> Joiner<'a> {
        self.pipeline.joiner()
    }

    /// Has the run fill in [`Summary::sprites`].
    pub fn count_by_sprite(&mut self) {
        self.counts_by_sprite = true;
    }

    /// Paints every frame. The first error or panic in any painter stops them all, and is the result. Going over
    /// the scene's budget is no error: see [`Summary::overruns`].
    pub fn run(mut self) -> Result<Summary> {
        let frames = self.frames();
        let _locks: Vec<FolderLock> =
            self.folders_to_lock.iter().map(|folder| FolderLock::for_writing(folder)).collect::<Result<_>>()?;
        self.folders.iter().for_each(|(folder, _)| UnfinishedFolder::sweep(folder));
        self.openers.into_iter().try_for_each(|open| open(&mut self.pipeline))?;
        let mut unfinished = Vec::new();
        for (path, detail) in &self.folders {
            let file = OutputFile::replacing(&path.join(report::FILE_NAME))?;
            let folder = UnfinishedFolder::begin(path, self.scene.frames(), frames.clone(), &self.claims)?;
            self.pipeline.sink(ReportSink::new(file, self.scene, &frames, *detail, folder.earlier())?);
            unfinished.push(folder);
        }
        let tally = tally::Tally::new(&self.scene.budget, self.counts_by_sprite);
        self.pipeline.sink(tally.clone());
        let metrics = self.pipeline.run()?;
        unfinished.into_iter().try_for_each(UnfinishedFolder::finish)?;
        Ok(tally.into_summary(metrics))
    }
}
