//! Other people's images and atlases, from the folder that `RONIN_CORPUS` names.

use crate::support::{Project, record};
use image::{Rgba, RgbaImage};
use ronin_render::scene::Scene;
use serde_json::{Value, json};
use std::{
    fs,
    path::{Path, PathBuf},
};

fn corpus() -> PathBuf {
    std::env::var_os("RONIN_CORPUS").expect("RONIN_CORPUS names the corpus").into()
}

fn one_cell(sheet: Value, cell: Value, (width, height): (u32, u32)) -> Project {
    let sprites = json!([{"sheet": "art", "cell": cell}]);
    Project::with_scene(
        &json!({"size": [width, height], "frames": 1, "background": "#fff", "sheets": {"art": sheet}, "sprites": sprites}),
    )
}

#[track_caller]
fn assert_shows(project: &Project, expected: &RgbaImage, label: &str) {
    let over_white = |&Rgba([r, g, b, a]): &Rgba<u8>| {
        [r, g, b].map(|c| ((u32::from(c) * u32::from(a) + 255 * u32::from(!a) + 127) / 255) as u8)
    };
    assert!(
        record(&project.scene())[0].picture.pixels().map(|pixel| pixel.0).eq(expected.pixels().map(over_white)),
        "{label}"
    );
}

/// Straight from the `png` crate's samples, without the conversions that the product relies on.
fn samples(path: &Path) -> RgbaImage {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(fs::read(path).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    if info.bit_depth == png::BitDepth::Sixteen {
        bytes =
            bytes.as_chunks().0.iter().map(|&pair| ((u32::from(u16::from_be_bytes(pair)) + 128) / 257) as u8).collect();
    }
    let rgba = |pixel: &[u8]| {
        if let &[grey, alpha] = pixel { vec![grey, grey, grey, alpha] } else { pixel.to_vec() }
    };
    RgbaImage::from_raw(info.width, info.height, bytes.chunks(info.color_type.samples()).flat_map(rgba).collect())
        .unwrap()
}

#[test]
#[ignore = "needs RONIN_CORPUS"]
fn pngsuite_is_drawn_and_its_broken_files_are_refused() {
    let mut paths: Vec<_> =
        fs::read_dir(corpus().join("pngsuite")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "png"));
    assert!(paths.len() > 150);
    for path in paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.starts_with('x') {
            let refusal = Scene::load(one_cell(json!({"image": path}), json!(0), (1, 1)).path("scene.json")).err();
            assert!(refusal.is_some_and(|error| error.to_string().contains(name)), "{name}");
        } else {
            let expected = samples(&path);
            assert_shows(&one_cell(json!({"image": path}), json!(0), expected.dimensions()), &expected, name);
        }
    }
}

#[test]
#[ignore = "needs RONIN_CORPUS"]
fn packed_frames_equal_the_pictures_that_went_in() {
    for name in ["phaser3", "array-0", "array-1", "array-2"] {
        let path = corpus().join(format!("atlas/texturepacker/generated/{name}.json"));
        let atlas: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let frames = atlas.get("frames").unwrap_or(&atlas["textures"][0]["frames"]).as_array().unwrap();
        assert!(!frames.is_empty());
        for cell in frames.iter().map(|frame| frame["filename"].as_str().unwrap()) {
            let expected = samples(&corpus().join("tiled/sticker-knight/map").join(cell));
            assert_shows(&one_cell(json!({"atlas": path}), json!(cell), expected.dimensions()), &expected, cell);
        }
    }
}

#[test]
#[ignore = "needs RONIN_CORPUS"]
fn every_atlas_loads() {
    let files = walkdir::WalkDir::new(corpus().join("atlas")).into_iter().map(|entry| entry.unwrap().into_path());
    let atlases: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
    assert!(atlases.len() >= 13);
    for path in atlases {
        assert_eq!(record(&one_cell(json!({"atlas": path}), json!(0), (8, 8)).scene())[0].draw.len(), 1);
    }
}

#[test]
#[ignore = "needs RONIN_CORPUS"]
fn aseprite_files_equal_their_exports() {
    let mut compared = 0;
    for name in ["grayscale", "indexed", "linked_cels", "tilemap", "transparency"] {
        let path = |end: &str| corpus().join(format!("atlas/native/asefile/{name}{end}"));
        let exports = [(0, path(".png")), (0, path("_01.png")), (1, path("_02.png")), (2, path("_03.png"))];
        for (cell, export) in exports.into_iter().filter(|(_, export)| export.exists()) {
            let expected = samples(&export);
            let project = one_cell(json!({"atlas": path(".aseprite")}), json!(cell), expected.dimensions());
            assert_shows(&project, &expected, name);
            compared += 1;
        }
    }
    assert_eq!(compared, 8);
}

#[test]
#[ignore = "needs RONIN_CORPUS"]
fn tags_play_alike_from_an_aseprite_file_and_from_its_sheet() {
    for name in ["beetle/beetle", "peachy/countAndColours", "peachy/sound", "peachy/spinner"] {
        let path = |extension| corpus().join(format!("atlas/aseprite-json/{name}.{extension}"));
        let sheet: Value = serde_json::from_slice(&fs::read(path("json")).unwrap()).unwrap();
        let tags = sheet["meta"]["frameTags"].as_array().unwrap();
        assert!(!tags.is_empty());
        for tag in tags {
            let [native, exported] = ["aseprite", "json"].map(|extension| {
                let project = Project::with_scene(&json!({
                    "size": [64, 64], "frames": 30, "fps": 10, "background": "#369",
                    "sheets": {"art": {"atlas": path(extension)}}, "sprites": [{"sheet": "art", "animation": tag["name"]}],
                }));
                record(&project.scene()).into_iter().map(|shot| shot.picture).collect::<Vec<_>>()
            });
            assert!(native == exported, "{name}: {tag}");
        }
    }
}

#[test]
#[ignore = "needs RONIN_CORPUS"]
fn an_ldtk_level_equals_its_export_and_every_sample_level_loads() {
    let folder = corpus().join("ldtk/keep-your-sheep");
    let shown = record(&Scene::load(folder.join("sheep.ldtk")).unwrap()).remove(0).picture;
    assert!(shown == image::open(folder.join("Level_0.png")).unwrap().into_rgb8());

    for name in ["AutoLayers_5_Advanced", "SeparateLevelFiles", "Test_file_for_API_showing_all_features"] {
        let path = corpus().join(format!("ldtk/samples/{name}.ldtk"));
        let project: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        for level in project["levels"].as_array().unwrap() {
            let scene = Scene::load_level(&path, level["identifier"].as_str().unwrap()).unwrap();
            assert_eq!(json!([scene.size().width, scene.size().height]), json!([level["pxWid"], level["pxHei"]]));
        }
    }
}
