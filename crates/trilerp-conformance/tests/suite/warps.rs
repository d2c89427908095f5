//! The random warps under the plans that the whole suite does not take. It has the interpreter's and NVIDIA's.

use trilerp::testing::{simulated_gpu, simulated_gpu_without_f64, simulated_gpu_without_pointers};
use trilerp::{Device, ErrorKind, Kernel, Result};
use trilerp_conformance::Effort;

use crate::assert_passes;

const RANDOM_WARPS: &str = "warp/property/";

#[test]
fn random_warps_pass_under_the_plan_of_hip() -> Result<()> {
    assert_passes(&simulated_gpu("gfx1100", |_, _| {})?, Effort::Usual, RANDOM_WARPS);
    Ok(())
}

#[test]
fn random_warps_pass_under_the_plan_of_opencl_and_wgpu() -> Result<()> {
    assert_passes(&simulated_gpu_without_pointers()?, Effort::Usual, RANDOM_WARPS);
    Ok(())
}

#[test]
fn warps_keep_their_bits_with_no_f64_and_no_narrow_stores() -> Result<()> {
    let device = simulated_gpu_without_f64()?;
    let kernel = Kernel::from_wgsl(
        "var<storage, read_write> out: f32;
         @compute @workgroup_size(1) fn main() { out = f32(f64(out) * 0.1lf); }",
    )?;
    let refusal = device.launch(&kernel, 1).bind("out", &device.zeros::<f32>(1)?).run().unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Unsupported, "{refusal}");
    for filter in ["warp/", "store/rows-"] {
        assert_passes(&device, Effort::Usual, filter);
    }
    Ok(())
}

#[test]
fn random_warps_have_no_fault() -> Result<()> {
    assert_passes(&Device::open("checked")?, Effort::Usual, RANDOM_WARPS);
    Ok(())
}

#[test]
fn random_warps_and_mapped_samples_pass_in_native_code() -> Result<()> {
    for filter in ["warp/p", "mapped/"] {
        assert_passes(&Device::open("cpu")?, Effort::Usual, filter);
    }
    Ok(())
}
