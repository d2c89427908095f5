//! The suite on real drivers that run on a CPU.

use trilerp::{Device, Result};
use trilerp_conformance::Effort;

use crate::{assert_passes, vello};

fn open(description: &str) -> Result<Device> {
    let devices = Device::list();
    let found = devices.iter().find(|device| device.description.contains(description));
    Device::open(&found.unwrap_or_else(|| panic!("no device is {description}: {devices:#?}")).name)
}

#[test]
#[ignore = "needs PoCL"]
fn the_suite_passes_on_pocl() -> Result<()> {
    let device = open("Portable Computing Language")?;
    assert!(device.info().same_bits && device.info().has_texture_unit);
    assert_passes(&device, Effort::Quick, "");
    vello::check(&device)
}

#[test]
#[ignore = "needs Mesa's lavapipe"]
fn the_suite_passes_on_lavapipe() -> Result<()> {
    let device = open("llvmpipe")?;
    assert_passes(&device, Effort::Quick, "");
    vello::check(&device)
}
