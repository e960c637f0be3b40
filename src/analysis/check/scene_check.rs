//! Checks or updates one folder of goldens.

use super::{
    Check, Finding, SceneResult,
    cases::{Case, slashed},
    index::{self, Index, IndexText},
    inspector::{Brief, Inspector},
};
use crate::{
    Error, Result,
    output::{self, Claims, OutputFile, resolved},
    render::{Render, RunOptions},
    report::{EngineRecord, FrameNames},
    scene::Scene,
};
use std::fs;

/// The frames to compare with pictures, rising.
pub(super) fn kept_frames(
    check: &Check,
    case: &Case,
    scene: &Scene,
    index: &Result<Index, Finding>,
) -> Result<Vec<u32>> {
    let all = 0..scene.frames();
    let mut kept: Vec<u32> = match (&check.keep, chosen_frames(case, index)) {
        (Some(ranges), _) if check.update => {
            all.filter(|frame| ranges.iter().any(|range| range.contains(frame))).collect()
        }
        (_, Some(chosen)) => chosen.into_iter().filter(|frame| all.contains(frame)).collect(),
        (_, None) => all.collect(),
    };
    kept.sort_unstable();
    kept.dedup();
    if kept.is_empty() && check.update {
        let (path, frames) = (case.scene.display(), scene.frames());
        return Err(Error::Usage(format!(
            "{path}: none of the frames to keep is among its {frames}; choose others with --keep"
        )));
    }
    Ok(kept)
}

/// The frames that have pictures, unless all do.
fn chosen_frames(case: &Case, index: &Result<Index, Finding>) -> Option<Vec<u32>> {
    match index {
        Ok(index) => index.chosen_frames(),
        Err(Finding::Missing { .. }) => None,
        // After a merge conflict, say, the pictures still show the choice: all of them leave no gap.
        Err(_) => {
            let present: Vec<u32> =
                FrameNames::present_in(&case.golden).filter_map(|name| FrameNames::number_in(&name)).collect();
            present.iter().any(|&frame| frame as usize >= present.len()).then_some(present)
        }
    }
}

pub(super) fn run(check: &Check, case: &Case, scene: &Scene) -> Result<SceneResult> {
    let (index, engine) = (index::read(&case.golden)?, EngineRecord::from(scene));
    let kept = kept_frames(check, case, scene, &index)?;
    let way_to_scene = pathdiff::diff_paths(resolved(&case.scene), resolved(&case.golden)).unwrap_or_default();

    let brief = Brief { check, scene, folder: &case.golden, kept: &kept, pictured: 0.into() };
    let mut inspector = Inspector {
        brief: &brief,
        accepted: index.as_ref().ok().filter(|index| index.engine == engine && !check.update),
        new_index: check.update.then(|| IndexText::new(&slashed(&way_to_scene), &kept, &engine)),
        failures: Vec::new(),
        cheaper: 0,
    };
    let mut render = Render::new(scene, &RunOptions { frames: None, ..check.run.clone() })?;
    render.add_sink(&mut inspector);
    let overruns = render.run()?.overruns;
    let Inspector { new_index, failures, cheaper, .. } = inspector;

    let names = FrameNames::new(scene.frames());
    let is_stale = |name: &String| names.frame_called(name).is_none_or(|frame| kept.binary_search(&frame).is_err());
    let mut stale: Vec<_> =
        FrameNames::present_in(&case.golden).filter(is_stale).map(|name| case.golden.join(name)).collect();
    stale.sort();

    let mut result = SceneResult { frames: kept.len() as u32, ..blank_result(case) };
    if let Some(text) = new_index.map(IndexText::finish) {
        let path = case.golden.join(index::FILE_NAME);
        // A checkout may have given it other line endings.
        let is_new = !fs::read_to_string(&path).is_ok_and(|old| old.lines().eq(text.lines()));
        if is_new {
            OutputFile::replacing(&path)?.finish_with(text.as_bytes())?;
        }
        stale.iter().try_for_each(|file| output::remove(file))?;
        (result.written, result.removed) = (failures.len() as u32 + u32::from(is_new), stale.len() as u32);
    } else {
        result.notices = notices(&failures, cheaper);
        result.failures = index_failures(&index, engine, scene);
        result.failures.extend(failures.into_iter().chain(stale.into_iter().map(|file| Finding::Stale { file })));
    }
    result.failures.extend(overruns.into_iter().map(Finding::OverBudget));
    Ok(result)
}

/// Fails a folder whose scene is gone, or with an update deletes the files that its index lists.
pub(super) fn retire(check: &Check, orphan: &Case, claims: &Claims) -> Result<SceneResult> {
    let mut listed = Vec::new();
    if let Ok(index) = index::read(&orphan.golden)? {
        listed.extend(index.kept_frames().map(|frame| FrameNames::new(index.length()).of(frame)));
        listed.push(index::FILE_NAME.to_owned());
    }
    let unused = listed.iter().filter(|name| !claims.holds(&orphan.golden, name));
    let files: Vec<_> = unused.map(|name| orphan.golden.join(name)).filter(|file| file.exists()).collect();
    let mut result = blank_result(orphan);
    if check.update {
        files.iter().try_for_each(|file| output::remove(file))?;
        result.removed = files.len() as u32;
        // This fails, as it should, if anything else is in there.
        _ = fs::remove_dir(&orphan.golden);
    } else {
        result.failures = files.into_iter().map(|file| Finding::Stale { file }).collect();
        result.notices.push("no scene keeps its goldens here any more".into());
    }
    Ok(result)
}

fn blank_result(case: &Case) -> SceneResult {
    SceneResult { name: case.name.clone(), scene: case.scene.clone(), ..SceneResult::default() }
}

fn index_failures(index: &Result<Index, Finding>, engine: EngineRecord, scene: &Scene) -> Vec<Finding> {
    let index = match index {
        Ok(index) => index,
        Err(failure) => return vec![failure.clone()],
    };
    let length = (index.length() != scene.frames())
        .then(|| Finding::Length { expected: index.length(), actual: scene.frames() });
    let settings = (index.engine != engine)
        .then(|| Finding::Settings { expected: index.engine.clone().into(), actual: engine.into() });
    length.into_iter().chain(settings).collect()
}

fn notices(failures: &[Finding], cheaper: u32) -> Vec<String> {
    let differences = failures.iter().filter_map(|failure| match failure {
        Finding::Pixels { difference, .. } => Some((difference.pixels, difference.max_channel_difference)),
        _ => None,
    });
    let worst = differences.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)));
    let tolerance = worst.map(|(pixels, levels)| {
        format!("the pictures would pass with --tolerate-pixels {pixels} or with --tolerate-levels {levels}")
    });
    let lower = (cheaper > 0)
        .then(|| format!("counts are lower on {cheaper} of the frames; update the goldens to hold on to the gain"));
    tolerance.into_iter().chain(lower).collect()
}
