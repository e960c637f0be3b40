//! Each format of font, against pictures worked out by hand.

mod true_type;

use crate::support::{Project, record};
use ronin_render::scene::Scene;
use serde_json::{Value, json};

fn project(font: impl AsRef<[u8]>, mut sheet: Value, size: [u32; 2], text: &str) -> Project {
    sheet["font"] = json!("art/font");
    let scene = json!({"size": size, "frames": 1, "sheets": {"f": sheet}, "sprites": [{"sheet": "f", "text": text}]});
    let project = Project::with_scene(&scene);
    project.write("art/font", font).draw("art/a & b.png", "RRG/R G").draw("art/more.png", " B");
    project
}

const BMFONT_TEXT: &str = r#"info face="A = B" size=-2 padding=0,0,0,0
common lineHeight=3 base=2 scaleW=3 scaleH=2 pages=2 packed=0
page id=0 file="a & b.png"
page id=1 file="more.png"
chars count=99
char id=-1 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1 page=0 chnl=15
char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=1 page=0 chnl=15 letter="space"
char id=65   x=0 y=0 width=2 height=2 xoffset=0 yoffset=0 xadvance=3 page=0 chnl=15 letter="""
char id=86   x=2 y=0 width=1 height=2 xoffset=1 yoffset=1 xadvance=2 page=0 chnl=15
char id=28010 x=1 y=0 width=1 height=1 xoffset=-1 yoffset=0 xadvance=1.2 page=1 chnl=15
kernings count=1
kerning first=65 second=86 amount=-2
"#;

const BMFONT_XML: &str = r#"<?xml version="1.0"?>
<font><info face="A > B"/><common lineHeight="3" base="2"/>
  <pages><page id="0" file="a &amp; b.png" /><page id='1' file='more.png'></page></pages>
  <!-- <char id="65"/> -->
  <chars>
    <char id="32" x="0" y="0" width="0" height="0" xadvance="1"/>
    <char id="65" x="0" y="0" width="2" height="2" xoffset="0" yoffset="0" xadvance="3" page="0"/>
    <char id="86" x="2" y="0" width="1" height="2"
          xoffset="1" yoffset="1" xadvance="2" page="0"/>
    <char id="28010" x="1" y="0" width="1" height="1" xoffset="-1" yoffset="0" xadvance="1" page="1"/>
  </chars>
  <kernings><kerning first="65" second="86" amount="-2"/></kernings>
</font>"#;

fn bmfont_binary() -> Vec<u8> {
    let words = |values: &[i16]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let characters = [
        [32, 0, 0, 0, 0, 0, 0, 0, 1, 0x0f00],
        [65, 0, 0, 0, 2, 2, 0, 0, 3, 0x0f00],
        [86, 0, 2, 0, 1, 2, 1, 1, 2, 0x0f00],
        [28010, 0, 1, 0, 1, 1, -1, 0, 1, 0x0f01],
    ];
    let blocks = [
        vec![0; 15],
        [words(&[3, 2, 3, 2, 2]), vec![0; 5]].concat(),
        b"a & b.png\0more.png\0".to_vec(),
        words(characters.as_flattened()),
        words(&[65, 0, 86, 0, -2]),
    ];
    let block = |(kind, block): (u8, Vec<u8>)| [&[kind][..], &(block.len() as u32).to_le_bytes(), &block].concat();
    b"BMF\x03".iter().copied().chain((1..).zip(blocks).flat_map(block)).collect()
}

#[test]
fn the_three_forms_of_bmfont_give_the_same_kerned_picture() {
    let as_saved = format!("\u{feff}{}", BMFONT_TEXT.replace('\n', "\r\n"));
    let latin_1 = [b"info face=\"caf\xe9\"\n", BMFONT_TEXT.as_bytes()].concat();
    for font in [BMFONT_TEXT.into(), as_saved.into(), latin_1, BMFONT_XML.into(), bmfont_binary()] {
        let frames = project(font, json!({}), [7, 6], "AV 浪\nVA").frames();
        assert_eq!(frames, ["RR.B.../R.G..../..G..../..RR.../.GR..../.G....."]);
    }
}

#[test]
fn a_page_of_another_size_than_the_font_says_gets_a_note() {
    let notes = |height: u32| {
        let font = format!("common lineHeight=1 scaleW=2 scaleH={height}\npage id=0 file=more.png");
        project(font, json!({}), [1, 1], "").scene().notes().concat()
    };
    assert_eq!(notes(1), "");
    assert!(notes(4).ends_with("font: a page is 2x1, not 2x4 as it says, so glyphs may be cut wrongly"));
}

#[test]
fn glyphs_in_one_channel_or_on_black_are_white() {
    let font = |packed: u8, channel: u8| {
        format!(
            "common lineHeight=1 packed={packed}\npage id=0 file=mask.png\n\
             char id=65 x=0 y=0 width=3 height=1 xadvance=3 chnl={channel}"
        )
    };
    for (packed, channel, page, expected) in [(1, 4, "RGB", "WBB"), (1, 2, "RGB", "BWB"), (0, 15, "W.W", "WBW")] {
        let project = project(font(packed, channel), json!({}), [3, 1], "A");
        let mut scene = project.json("scene.json");
        scene["background"] = json!("#00f");
        assert_eq!(project.draw("art/mask.png", page).write("scene.json", scene.to_string()).frames(), [expected]);
    }
}

const BDF: &str = "STARTFONT 2.1
COMMENT ENCODING 66
FONTBOUNDINGBOX 9 3 0 -1
STARTPROPERTIES 4
FONT_ASCENT 2
FONT_DESCENT 1
CHARSET_REGISTRY \"KOI8\"
CHARSET_ENCODING \"R\"
ENDPROPERTIES
CHARS 3
STARTCHAR A
ENCODING 65
DWIDTH 3 0
BBX 2 2 0 0
BITMAP
C0
40
ENDCHAR
STARTCHAR de
ENCODING 196
DWIDTH 10 0
BBX 9 2 1 -1
BITMAP
ff80
8080
ENDCHAR
STARTCHAR unencoded
ENCODING -1 65
BBX 1 1 0 0
BITMAP
80
ENDCHAR
ENDFONT
";

#[test]
fn bdf_glyphs_hang_from_the_baseline() {
    for font in [BDF.to_owned(), BDF.replace('\n', " \r\n")] {
        let frames = project(font, json!({}), [13, 5], "Aд\nA").frames();
        assert_eq!(frames, ["WW.........../.W..WWWWWWWWW/....W.......W/WW.........../.W..........."]);
    }
}

#[test]
fn outlines_are_drawn_at_their_size_with_smooth_or_hard_edges() {
    let drawn = |sheet| record(&project(true_type::font(), sheet, [6, 5], "AB\nA").scene()).remove(0).picture;
    let rows = |picture: image::RgbImage| picture.pixels().map(|pixel| pixel[0]).collect::<Vec<u8>>();
    let expected = |half: u8| {
        [
            [255, 255, 0, 0, 0, 0],
            [255, 255, 0, 0, 0, 0],
            [255, 255, 0, 255, half, 0],
            [0, 0, 0, 255, half, 0],
            [255, 255, 0, 0, 0, 0],
        ]
        .concat()
    };
    assert_eq!(rows(drawn(json!({"size": 4}))), expected(128));
    assert_eq!(rows(drawn(json!({"size": 4, "antialias": false}))), expected(255));
}

#[test]
fn faults_name_the_font_and_the_cause() {
    let cases: [(Vec<u8>, Value, &str); 9] = [
        (true_type::font(), json!({}), "needs a \"size\""),
        (true_type::font(), json!({"size": 9}), "sprites[0].text: the font has no 'V' (U+0056)"),
        (BDF.into(), json!({"size": 9}), "is a bitmap font"),
        (BDF.replace("40\n", "4G\n").into(), json!({}), "font:17:1: expected a row of a 2x2 glyph"),
        (BMFONT_TEXT.replace("x=2 ", "x=two ").into(), json!({}), "font:9:1: char: x: \"two\" is not a number"),
        (BMFONT_TEXT.replace("x=2 ", "x=3 ").into(), json!({}), "the font's 'V': it lies outside its page"),
        (BMFONT_TEXT.replace("more", "gone").into(), json!({}), "gone.png: cannot be read"),
        (b"BMF\x02".into(), json!({}), "only version 3"),
        (b"wOF2".into(), json!({}), "is a WOFF font"),
    ];
    for (font, sheet, complaint) in cases {
        project(font, sheet, [4, 4], "AV").run("scene.json --out out").exits(2).says(complaint);
    }
}

#[test]
fn a_font_cut_off_anywhere_loads_or_is_refused_without_a_panic() {
    let fonts = [BMFONT_TEXT.into(), BMFONT_XML.into(), bmfont_binary(), BDF.into(), true_type::font()];
    for (font, sheet) in fonts.into_iter().zip([json!({}), json!({}), json!({}), json!({}), json!({"size": 9})]) {
        let project = project(&font, sheet, [4, 4], "A");
        let load = |end: usize| Scene::load(project.write("art/font", &font[..end]).path("scene.json"));
        let refused = (0..font.len()).filter(|&end| load(end).is_err()).count();
        assert!(refused > font.len() / 4 && load(font.len()).is_ok());
    }
}
