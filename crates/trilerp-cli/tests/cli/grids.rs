//! `.nvdb` files in `info`, `sample` and `run`.

use std::process::Command;

use trilerp::nanovdb::Dense;
use trilerp::ops::Affine;

use crate::Folder;

#[test]
fn a_level_set_keeps_its_inactive_tile_and_its_background() {
    // The slot of the first of two leaves becomes a tile over [-8, -1]³.
    let mut tile = Vec::new();
    Dense::new([2, 1, 1], &[5.0, 1.0])
        .unwrap()
        .origin([-1, -1, -1])
        .background([3.0; 3])
        .write(&mut tile)
        .unwrap();
    let lower = 200 + 736 + 64 + 2 * 32 + 2 * 270_400;
    tile[lower + 544 + 511] = 0;
    tile[lower + 1088 + 8 * 4095..][..4].copy_from_slice(&(-3f32).to_le_bytes());

    let folder = Folder::new();
    folder.write("set.nvdb", tile);
    assert_eq!(folder.ok("sample set.nvdb --at -4,-4,-4 100,0,0 -0.5,-1,-1"), "-3\n3\n-1\n");
    assert_eq!(folder.ok("sample set.nvdb --sampler nearest --at -0.4,-1,-1"), "1\n");
}

#[test]
fn grids_are_listed_and_chosen_by_name() {
    let folder = Folder::new();
    folder.write("all.nvdb", include_bytes!("../../../trilerp-conformance/recordings/grids.nvdb"));
    assert!(
        folder.ok("info all.nvdb").contains("`Fp8` of Fp8, 700 active voxels in 20x7x5, from [-8, -8, 0]")
    );
    let sample = |flags: &str| folder.ok(&format!("sample all.nvdb --grid Vec3f {flags}"));
    assert_eq!(sample("--world --at 1.5,-3,1"), sample("--at 2,-4,2"));
    folder.fails(1, "sample all.nvdb --at 0,0,0", &["all.nvdb", "several grids"]);
    folder.write("smoke.vdb", b" BDV\0\0\0\0 and so on, for a while");
    folder.fails(1, "render smoke.vdb", &["smoke.vdb", "nanovdb_convert"]);
}

#[test]
#[ignore = "needs nanovdb_validate"]
fn the_official_tools_accept_a_written_grid() {
    let (folder, values) = (Folder::new(), Vec::from_iter((0..9000).map(|index| (index % 7) as f32)));
    let map = Affine::scaling(&[0.5, 0.25, 2.0], &[1.0, 2.0, 3.0]).unwrap();
    for (size, values) in [([300, 10, 3], &values[..]), ([10, 150, 2], &values), ([1, 1, 1], &[0.0])] {
        let dense = Dense::new(size, values).unwrap().origin([-5, -130, 4095]).index_to_world(map);
        dense.write(std::fs::File::create(folder.path("grid.nvdb")).unwrap()).unwrap();
        let output = Command::new("nanovdb_validate")
            .args(["--verbose"])
            .arg(folder.path("grid.nvdb"))
            .output()
            .unwrap();
        assert!(
            output.status.success() && String::from_utf8_lossy(&output.stdout).contains("passed"),
            "{output:?}"
        );
    }
}
