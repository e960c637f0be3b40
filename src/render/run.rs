use super::{
    FrameEncoder, ScaledEncoder, Summary,
    apng::ApngSink,
    folder::{UnfinishedFolder, refuse_goldens, remove_surplus_overlays},
    origin::Origin,
    pictures::{Encoding, PictureSink},
    raw::RawSink,
    scale::{Enlarger, Scale},
    summary::SummarySink,
};
use crate::{
    Error, Result,
    capture::{Capture, Playback},
    codec::{PngEffort, Tuning},
    engine::{Buffering, Settings},
    geometry::Size,
    output::{Claims, FolderLock, OutputFile, resolved},
    pipeline::{Deadline, Joiner, Pipeline, Sink, Sketch, Stop},
    report::{self, Detail, FrameNames, Header, ReportSink},
    scene::{Budget, Scene},
};
use std::{
    cell::OnceCell,
    fmt,
    io::Write,
    num::{NonZeroU32, NonZeroUsize},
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

/// What the enlarged pictures of all lanes together may take, unless one lane needs more.
const ENLARGED_MEMORY: u64 = 1 << 29;
/// An RGB surface, and an encoder's last file and next.
const ENLARGED_BYTES_PER_PIXEL: u64 = 6;

/// Opens an output and plugs it in.
type Opener<'a> = Box<dyn FnOnce(&mut Origin<'a>) -> Result<()> + 'a>;

/// One run of a scene. Name its outputs and then [`run`](Self::run) it; until then nothing is written.
///
/// ```
/// use ronin_render::{Detail, PngEffort, Render, RunOptions, Scene};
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
    origin: Origin<'a>,
    header: Header,
    budget: &'a Budget,
    claims: Claims,
    openers: Vec<Opener<'a>>,
    /// Those that get a report.
    folders: Vec<(PathBuf, Detail)>,
    /// All that get pictures, each once.
    folders_to_lock: Vec<PathBuf>,
    counts_by_sprite: bool,
    scale: Scale,
    tuning: OnceCell<Tuning>,
}

impl fmt::Debug for Render<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Render").field("frames", &self.frames()).field("scale", &self.scale).finish_non_exhaustive()
    }
}

impl<'a> Render<'a> {
    /// A run with no outputs yet. It fails if the options do not suit the scene.
    pub fn new(scene: &'a Scene, options: &RunOptions) -> Result<Self> {
        Self::with_settings(scene, scene.settings.clone(), options)
    }

    pub(crate) fn with_settings(scene: &'a Scene, settings: Settings, options: &RunOptions) -> Result<Self> {
        let pipeline = scene_pipeline(scene, settings, options)?;
        let header = Header::new(scene, &pipeline.frames);
        Ok(Self::of(Origin::Scene(scene, pipeline), header, &scene.budget, Claims::new(&scene.inputs)))
    }

    /// A run of all of a capture's frames.
    pub(crate) fn of_capture(capture: &'a Capture, options: &RunOptions) -> Result<Self> {
        let mut playback = Playback::new(capture)?;
        playback.threads = options.threads;
        playback.stop = options.stop.clone();
        capture.refuse_other_size(playback.first_picture().size())?;
        let header = Header::recorded(playback.first_picture().size(), capture.fps, &playback.frames, &capture.display);
        let claims = Claims::new(capture.frames.iter().map(|frame| &frame.path).chain(&capture.inputs));
        Ok(Self::of(Origin::Capture(playback), header, &capture.budget, claims))
    }

    fn of(origin: Origin<'a>, header: Header, budget: &'a Budget, claims: Claims) -> Self {
        Self {
            origin,
            header,
            budget,
            claims,
            openers: Vec::new(),
            folders: Vec::new(),
            folders_to_lock: Vec::new(),
            counts_by_sprite: !budget.total.is_empty(),
            scale: Scale::ONE,
            tuning: OnceCell::new(),
        }
    }

    /// The size of its frames.
    pub fn size(&self) -> Size {
        self.header.size
    }

    /// The frames that it runs.
    pub fn frames(&self) -> Range<u32> {
        self.origin.frames()
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// What to tell an encoder of its frames.
    pub(crate) fn tuning(&self) -> Tuning {
        let learn = || {
            let Sketch { picture, fixed_origin } = self.origin.sample();
            Tuning::learn(&picture, fixed_origin)
        };
        self.tuning.get_or_init(learn).clone()
    }

    /// Enlarges the frames, overlays, animations and raw streams that are added from now on. Counts, rects and what
    /// sinks see stay as they are. It fails if the pictures would be over the limits of a view.
    pub fn enlarge(&mut self, factor: NonZeroU32) -> Result<()> {
        self.scale = Scale::new(factor, self.size())?;
        let lane_bytes = self.scale.size(self.size()).area() * ENLARGED_BYTES_PER_PIXEL;
        let affordable = NonZeroUsize::new((ENLARGED_MEMORY / lane_bytes) as usize).unwrap_or(NonZeroUsize::MIN);
        let wanted = self.origin.threads().or(std::thread::available_parallelism().ok());
        *self.origin.threads() = wanted.map(|threads| threads.min(affordable));
        Ok(())
    }

    pub(crate) fn encoding(&self, effort: PngEffort) -> Encoding {
        let scale = self.scale;
        if scale == Scale::ONE {
            return Encoding { effort, tuning: self.tuning(), scale };
        }
        let Sketch { picture, fixed_origin } = self.origin.sample();
        let fixed_origin = fixed_origin.map(|origin| scale.point(origin));
        let tuning = Tuning::learn(Enlarger::new(scale).enlarge(&picture, &[picture.size().rect()]).0, fixed_origin);
        Encoding { effort, tuning, scale }
    }

    /// Writes a PNG for each frame into `folder`, and last of all the report. It deletes the folder's earlier
    /// report, and the frames and overlays of earlier runs that would be stale, and nothing else.
    pub fn add_folder(&mut self, folder: &Path, effort: PngEffort, detail: Detail) -> Result<()> {
        let encoding = self.encoding(effort);
        self.claims.claim_names(folder, |name| name == report::FILE_NAME)?;
        self.folders.push((folder.to_owned(), detail));
        self.add_pictures(folder, move || ScaledEncoder::new(&encoding))
    }

    /// Writes what each lane's encoder makes of each frame into `folder`, under the frame's name.
    pub(crate) fn add_pictures<E: FrameEncoder + 'a>(
        &mut self,
        folder: &Path,
        new_encoder: impl Fn() -> E + Send + 'a,
    ) -> Result<()> {
        refuse_goldens(folder)?;
        let names = FrameNames::new(self.origin.all_frames().end);
        let frames = self.frames();
        self.claims
            .claim_names(folder, move |name| names.frame_called(name).is_some_and(|frame| frames.contains(&frame)))?;
        if self.folders_to_lock.iter().all(|known| resolved(known) != resolved(folder)) {
            self.folders_to_lock.push(folder.to_owned());
        }
        self.origin.sink(PictureSink { folder: folder.to_owned(), names, new_encoder });
        Ok(())
    }

    /// Writes all the frames as one animated PNG.
    pub fn add_apng(&mut self, path: &Path, effort: PngEffort) -> Result<()> {
        let fps = self.header.fps;
        let frames = self.frames();
        let encoding = self.encoding(effort);
        self.claims.claim_picture(path)?;
        self.open_later(path, move |file| Ok(ApngSink::new(file, fps, frames, encoding)));
        Ok(())
    }

    /// Writes each frame to `stream` as packed RGB24. Errors call it `name`.
    pub fn add_raw(&mut self, stream: impl Write + Send + 'a, name: &Path) {
        self.origin.sink(RawSink { stream, name: name.to_owned(), scale: self.scale });
    }

    /// Adds the sink that `open` makes of a new file at `path`, when the run starts.
    pub(crate) fn add_file<S: Sink<'a> + 'a>(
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
        self.openers.push(Box::new(move |origin| open(OutputFile::create(&path)?).map(|sink| origin.sink(sink))));
    }

    /// Fails if a file that the caller will write itself is one that the run reads or writes, or holds a scene, a map
    /// or a picture.
    pub(crate) fn reserve(&mut self, path: &Path) -> Result<()> {
        self.claims.claim_file(path)
    }

    /// Fails if another output of the run goes to standard output.
    pub(crate) fn reserve_standard_output(&mut self) -> Result<()> {
        self.claims.claim_standard_output()
    }

    /// Adds a sink of your own. Pass `&mut sink` to keep it.
    pub fn add_sink(&mut self, sink: impl Sink<'a> + 'a) {
        self.origin.sink(sink);
    }

    /// A handle for plugging in any painter, now or during the run. Their art may hold any colour, so the run then
    /// does without a palette. The frames of a capture are already painted, and nothing can join their run.
    pub fn joiner(&mut self) -> Joiner<'a> {
        self.origin.joiner()
    }

    /// Has the run fill in [`Summary::sprites`].
    pub fn count_by_sprite(&mut self) {
        self.counts_by_sprite = true;
    }

    /// Paints every frame. The first error or panic in any painter stops them all, and is the result. Going over
    /// the scene's budget is no error: see [`Summary::overruns`].
    pub fn run(mut self) -> Result<Summary> {
        if self.budget.limits_time() && self.header.engine.display.bus_hz.is_none() {
            let cause = "the budget limits estimated_ms, but the display has no bus_hz; choose one such as spi-lcd";
            return Err(Error::Usage(cause.into()));
        }
        let frames = self.frames();
        let all_frames = self.origin.all_frames();
        let _locks: Vec<FolderLock> =
            self.folders_to_lock.iter().map(|folder| FolderLock::for_writing(folder)).collect::<Result<_>>()?;
        self.folders.iter().for_each(|(folder, _)| UnfinishedFolder::sweep(folder));
        self.openers.into_iter().try_for_each(|open| open(&mut self.origin))?;
        for folder in &self.folders_to_lock {
            remove_surplus_overlays(folder, &all_frames, &self.claims)?;
        }
        let mut unfinished = Vec::new();
        for (path, detail) in &self.folders {
            let file = OutputFile::replacing(&path.join(report::FILE_NAME))?;
            let folder = UnfinishedFolder::begin(path, all_frames.end, frames.clone(), &self.claims)?;
            self.origin.sink(ReportSink::new(
                file,
                self.header.clone(),
                FrameNames::new(all_frames.end),
                *detail,
                folder.earlier(),
            )?);
            unfinished.push(folder);
        }
        let summary =
            SummarySink::new(self.budget, self.header.engine.display.clone(), all_frames.start, self.counts_by_sprite);
        self.origin.sink(summary.clone());
        let metrics = self.origin.run()?;
        unfinished.into_iter().try_for_each(UnfinishedFolder::finish)?;
        Ok(summary.into_summary(metrics))
    }
}

/// It fails if the options do not suit the scene.
pub(super) fn scene_pipeline<'a>(scene: &'a Scene, settings: Settings, options: &RunOptions) -> Result<Pipeline<'a>> {
    let all = 0..scene.frames();
    let frames = options.frames.clone().unwrap_or(all.clone());
    if frames.is_empty() || frames.end > all.end {
        return Err(Error::Usage(match frames.len() {
            1 => format!("the scene has no frame {}; its frames are 0 to {}", frames.start, all.end - 1),
            _ => format!("frames {frames:?} are not some of the scene's {all:?}; a range leaves its end out"),
        }));
    }
    if matches!(scene.deadline, Some(Deadline::Time(_))) && settings.buffering == Buffering::Single {
        return Err(Error::Usage("a deadline in milliseconds would tear a single buffer; use double or triple".into()));
    }
    let mut pipeline = Pipeline::new(scene, frames);
    pipeline.settings = settings;
    pipeline.deadline = scene.deadline;
    pipeline.threads = options.threads;
    pipeline.stop = options.stop.clone();
    Ok(pipeline)
}
