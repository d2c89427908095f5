//! `trilerp render`, against the laws of light.

use crate::Folder;

/// A uniform box under white light, which fills a picture whose rays are nearly parallel.
const PLAIN: &str = "--environment white.npy --no-ground --fov 1 --size 16x16 -o out.npy";

fn with_box(shape: [usize; 3]) -> Folder {
    let folder = Folder::new();
    folder.save("box.npy", &shape, &vec![7f32; shape.iter().product()]);
    folder.save("white.npy", &[1, 1], &[1f32]);
    folder.save("black.npy", &[1, 1], &[0f32]);
    folder
}

/// The mean red of the pixels that the box covers wholly.
fn mean(folder: &Folder, flags: &str) -> f32 {
    folder.ok(&format!("render {flags}"));
    let light = folder.load::<f32>("out.npy", &[16, 16, 3]);
    (2..14).flat_map(|y| (2..14).map(move |x| 3 * (16 * y + x))).map(|at| light[at]).sum::<f32>() / 144.0
}

#[test]
fn an_absorbing_slab_follows_the_beer_lambert_law() {
    let folder = with_box([5, 20, 20]);
    for depth in [0.5f32, 2.0] {
        let flags = format!(
            "box.npy {PLAIN} --view 0,0 --sunlight 0 --albedo 0 --samples 128 --density {}",
            4.0 * depth
        );
        let (found, expected) = (mean(&folder, &flags), (-depth).exp());
        let deviation = (expected * (1.0 - expected) / (144.0 * 128.0)).sqrt();
        assert!((found - expected).abs() < 4.0 * deviation, "{found} is not {expected}");
    }
}

#[test]
fn a_white_medium_vanishes_under_uniform_light() {
    let found = mean(
        &with_box([8, 8, 8]),
        &format!("box.npy {PLAIN} --sunlight 0 --albedo 1 --density 6 --samples 4"),
    );
    assert!((found - 1.0).abs() < 1e-5, "{found}");
}

/// With the sun behind the camera, one scattering gives `E a p (1 - exp(-2 depth)) / 2`. More add about `a` of that.
#[test]
fn a_dark_slab_scatters_sunlight_once() {
    let flags = PLAIN.replace("white", "black")
        + " --view 0,0 --sun 0,0 --sunlight 1000 --albedo 0.004 --anisotropy -0.5";
    let found = mean(&with_box([5, 20, 20]), &format!("box.npy {flags} --density 4 --samples 256"));
    let backward = 0.75 / (4.0 * std::f32::consts::PI * 0.125);
    let expected = 4.0 * backward * (1.0 - (-2f32).exp()) / 2.0;
    assert!((found / expected - 1.0).abs() < 0.025, "{found} is not {expected}");
}

#[test]
fn a_cloud_has_the_same_bits_on_each_device() {
    let folder = Folder::new();
    folder.write("cloud.wgsl", include_str!("../../../../examples/cloud.wgsl"));
    folder.ok("run cloud.wgsl --out density=cloud.nvdb --size 32x24x24 --device checked");
    let [native, checked, reseeded] = [("cpu", 1), ("checked", 1), ("cpu", 2)].map(|(device, seed)| {
        folder.ok(&format!("render cloud.nvdb -o out.npy --size 24x12 --samples 1 --density 8 --seed {seed} --device {device}"));
        folder.read("out.npy")
    });
    assert!(native == checked && native != reseeded);
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_compiles_the_walks_of_a_tree_inside_a_loop() {
    let folder = with_box([8, 8, 8]);
    folder.ok("warp box.npy -o box.nvdb --rotate 0");
    let mut command =
        folder.command("render box.nvdb --size 2x2 --samples 1 --density 1 --device precompile:compute_90");
    assert!(command.env("TRILERP_PRECOMPILED", folder.path("compiled")).status().unwrap().success());
}

#[test]
fn no_file_is_replaced_unasked() {
    let folder = with_box([2, 2, 2]);
    folder.write("box.png", "precious");
    folder.fails(1, "render box.npy", &["box.png exists"]);
    folder.fails(1, "render box.npy -o ./box.npy", &["is an input"]);
    folder.fails(1, "render box.npy -o white.npy --environment white.npy", &["is an input"]);
}

#[test]
fn a_grid_is_as_opaque_as_its_dense_copy() {
    let folder = with_box([1, 1, 1]);
    folder.save(
        "box.npy",
        &[9, 40, 40],
        &Vec::from_iter((0..9 * 1600).map(|at| (1 + at % 40 / 8 * (at / 1600)) as f32)),
    );
    folder.ok("warp box.npy -o box.nvdb --rotate 0");
    let flags = format!("{PLAIN} --view 0,0 --sunlight 0 --albedo 0 --samples 128 --density 12");
    let dense = mean(&folder, &format!("box.npy {flags}"));
    assert!(
        (mean(&folder, &format!("box.nvdb {flags}")) - dense).abs() < 0.02 && (0.2..0.8).contains(&dense),
        "{dense}"
    );
}
