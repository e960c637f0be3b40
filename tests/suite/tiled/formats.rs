//! The ways in which the same map can be written.

use super::fixture::*;
use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{
    Compression,
    read::{GzEncoder, ZlibEncoder},
};
use ronin_render::image::{Rgba, RgbaImage};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use std::{fs, io::Read};

const PICTURE: &str = "..fe ..hg";
const GIDS: [u32; 2] = [0, 2 | FLIP_X];
const JSON_QUADS: &str = r#""tilewidth": 2, "tileheight": 2, "image": "quads.png""#;

fn json_map(tileset: &str, layer: &str) -> String {
    format!(
        r#"{{"width": 2, "height": 1, "tilewidth": 2, "tileheight": 2, "tilesets": [{{"firstgid": 1, {tileset}}}],
            "layers": [{{"type": "tilelayer", "width": 2, "height": 1, {layer}}}]}}"#
    )
}

fn with_data(data: &str) -> String {
    map([2, 1], [2, 2], "", &[QUADS, &format!(r#"<layer width="2" height="1">{data}</layer>"#)])
}

pub fn packed(mut bytes: impl Read) -> String {
    let mut all = Vec::new();
    bytes.read_to_end(&mut all).unwrap();
    STANDARD.encode(all)
}

#[test]
fn every_compression_reads_alike_in_xml_and_json() {
    let (folder, bytes) = (Folder::new(), GIDS.map(u32::to_le_bytes).concat());
    for (compression, text) in [
        ("", packed(&*bytes)),
        ("zlib", packed(ZlibEncoder::new(&*bytes, Compression::fast()))),
        ("gzip", packed(GzEncoder::new(&*bytes, Compression::fast()))),
        ("zstd", packed(&*compress_to_vec(&*bytes, CompressionLevel::Fastest))),
    ] {
        let xml = format!("<data encoding='base64' compression='{compression}'>\n  {text}\n</data>");
        assert_eq!(folder.picture(with_data(&xml)), PICTURE);
        let text = text.replace('/', r"\/");
        let json = format!(r#""encoding": "base64", "compression": "{compression}", "data": "{text}""#);
        assert_eq!(folder.picture(json_map(JSON_QUADS, &json)), PICTURE);
    }
}

#[test]
fn plain_tiles_read_as_elements_csv_or_a_list() {
    let (folder, gid) = (Folder::new(), GIDS[1]);
    for content in [
        with_data(&format!(r#"<data><tile/><tile gid="{gid}"></tile></data>"#)),
        with_data(&format!("<data encoding='csv'>\r\n0, <!-- a gap -->&#10;<![CDATA[{gid}]]>,\r\n</data>")),
        json_map(JSON_QUADS, &format!(r#""data": [0.0, /* flipped */ {gid},],"#)),
        json_map(JSON_QUADS, &format!(r#""data": [0, {}]"#, gid as i32)),
    ] {
        assert_eq!(folder.picture(&content), PICTURE, "{content}");
    }
}

#[test]
fn a_map_of_either_kind_names_a_tileset_of_the_other() {
    let folder = Folder::new();
    folder.write("sets/quads.tsx", QUADS.replace("quads.png", r"..\quads.png"));
    folder.write("quads.tsj", format!("{{{JSON_QUADS}}}"));
    let xml = map([2, 1], [2, 2], "", &[r#"<tileset firstgid="1" source="quads.tsj"/>"#, &layer("", &[GIDS])]);
    assert_eq!(folder.picture(&xml), PICTURE);
    let json = json_map(r#""source": "sets\\quads.tsx""#, &format!(r#""data": {GIDS:?}"#));
    assert_eq!(folder.picture(&json), PICTURE);
    assert_eq!(folder.load(json).inputs.len(), 3);
}

#[test]
fn a_doctype_and_any_unicode_encoding_change_nothing() {
    let prologue = "\u{feff}<?xml version='1.0'?>\r\n<!DOCTYPE map SYSTEM 'map.dtd'>\r\n";
    let text = prologue.to_owned() + &map([2, 1], [2, 2], "", &[QUADS, &layer("name='é&amp;'", &[GIDS])]);
    let folder = Folder::new();
    assert_eq!(folder.picture(&text), PICTURE);
    assert_eq!(folder.picture(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), PICTURE);
}

#[test]
fn old_json_lists_a_collection_by_id() {
    let tileset = r#""tiles": {"7": {"image": "tall.png"}}"#;
    assert_eq!(Folder::new().picture(json_map(tileset, r#""data": [0, 8]"#)), "..wx ..yz");
}

#[test]
fn margin_spacing_and_color_key_cut_the_image() {
    let folder = Folder::new();
    folder.image("quads.png", "###### #ab#e- #cd#gh");
    let tileset = extended(QUADS, "margin='1' spacing='1'", "").replace("/>", " trans='2d0000'/>");
    assert_eq!(folder.picture(map([2, 1], [2, 2], "", &[&tileset, &layer("", &[[2, 1]])])), "e.ab ghcd");
}

#[test]
fn a_tile_of_a_collection_may_be_part_of_its_image() {
    let tileset = collection("<tile id='0' x='1' y='2' width='2' height='1'><image source='quads.png'/></tile>");
    assert_eq!(Folder::new().picture(map([1, 1], [2, 2], "", &[&tileset, &layer("", &[[1]])])), ".. jm");
}

#[test]
fn ids_run_on_through_the_tilesets() {
    let (dots, marks) =
        (DOTS.replace("\"1\" name", "\"10\" name"), "<tileset firstgid='5' source=':/automap-tiles.tsx'/>");
    assert_eq!(
        Folder::new().picture(map(
            [2, 1],
            [2, 2],
            "",
            &[QUADS, marks, &dots, &layer("", &[[4, 11]]), &layer("", &[[8, 5]])]
        )),
        "mn.. opB."
    );
}

#[test]
fn a_color_key_spares_translucent_pixels() {
    let folder = Folder::new();
    let keyed = RgbaImage::from_fn(2, 1, |x, _| Rgba([200, 0, 0, [255, 51][x as usize]]));
    keyed.save(folder.path("dots.png")).unwrap();
    let content = map([2, 1], [1, 1], "", &[&DOTS.replace("/>", " trans='c80000'/>"), &layer("", &[[1, 2]])]);
    assert_eq!(pixels(&folder.load(content)), [0, 0, 0, 40, 0, 0]);
}

#[test]
fn an_image_may_be_embedded() {
    let folder = Folder::new();
    let digits = STANDARD.encode(fs::read(folder.path("quads.png")).unwrap());
    let (start, end) = digits.split_at(10);
    for image in [
        format!("<image format='png'><data encoding='base64'>\n{start}\n{end}\n</data></image>"),
        format!("<image source='data:image/png;base64,{digits}'/>"),
    ] {
        let tileset = QUADS.replace(r#"<image source="quads.png"/>"#, &image);
        assert_eq!(folder.picture(map([2, 1], [2, 2], "", &[&tileset, &layer("", &[GIDS])])), PICTURE);
    }
}

#[test]
fn what_is_never_shown_need_not_be_there() {
    let folder = Folder::new();
    folder.write("broken.png", "not a picture");
    let things =
        collection("<tile id='0'><image source='tall.png'/></tile><tile id='1'><image source='lost.png'/></tile>");
    let unused = [
        "<tileset firstgid='10' source='lost.tsx'/>",
        "<tileset firstgid='20' tilewidth='1' tileheight='1'><image source='broken.png'/></tileset>",
        &layer("visible='0'", &[[2, 10, 20]]),
        &layer("opacity='0'", &[[2, 10, 20]]),
        "<objectgroup><object gid='10' visible='0'/><object template='lost.tx' visible='0'/></objectgroup>",
        "<imagelayer visible='0'><image source='lost.png'/></imagelayer>",
    ];
    let content = map([1, 1], [2, 3], "", &[&things, &unused.concat(), &layer("", &[[1]])]);
    assert_eq!(folder.picture(content), "uv wx yz");
}
