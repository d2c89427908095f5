//! Each mistake gets its exit status, a message that names it, and no output.

use crate::files::{gradient, gzip, nifti};
use crate::run::{with_kernel, with_shift_kernel};
use crate::{Folder, npy};

fn with_picture() -> Folder {
    let folder = Folder::new();
    gradient().save(folder.path("in.png")).unwrap();
    folder
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = with_picture();
    for (flags, phrase) in [
        ("", "--rotate"),
        ("--rotate 1 --resize 2x2", "cannot be used with"),
        ("--resize 0x4", "not a size"),
        ("--matrix 1,x", "`x` is not a number"),
        ("--rotate 1 --sampler cubic --labels", "nearest"),
        ("--rotate 1 --sampler lineer", "Did you mean `linear`?"),
        ("--rotat 1", "--rotate"),
        ("--resize 2x2 --expand", "cannot be used with"),
        ("--rotate 1 --sampler mirror", "mirror101"),
        ("--rotate 1 --spacing 1", "cannot be used with"),
        ("--spacing 0", "not a voxel's size"),
        ("--resize 2x2 --sampler cubic --smooth-labels", "linear"),
        ("--rotate 1 --dims 4", "--dims"),
    ] {
        folder.fails(2, &format!("warp in.png -o out.png {flags}"), &[phrase]);
    }
    folder.fails(2, "sample in.png --at 1,2 3", &["as many as the first"]);
    folder.fails(2, "sample in.png --points p.npy", &["--output"]);
    folder.fails(2, "run k.wgsl --in in.png", &["name of a binding"]);
    folder.fails(2, "run k.wgsl --in a=x.png --in a=y.png", &["`a` twice"]);
}

#[test]
fn a_warp_must_suit_its_input() {
    let folder = with_picture();
    for (flags, phrase) in [
        ("--matrix 1,0,0,1", "6 numbers"),
        ("--matrix 1,0,0,0,1,0,0,0,0", "divides by zero"),
        ("--matrix 1,0,nan,0,1,0", "NaN"),
        ("--rotate inf", "inf degrees"),
        ("--resize 8", "as many axes"),
        ("--rotate 1 --fill 1,2", "each channel"),
        ("--rotate 1 --sampler compare=less", "comparison"),
        ("--resize 2000000000x2000000000", "out of memory"),
        ("--resize 18446744073709551615x2", "out of memory"),
    ] {
        folder.fails(1, &format!("warp in.png -o out.npy {flags}"), &["in.png", phrase]);
    }
    folder.fails(1, "warp in.png -o out.png --rotate 1 --device abacus", &["abacus", "interp"]);
    folder.fails(1, "sample in.png --at 1", &["in.png", "2D, not 1D"]);
}

#[test]
fn a_bad_output_is_refused_before_the_input_is_read() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("folder.png")).unwrap();
    for (name, phrase) in
        [("out.bmp", ".npy"), ("no/out.png", "folder"), ("folder.png", "not a regular file")]
    {
        folder.fails(1, &format!("warp absent.png -o {name} --rotate 1"), &[name, phrase]);
    }
    folder.fails(1, "sample absent.png --at 0,0 -o out.png", &["out.png", ".npy"]);
}

#[test]
fn a_format_that_cannot_hold_the_data_names_one_that_can_and_the_old_file_stays() {
    let folder = Folder::new();
    folder.write("out.png", "old");
    folder.save("float.npy", &[2, 2], &[0f32; 4]);
    folder.save("volume.npy", &[2, 1, 5], &[0u8; 10]);
    folder.save("alpha.npy", &[1, 1, 4], &[0u8; 4]);
    folder.fails(1, "warp float.npy -o out.png --rotate 1", &["out.png", "float32", ".npy"]);
    folder.fails(1, "warp volume.npy -o out.png --rotate 1", &["out.png", "one image", ".npy"]);
    folder.fails(1, "warp alpha.npy -o out.jpg --rotate 1", &["out.jpg", "alpha", ".png"]);
    assert_eq!(folder.read("out.png"), b"old");
}

#[test]
fn files_that_are_cut_short_are_refused() {
    let folder = with_picture();
    gradient().save(folder.path("in.jpg")).unwrap();
    folder.save("in.npy", &[20, 20], &[1f32; 400]);
    let volume = nifti(&[10, 10, 4], 1.0, 0.0, &Vec::from_iter(0..400));
    folder.write("in.nii.gz", gzip(&volume));
    folder.write("in.nii", volume);
    folder.save("light.npy", &[20, 20, 3], &Vec::from_iter((0..1200).map(|i| (i * i % 97) as f32)));
    for name in ["in.tif", "in.exr", "in.hdr", "in.nrrd", "in.mha"] {
        folder.ok(&format!("warp light.npy -o {name} --rotate 0"));
    }
    for name in [
        "in.png",
        "in.jpg",
        "in.npy",
        "in.nii",
        "in.nii.gz",
        "in.tif",
        "in.exr",
        "in.hdr",
        "in.nrrd",
        "in.mha",
    ] {
        let whole = folder.read(name);
        for length in [0, 7, 30, whole.len() * 4 / 5] {
            folder.write(name, &whole[..length]);
            folder.fails(1, &format!("warp {name} -o out.npy --rotate 1"), &["cannot read", name]);
        }
    }
}

#[test]
fn headers_that_lie_or_ask_too_much_are_refused() {
    let folder = Folder::new();
    gradient().save(folder.path("in.jpg")).unwrap();
    let mut jpeg = folder.read("in.jpg");
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..][..4].fill(0xf0);
    let plain = |descr, shape| npy(descr, "False", shape, &[0; 64]);
    for (name, contents, phrase) in [
        ("huge.jpg", jpeg, "61680, 61680"),
        ("huge.npy", plain("'<f4'", "100000, 100000"), "more than it holds"),
        ("overflow.npy", plain("'<f4'", "4294967296, 4294967296, 2"), "more than any file holds"),
        ("nested.npy", plain("'<f4'", &"(".repeat(5000)), "structured"),
        ("long.npy", plain("'<f16'", "2, 2"), "astype"),
        ("hollow.npy", plain("'<f4'", "0, 2"), "empty"),
        ("huge.nii.gz", gzip(&nifti(&[32767; 3], 1.0, 0.0, &[0; 8])), "more than it holds"),
        ("text.png", b"not a picture".to_vec(), "PNG"),
        ("other.bmp", b"BM".to_vec(), ".nii.gz"),
    ] {
        folder.write(name, contents);
        folder.fails(1, &format!("warp {name} -o out.npy --rotate 1"), &[name, phrase]);
    }
}

#[test]
fn a_mistake_in_a_kernel_has_its_file_line_and_caret() {
    with_kernel("", "let a = missing;").fails(1, "run k.wgsl --size 1", &["k.wgsl:3:9", "^^^^^^^"]);
    Folder::new().fails(1, "run absent.wgsl --size 1", &["absent.wgsl"]);
}

#[test]
fn a_wrong_binding_is_named() {
    let folder = with_shift_kernel();
    folder.save("volume.npy", &[2, 1, 5], &[0u8; 10]);
    for (flags, phrases) in [
        ("--in source=row.npy", ["`source`", "`src`"]),
        ("--in src=row.npy --out dst=o.npy", ["`shift`", "given nothing"]),
        ("--in src=row.npy --out dst=o.npy --set shift=1", ["`shift`", "2 numbers"]),
        ("--in smp=row.npy", ["`smp`", "--sampler"]),
        ("--in src=volume.npy", ["volume.npy", "[y, x]"]),
        ("--in src=row.npy --format src=r32float", ["r32float", "uint8"]),
        ("--in src=row.npy --format smp=r8unorm", ["`smp`", "no texture"]),
        ("--in src=row.npy --out src=o.npy", ["`src`", "never writes"]),
        ("--in src=row.npy --out dst=o.png --format dst=r32float", ["o.png", ".npy"]),
        ("--in src=row.npy --out dst=o.npy:2x2x2", ["`dst`", "not 2D"]),
    ] {
        folder.fails(1, &format!("run k.wgsl {flags}"), &phrases);
    }
    folder.fails(2, "run k.wgsl --out dst=o.npy", &["--size"]);
}

#[test]
fn a_buffer_must_suit_its_file() {
    let folder = with_kernel("var<storage, read_write> data: array<vec2f, 2>;", "data[0].x = 1;");
    folder.save("double.npy", &[4], &[0f64; 4]);
    folder.save("odd.npy", &[3], &[0f32; 3]);
    folder.fails(1, "run k.wgsl --in data=double.npy", &["`data`", "float32", "float64"]);
    folder.fails(1, "run k.wgsl --in data=odd.npy", &["odd.npy", "whole number"]);
    folder.fails(1, "run k.wgsl --out data=o.npy:3", &["`data`", "at 2, not 3"]);
}
