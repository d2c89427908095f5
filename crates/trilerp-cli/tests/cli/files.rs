//! File formats, through warps that keep or plainly move every texel.

use std::io::Write;

use image::{DynamicImage, ImageBuffer, Rgb, RgbImage};

use crate::{Folder, npy};

/// A big-endian NIfTI-1 file of `int16`, with its fields where the standard puts them.
pub fn nifti(dim: &[i16], slope: f32, intercept: f32, voxels: &[i16]) -> Vec<u8> {
    let shorts = |numbers: &[i16]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_be_bytes()));
    let mut file = vec![0; 368];
    for (offset, field) in [
        (0, 348i32.to_be_bytes().to_vec()),
        (40, shorts(&[&[dim.len() as i16], dim].concat())),
        (70, shorts(&[4, 16])),
        (108, [368.0, slope, intercept].map(f32::to_be_bytes).concat()),
        (344, b"n+1\0".to_vec()),
    ] {
        file[offset..][..field.len()].copy_from_slice(&field);
    }
    [file, shorts(voxels)].concat()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn gradient() -> RgbImage {
    RgbImage::from_fn(64, 48, |x, y| Rgb([4 * x as u8, 5 * y as u8, 90]))
}

#[test]
fn every_kind_of_png_keeps_its_type_through_a_quarter_turn() {
    let texel = |x, y| [0, 1, 2, 3].map(|channel| (4001 * x + 9001 * y + 3001 * channel) as u16).into();
    let deep = DynamicImage::ImageRgba16(ImageBuffer::from_fn(5, 5, texel));
    let folder = Folder::new();
    for picture in [
        DynamicImage::from(deep.to_luma8()),
        deep.to_luma_alpha8().into(),
        deep.to_rgb8().into(),
        deep.to_rgba8().into(),
        deep.to_luma16().into(),
        deep.to_luma_alpha16().into(),
        deep.to_rgb16().into(),
        deep,
    ] {
        picture.save(folder.path("in.png")).unwrap();
        folder.ok("warp in.png -o out.png --rotate 90");
        assert_eq!(image::open(folder.path("out.png")).unwrap(), picture.rotate270());
    }
}

#[test]
fn a_jpeg_is_read_and_written() {
    let folder = Folder::new();
    for picture in [DynamicImage::from(gradient()), DynamicImage::from(gradient()).grayscale()] {
        picture.save(folder.path("in.jpg")).unwrap();
        folder.ok("warp in.jpg -o out.jpeg --rotate 180");
        let (turned, expected) = (image::open(folder.path("out.jpeg")).unwrap(), picture.rotate180());
        assert_eq!(turned.color(), expected.color());
        assert!(turned.as_bytes().iter().zip(expected.as_bytes()).all(|(a, b)| a.abs_diff(*b) <= 8));
    }
}

#[test]
fn names_may_have_capitals_spaces_and_accents() {
    let folder = Folder::new();
    gradient().save(folder.path("été 1.PNG")).unwrap();
    let status = folder.command("warp --rotate 0").args(["été 1.PNG", "-o", "à b.NPY"]).status().unwrap();
    assert!(status.success());
    assert_eq!(folder.load::<u8>("à b.NPY", &[48, 64, 3]), gradient().into_raw());
}

#[test]
fn a_npy_may_be_big_endian_and_in_fortran_order() {
    let folder = Folder::new();
    let stored = [0i16, 100, 10, 110, 20, 120, 1, 101, 11, 111, 21, -121].map(i16::to_be_bytes).concat();
    folder.write("in.npy", npy("'>i2'", "True", "2, 3, 2", &stored));
    folder.ok("warp in.npy -o out.npy --rotate 0");
    assert_eq!(
        folder.load::<i16>("out.npy", &[2, 3, 2]),
        [0, 1, 10, 11, 20, 21, 100, 101, 110, 111, 120, -121]
    );
}

#[test]
fn half_floats_are_read() {
    let folder = Folder::new();
    folder.write("in.npy", npy("'<f2'", "False", "2,", &[0x00, 0x3c, 0x00, 0xc5]));
    assert_eq!(folder.ok("sample in.npy --at 0 0.5 1"), "1\n-2\n-5\n");
}

#[test]
fn a_nifti_volume_is_x_fastest_and_in_its_own_units() {
    let folder = Folder::new();
    let voxels = [0, 1, 2, 10, 11, 12, 100, 101, 102, 110, 111, -1000];
    folder.write("plain.nii", nifti(&[3, 2, 2, 1], 0.0, 0.0, &voxels));
    folder.ok("warp plain.nii -o out.npy --rotate 0");
    assert_eq!(folder.load::<i16>("out.npy", &[2, 2, 3]), voxels);

    folder.write("scaled.nii.gz", gzip(&nifti(&[3, 2, 2], 0.5, -1024.0, &voxels)));
    assert_eq!(folder.ok("sample scaled.nii.gz --at 1,0,1 2,1,1"), "-973.5\n-1524\n");
}

#[cfg(unix)]
#[test]
fn an_output_has_normal_permissions_and_goes_through_a_link() {
    let folder = Folder::new();
    folder.save("in.npy", &[1], &[7u8]);
    folder.ok("warp in.npy -o out.npy --resize 2");
    let permissions = |name| folder.path(name).metadata().unwrap().permissions();
    assert_eq!(permissions("out.npy"), permissions("in.npy"));

    std::os::unix::fs::symlink("out.npy", folder.path("link.npy")).unwrap();
    folder.ok("warp in.npy -o link.npy --resize 3");
    assert_eq!(folder.load::<u8>("out.npy", &[3]), [7; 3]);
}
