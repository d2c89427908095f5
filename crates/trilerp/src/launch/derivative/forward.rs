//! Forward mode takes one launch.

use trilerp_compiler::derivative::Extra;

use super::Request;
use super::slots::{gather, room_for, scatter, whole_among};
use crate::{Event, Result};

pub(super) fn run(request: &Request) -> Result<Event> {
    let Request { launch: source, given, wanted, .. } = request;
    let mut launch = request.differentiated()?;
    let findings = launch.findings()?;
    let mut found = Vec::new();
    for (binding, declared) in source.kernel.0.bindings().iter().enumerate() {
        let is_named = given.iter().chain(wanted).any(|part| part.binding == binding);
        if !is_named && !findings.active.contains(&binding) {
            continue;
        }
        let tangent = match whole_among(given, binding).filter(|_| !declared.kind.is_written()) {
            Some(own) => own,
            None => room_for(source, wanted, binding)?,
        };
        launch.supply_bytes(Extra::Derivative(binding), &tangent);
        found.push((binding, tangent));
    }
    request.copy_rewritten(&mut launch, &findings)?;
    // Refuses buffers that overlap, before any is written.
    launch.resolved()?;
    for (binding, tangent) in &found {
        if whole_among(given, *binding).is_none_or(|own| own.address != tangent.address) {
            gather(given, *binding, tangent)?;
        }
    }
    let event = launch.run()?;
    found.iter().try_for_each(|(binding, tangent)| scatter(wanted, *binding, tangent)).map(|()| event)
}
