use super::{
    FrameNames, Header, Sums,
    entry::{EntryWriter, field},
};
use crate::{
    Result,
    engine::Counts,
    geometry::Size,
    lock,
    output::OutputFile,
    pipeline::{Sink, Worker},
    system::memory,
};
use std::sync::{Arc, Mutex};

/// How much a report says about each frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Detail {
    /// Every rect, and the counts.
    #[default]
    Full,
    /// The counts alone.
    Summary,
}

/// Streams a report, a frame to a line.
pub(crate) struct ReportSink {
    file: OutputFile,
    header: Header,
    names: FrameNames,
    detail: Detail,
    sums: Sums,
    last_line_bytes: u64,
    /// Lines that have been written, to be filled again. A crowd's are too large for the allocator to keep.
    spare_lines: Arc<Mutex<Vec<Vec<u8>>>>,
}

impl ReportSink {
    /// `earlier` names the other frames of ours in the report's folder.
    pub fn new(
        mut file: OutputFile,
        header: Header,
        names: FrameNames,
        detail: Detail,
        earlier: &[String],
    ) -> Result<Self> {
        let mut start = Vec::new();
        field(&mut start, "", &header);
        // The object goes on.
        start.pop();
        if !earlier.is_empty() {
            field(&mut start, ",\n\"earlier\":", earlier);
        }
        start.extend(b",\n\"frames\":[");
        file.write(&start)?;
        Ok(Self { file, header, names, detail, sums: Sums::default(), last_line_bytes: 0, spare_lines: Arc::default() })
    }
}

impl<'a> Sink<'a> for ReportSink {
    type Part = (Vec<u8>, Counts);

    fn worker(&self) -> Worker<'a, Self::Part> {
        let mut writer =
            EntryWriter::new(self.header.size, self.names, self.detail, self.header.engine.display.clone());
        let spare_lines = self.spare_lines.clone();
        let mut last_length = 0;
        Box::new(move |frame| {
            let mut line = lock(&spare_lines).pop().unwrap_or_default();
            line.clear();
            memory::make_room(&mut line, last_length + last_length / 8);
            writer.write(frame, &mut line);
            last_length = line.len();
            Ok((line, frame.update.counts))
        })
    }

    fn receive(&mut self, frame: u32, (line, totals): Self::Part) -> Result<()> {
        self.file.write(if self.sums.frames == 0 { b"\n" } else { b",\n" })?;
        self.sums.add(frame == 0, totals);
        self.last_line_bytes = line.len() as u64;
        self.file.write(&line)?;
        lock(&self.spare_lines).push(line);
        Ok(())
    }

    fn part_bytes(&self, _view: Size) -> u64 {
        self.last_line_bytes
    }

    fn finish(&mut self) -> Result<()> {
        let mut end = Vec::new();
        let display = &self.header.engine.display;
        field(&mut end, "\n],\n\"totals\":", self.sums.totals.on(display));
        field(&mut end, ",\n\"updates\":", self.sums.updates.on(display));
        end.extend(b"}\n");
        self.file.write(&end)?;
        self.file.commit()
    }
}
