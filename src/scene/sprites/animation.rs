/// What an animation's durations are counted in.
#[derive(Clone, Copy)]
pub(crate) enum Clock {
    Frames,
    Milliseconds { fps: f64 },
}

/// Cells shown in turn.
pub(crate) struct Animation {
    /// Each cell, and when it ends.
    steps: Vec<(u32, u64)>,
    clock: Clock,
    /// When it comes to rest on the cell that it shows, if it ever does.
    stop: Option<u64>,
}

impl Animation {
    /// Plays `steps`, each a cell and a duration, for ever. There is at least one.
    pub fn looping(steps: impl IntoIterator<Item = (u32, u64)>, clock: Clock) -> Self {
        let mut end = 0;
        let step = |(cell, duration)| {
            end += duration;
            (cell, end)
        };
        Self { steps: steps.into_iter().map(step).collect(), clock, stop: None }
    }

    /// The same, coming to rest on the cell that it shows just before `time`.
    pub fn stopping_at(self, time: u64) -> Self {
        Self { stop: Some(time.saturating_sub(1)), ..self }
    }

    /// The length of one round.
    pub fn period(&self) -> u64 {
        self.steps[self.steps.len() - 1].1
    }

    /// The cell that it shows `age` frames after its start.
    pub fn cell(&self, age: u32) -> u32 {
        let time = match self.clock {
            Clock::Frames => u64::from(age),
            Clock::Milliseconds { fps } => (f64::from(age) * 1000.0 / fps) as u64,
        };
        let Some(time) = time.min(self.stop.unwrap_or(time)).checked_rem(self.period()) else {
            return self.steps[0].0;
        };
        self.steps[self.steps.partition_point(|&(_, end)| end <= time)].0
    }

    /// The same timing, with other numbers for its cells.
    pub fn renumbered(&self, mut number: impl FnMut(u32) -> u32) -> Self {
        Self { steps: self.steps.iter().map(|&(cell, end)| (number(cell), end)).collect(), ..*self }
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    pub fn loops(&self) -> bool {
        self.stop.is_none()
    }

    /// How long each step of a round lasts.
    pub fn holds(&self) -> impl Iterator<Item = u64> {
        self.steps.iter().scan(0, |start, &(_, end)| Some(end - std::mem::replace(start, end)))
    }

    pub fn cells(&self) -> impl Iterator<Item = u32> {
        self.steps.iter().map(|&(cell, _)| cell)
    }
}

/// Adds the way back to `steps`, without repeating either end.
pub(crate) fn there_and_back<T: Copy>(steps: &mut Vec<T>) {
    let back: Vec<T> = steps.iter().skip(1).rev().skip(1).copied().collect();
    steps.extend(back);
}
