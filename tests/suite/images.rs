//! The picture formats that sheets may have.

use crate::support::{Project, drawing, record};
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb};
use serde_json::json;

fn project(size: [u32; 2]) -> Project {
    Project::with_scene(
        &json!({"size": size, "frames": 1, "sheets": {"a": {"image": "art"}}, "sprites": [{"sheet": "a"}]}),
    )
}

#[test]
fn formats_are_told_by_content() {
    for format in [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::WebP] {
        let project = project([2, 2]);
        drawing("RG/ B").save_with_format(project.path("art"), format).unwrap();
        assert_eq!(project.frames(), ["RG/.B"], "{format:?}");
    }
    let project = project([1, 1]);
    ImageBuffer::from_pixel(8, 8, Rgb([90u8; 3])).save_with_format(project.path("art"), ImageFormat::Jpeg).unwrap();
    assert!(record(&project.scene())[0].picture.iter().all(|channel| channel.abs_diff(90) <= 1));
}

#[test]
fn every_sixteen_bit_value_rounds_to_the_nearest_byte() {
    let grey = DynamicImage::from(ImageBuffer::from_fn(256, 256, |x, y| Luma([(y * 256 + x) as u16])));
    for image in [grey.to_rgb16().into(), grey.to_rgba16().into(), grey.to_luma_alpha16().into(), grey] {
        let project = project([256, 256]);
        DynamicImage::save_with_format(&image, project.path("art"), ImageFormat::Png).unwrap();
        let shown = record(&project.scene()).remove(0).picture;
        assert!(
            shown.pixels().zip(0u32..).all(|(pixel, value)| pixel.0 == [((value + 128) / 257) as u8; 3]),
            "{:?}",
            image.color()
        );
    }
}

#[test]
fn a_huge_image_is_refused_from_its_header() {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 30_000, 30_000).write_header().unwrap().write_chunk(png::chunk::IDAT, &[0]).unwrap();
    project([1, 1]).write("art", file).run("scene.json --out out").exits(2).says("30000x30000 is over the limit");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let noise = ImageBuffer::from_fn(64, 64, |x, y| Rgb([(x * y * 37) as u8, (x * 91 + y * y) as u8, 0]));
    for format in [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::WebP] {
        let project = project([1, 1]);
        noise.save_with_format(project.path("art"), format).unwrap();
        let mut bytes = std::fs::read(project.path("art")).unwrap();
        if format == ImageFormat::Jpeg {
            // A comment that holds the marker for an image's end, as a thumbnail does.
            bytes.splice(2..2, [0xff, 0xfe, 0, 4, 0xff, 0xd9]);
        }
        project.write("art", [&bytes[..], b"trailing bytes"].concat()).run("scene.json --raw").exits(0);
        project.write("art", &bytes[..bytes.len() * 3 / 4]).run("scene.json --raw").exits(2).says("is a broken image");
    }
}
