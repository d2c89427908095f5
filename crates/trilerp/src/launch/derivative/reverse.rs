//! Reverse mode launches its kernel once for each [`Phase`] that it needs.

use trilerp_compiler::derivative::{Extra, Findings, LoopCost, Phase, State};

use super::Request;
use super::slots::{Slots, gather, room_for, scatter};
use super::sums::Gradient;
use super::tape::{Tape, bytes_text};
use crate::buffer::Bytes;
use crate::launch::fill;
use crate::launch::{GridSize, Launch, Supplied};
use crate::{Error, Event, Result, Scalar};

/// The launch of a request's kernel, and what all its phases share.
struct Pullback<'a> {
    request: &'a Request,
    launch: Launch,
    findings: Findings,
    inputs: Vec<usize>,
    workgroups: [u32; 3],
    state: Bytes,
    /// The phase that comes after the depth is known.
    first_phase: Phase,
}

impl<'a> Pullback<'a> {
    fn new(request: &'a Request) -> Result<Self> {
        if let GridSize::Indirect(_) = request.launch.extent {
            return Err(Error::unsupported(
                "an indirect launch has no gradients: read its size, and launch with that",
            ));
        }
        let mut launch = request.differentiated()?;
        let inputs =
            launch.kernel.0.derivative().map(|derivative| derivative.inputs.clone()).unwrap_or_default();
        let is_f32 =
            |&input: &usize| Slots::of(&request.launch, input).is_ok_and(|slots| slots.real == Scalar::F32);
        let first_phase = if request.has_float_atomics && inputs.iter().all(is_f32) {
            Phase::FloatSum
        } else {
            Phase::Measure
        };
        launch.supply(Extra::Phase, Supplied::Override(first_phase as u64));
        launch.set(Extra::CHUNK_NAME, [0; Extra::CHUNK_WORDS as usize])?;
        let (findings, workgroups) = (launch.findings()?, launch.resolved()?.workgroups());
        let state =
            Bytes::scratch(&launch.device, (State::Exponent.word(inputs.len()) * size_of::<u32>()) as u64)?;
        fill::clear(&state)?;
        launch.supply_bytes(Extra::State, &state);
        Ok(Self { request, launch, findings, inputs, workgroups, state, first_phase })
    }

    /// Gives a phase its own copy of all that it uses up. It returns the seeds' copies, by binding.
    fn begin(&mut self, phase: Phase) -> Result<Vec<(usize, Bytes)>> {
        let Self { request, launch, findings, .. } = self;
        launch.supply(Extra::Phase, Supplied::Override(phase as u64));
        request.copy_rewritten(launch, findings)?;
        let mut adjoints = Vec::new();
        for &binding in findings.active.iter().filter(|_| phase != Phase::Depth) {
            let slots = Slots::of(&request.launch, binding)?;
            let adjoint = Bytes::scratch(&launch.device, slots.bytes())?;
            gather(&request.given, binding, &adjoint)?;
            launch.supply_bytes(Extra::Adjoint(binding), &adjoint);
            adjoints.push((binding, adjoint));
            if findings.rewritten.contains(&binding) && self.inputs.contains(&binding) {
                let flags = Bytes::scratch(&launch.device, slots.count * size_of::<u32>() as u64)?;
                fill::clear(&flags)?;
                launch.supply_bytes(Extra::Stored(binding), &flags);
            }
        }
        Ok(adjoints)
    }

    /// `None` if no loop needs one.
    fn plan_tape(&mut self) -> Result<Option<Tape>> {
        let Some(costliest) =
            self.findings.loops.iter().filter(|cost| cost.words > 0).max_by_key(|cost| cost.words).copied()
        else {
            return Ok(None);
        };
        self.begin(Phase::Depth)?;
        self.launch.run()?;
        let mut depth = [0u32];
        self.state.part(0..4).read(bytemuck::cast_slice_mut(&mut depth))?;
        let device = self.launch.device.clone();
        Tape::plan(
            &device,
            self.launch.resolved()?.program(),
            self.workgroups,
            depth[0],
            self.request.tape_budget,
            costliest,
        )
        .map(Some)
    }
}

pub(super) fn run(request: &Request) -> Result<Event> {
    let mut pullback = Pullback::new(request)?;
    let tape = pullback.plan_tape()?;
    let (device, first_phase) = (&request.launch.device, pullback.first_phase);
    if let Some(tape) = &tape {
        pullback.launch.supply_bytes(Extra::Tape, &Bytes::scratch(device, tape.bytes())?);
    }
    let invocations = pullback
        .launch
        .resolved()?
        .program()
        .workgroup_size
        .into_iter()
        .chain(pullback.workgroups)
        .map(f64::from)
        .product();
    let mut gradients = Vec::new();
    for (position, &binding) in pullback.inputs.iter().enumerate() {
        let floats = room_for(&request.launch, &request.wanted, binding)?;
        let gradient =
            Gradient::new(&request.launch, binding, floats, &pullback.state, position, first_phase)?;
        pullback.launch.supply_bytes(Extra::Derivative(binding), &gradient.floats);
        pullback.launch.supply_bytes(Extra::Sums(binding), &gradient.sums);
        gradients.push((binding, gradient));
    }
    let launch_all = |launch: &mut Launch| {
        tape.as_ref()
            .map_or_else(|| launch.duplicate().run(), |tape| tape.launch_in_chunks(launch.duplicate()))
    };

    // What is left of a seed belongs to the slots that the kernel did not overwrite.
    let leftovers = pullback.begin(first_phase)?;
    request.check_seeds_are_apart()?;
    pullback.launch.resolved()?;
    gradients.iter().try_for_each(|(_, gradient)| fill::clear(&gradient.floats))?;
    let mut event = launch_all(&mut pullback.launch)?;
    if first_phase == Phase::Measure {
        gradients.iter().try_for_each(|(_, gradient)| gradient.prepare(invocations))?;
        pullback.begin(Phase::Sum)?;
        event = launch_all(&mut pullback.launch)?;
    }
    for (binding, gradient) in &gradients {
        let leftover = leftovers.iter().find(|(written, _)| written == binding).map(|(_, seed)| seed);
        if first_phase == Phase::Measure || leftover.is_some() {
            event = gradient.settle(leftover)?;
        }
        scatter(&request.wanted, *binding, &gradient.floats)?;
    }
    Ok(event)
}

impl Request {
    /// Seeds are read again after the first gradients are written.
    fn check_seeds_are_apart(&self) -> Result<()> {
        let name = |binding: usize| &self.launch.kernel.0.bindings()[binding].name;
        for (seed, gradient) in
            self.given.iter().flat_map(|seed| self.wanted.iter().map(move |gradient| (seed, gradient)))
        {
            let (a, b) = (&seed.bytes, &gradient.bytes);
            if a.allocation.overlaps(&b.allocation)
                && a.address < b.address + b.len
                && b.address < a.address + a.len
            {
                return Err(Error::invalid(format!(
                    "the gradient of `{}` would overwrite the seed of `{}`: give it other memory",
                    name(gradient.binding),
                    name(seed.binding)
                )));
            }
        }
        Ok(())
    }
}

pub(super) fn explain(request: &Request) -> Result<Vec<String>> {
    let mut pullback = Pullback::new(request)?;
    let tape = pullback.plan_tape()?;
    let program = pullback.launch.resolved()?.program();
    let line = |&LoopCost { span, is_rerun, words }: &LoopCost| {
        let place =
            program.location_of(span).map_or(String::new(), |at| format!(" around {}:{}", at.file, at.line));
        match (is_rerun, words) {
            (true, _) => format!("the loop{place} only accumulates: it runs once more, and stores nothing"),
            (false, 0) => format!("the loop{place} is recomputed backward, and stores nothing"),
            _ => format!(
                "the loop{place} is taped, with {} for each iteration",
                bytes_text(4 * u64::from(words))
            ),
        }
    };
    Ok(pullback.findings.loops.iter().map(line).chain(tape.map(|tape| tape.to_string())).collect())
}
