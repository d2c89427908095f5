//! The cases that commit a fault on purpose, to see that its result is defined. `checked` must find no other.

use trilerp::{Device, Result};

/// The start of a case's name, and the fault that it commits.
const COMMITTED: &[(&str, &str)] = &[];

/// On `checked` each case has a device of its own, so that a finding reaches no other.
pub(crate) fn device_for(case: &str, device: &Device) -> Result<Device> {
    let Some(options) = device.info().name.strip_prefix("checked") else { return Ok(device.clone()) };
    let committed = COMMITTED.iter().filter(|(start, _)| case.starts_with(start));
    let allowed = String::from_iter(committed.map(|(_, fault)| format!(",allow={fault}")));
    Device::open(&format!("checked:{}{allowed}", options.strip_prefix(':').unwrap_or("0")))
}
