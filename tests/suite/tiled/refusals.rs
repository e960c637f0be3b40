//! Maps that are broken, past a limit, or ask for what cannot be drawn.

use super::{fixture::*, formats::packed};
use flate2::{Compression, read::ZlibEncoder};
use std::io::{self, Read};

fn holding(parts: &[&str]) -> String {
    map([2, 1], [1, 1], "", parts)
}

fn with_data(size: &str, data: &str) -> String {
    holding(&[DOTS, &format!("<layer {size}><data {data}</data></layer>")])
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let folder = Folder::new();
    folder.assert_refuses(map([1, 1], [1, 1], "orientation='round'", &[]), &["input:1:", r#"orientation "round""#]);
    folder.assert_refuses(map([1, 1], [2, 2], "orientation='oblique' skewx='1' skewy='4'", &[]), &["on one line"]);
    folder.assert_refuses(holding(&["<imagelayer mode='hue'/>"]), &["input:2:19", r#"unknown mode "hue""#]);
    let embedded = "<imagelayer><image format='png'><data>AA==</data></image></imagelayer>";
    folder.assert_refuses(holding(&[embedded]), &["input:2:", "the embedded image is not a PNG"]);
    assert_eq!(folder.picture(holding(&["<imagelayer mode='hue' visible='0'/><group mode='hue'/>"])), "..");
}

#[test]
fn a_missing_or_broken_file_is_named_with_those_that_led_to_it() {
    let folder = Folder::new();
    let content = holding(&["<tileset firstgid='1' source='set.tsx'/>", &layer("", &[[1, 0]])]);
    folder.assert_refuses(&content, &["input:2:", "set.tsx: cannot be read"]);
    folder.write("set.tsx", DOTS.replace("dots.png", "lost.png"));
    folder.assert_refuses(&content, &["set.tsx:1:", "lost.png: cannot be read", "named by", "input:2:"]);
    folder.write("set.tsx", &content);
    folder.assert_refuses(&content, &["set.tsx:1:1", "a Tiled map, not a tileset"]);
}

#[test]
fn a_missing_file_with_a_look_alike_names_it() {
    let folder = Folder::new();
    let content = holding(&["<tileset firstgid='1' source='Sets/set.tsx'/>", &layer("", &[[1, 0]])]);
    folder.write("Sets/set.tsx", DOTS.replace("dots.png", "C:/art/dots.png"));
    folder.assert_refuses(&content, &["set.tsx:1:", "no such file", "dots.png lies beside"]);
    if !folder.path("sets").exists() {
        let content = content.replace("Sets/set", "sets/SET");
        folder.assert_refuses(content, &["input:2:", "Sets/set.tsx differs only in capitals"]);
    }
}

#[test]
fn files_that_name_themselves_are_refused() {
    let folder = Folder::new();
    let tileset = "<tileset firstgid='1' source='set.tsx'/>";
    folder.write("set.tsx", tileset);
    folder.assert_refuses(holding(&[tileset, &layer("", &[[1, 0]])]), &["set.tsx:1:", "cannot name another"]);
    folder.write("loop.tx", "<template><object template='loop.tx'/></template>");
    let content = holding(&["<objectgroup><object template='loop.tx'/></objectgroup>"]);
    folder.assert_refuses(content, &["loop.tx:1:", "cannot name another"]);
}

#[test]
fn broken_data_is_refused_at_its_line() {
    for (data, expected) in [
        ("encoding='csv'>1,\nx", ["input:4:1", r#"found "x""#]),
        ("encoding='csv'>1", ["input:3:", "calls for 2 tiles, but the data has 1"]),
        ("encoding='csv'>1,7", ["column 1, row 0", r#""dots" has no tile 6"#]),
        ("encoding='base64'>A!", ["input:3:", "base64"]),
        ("encoding='base64'>AAAA", ["input:3:", "3 bytes"]),
        ("encoding='base64' compression='zstd'>AAAA", ["input:3:", "decompressed"]),
        ("encoding='base64' compression='lzma'>AAAA", ["input:3:", r#"unknown compression "lzma""#]),
    ] {
        Folder::new().assert_refuses(with_data("width='2' height='1'", data), &expected);
    }
}

#[test]
fn a_file_that_is_cut_short_says_so() {
    let folder = Folder::new();
    folder.assert_refuses(holding(&[DOTS]).replace("</map>", ""), &["input:3:", "the file ends"]);
    folder.assert_refuses("{\"infinite\": false,\n\"layers\": [", &["input:2:", "the file ends"]);
}

#[test]
fn declared_sizes_and_inflated_data_are_held_to_the_limits() {
    let folder = Folder::new();
    folder.assert_refuses(map([400_000_000; 2], [32_768; 2], "", &[]), &["the whole map cannot be shown"]);
    folder.assert_refuses(with_data("width='60000' height='60000'", ">1"), &["over the limit", "tiles"]);
    let bomb = packed(ZlibEncoder::new(io::BufReader::new(io::repeat(0).take(1 << 22)), Compression::fast()));
    let data = format!("encoding='base64' compression='zlib'>{bomb}");
    folder.assert_refuses(with_data("width='2' height='1'", &data), &["the data has more"]);
}

#[test]
fn nesting_and_entities_cannot_run_away() {
    let (folder, depth) = (Folder::new(), 100_000);
    folder.assert_refuses(holding(&[&"<group>".repeat(depth)]), &["nesting"]);
    let groups = r#"{"type": "group", "layers": ["#.repeat(1000) + &"]}".repeat(1000);
    folder.assert_refuses(format!(r#"{{"tilewidth": 1, "layers": [{groups}]}}"#), &["nesting"]);
    let entities = "<!DOCTYPE map [<!ENTITY a '&b;&b;'><!ENTITY b '&a;&a;'>]>";
    folder.assert_refuses(entities.to_owned() + &holding(&["<group name='&a;'/>"]), &["input:2:", "entity"]);
}

#[test]
fn extreme_numbers_are_refused() {
    for (object, expected) in [("x='1e300'", "object.x"), ("y='NaN'", "object.y"), ("width='1e8'", "scale")] {
        let objects = format!("<objectgroup><object gid='1' {object}/></objectgroup>");
        Folder::new().assert_refuses(holding(&[DOTS, &objects]), &[expected]);
    }
    let heap =
        format!("<objectgroup>{}</objectgroup>", "<object gid='1' y='2000' width='2000' height='2000'/>".repeat(2000));
    Folder::new().assert_refuses(map([2000; 2], [1; 2], "", &[DOTS, &heap]), &["overlap 2000 deep"]);
}
