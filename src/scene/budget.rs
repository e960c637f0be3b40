use super::format::{BudgetSpec, LimitsSpec};

/// Limits by the name of the count, as a report has it.
pub(crate) type Limits = Vec<(&'static str, f64)>;

/// What a scene allows its runs to cost.
#[derive(Default)]
pub(crate) struct Budget {
    /// For each frame but frame 0.
    pub frame: Limits,
    /// Replaces `frame` on refreshes.
    pub refresh: Option<Limits>,
    pub total: Limits,
}

impl Budget {
    pub fn limits_time(&self) -> bool {
        let blocks = [&self.frame, &self.total].into_iter().chain(&self.refresh);
        blocks.flatten().any(|&(name, _)| name == "estimated_ms")
    }
}

impl From<BudgetSpec> for Budget {
    fn from(spec: BudgetSpec) -> Self {
        let [frame, refresh, total] = [spec.frame, spec.refresh, spec.total].map(|spec| spec.map(limits));
        Self { frame: frame.unwrap_or_default(), refresh, total: total.unwrap_or_default() }
    }
}

fn limits(spec: LimitsSpec) -> Limits {
    let named = [
        ("erased", spec.erased),
        ("drawn", spec.drawn),
        ("presented", spec.presented),
        ("blitted", spec.blitted),
        ("screen", spec.screen),
        ("changed", spec.changed),
        ("flicker", spec.flicker),
        ("cost", spec.cost),
        ("rects", spec.rects),
        ("refreshes", spec.refreshes),
        ("dropped", spec.dropped),
        ("bytes", spec.bytes),
    ];
    let counts = named.into_iter().filter_map(|(name, limit)| Some((name, limit?.0 as f64)));
    counts.chain(spec.estimated_ms.map(|limit| ("estimated_ms", limit.0))).collect()
}
