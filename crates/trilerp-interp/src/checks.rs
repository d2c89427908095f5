//! What the `checked` device looks for, and the words of its findings.

use std::collections::HashMap;

use half::f16;
use trilerp_compiler::ir::{Check, Scalar, Span, Stored};
use trilerp_compiler::{Error, ErrorKind, Fault, Program};

use crate::Memory;
use crate::code::{Action, Step};
use crate::lanes::is_wide;
use crate::machine::Machine;
use crate::mask::Mask;
use crate::races::{Access, Races, Sharing};

/// An invocation that reads one value from an atomic so many times running, at one line, is taken to wait.
const POLLS_OF_A_WAIT: u32 = 1000;

/// What to look for.
#[derive(Clone, Debug)]
pub struct Checks {
    /// The kinds of fault that pass in silence.
    pub allowed: Vec<Fault>,
    /// The most iterations that all the loops of one invocation may take.
    pub budget: u64,
}

struct OpenLoop {
    depth: u16,
    span: Span,
    iterations: u64,
    /// The number of calls that lead to it.
    calls: usize,
}

pub struct Checker<'a> {
    checks: &'a Checks,
    program: &'a Program,
    block: [u32; 3],
    races: Races,
    iterations: Vec<u64>,
    /// The outermost first.
    loops: Vec<OpenLoop>,
    calls: Vec<Span>,
    /// For each place in the source and each lane, the atomic and the value that it read last, and how many times.
    polls: HashMap<(u32, usize), (Vec<u32>, u32)>,
    pub finding: Option<Error>,
}

fn listed(values: impl IntoIterator<Item = impl std::fmt::Debug>, separator: &str) -> String {
    Vec::from_iter(values.into_iter().map(|value| format!("{value:?}"))).join(separator)
}

fn shown(ty: Scalar, bits: u64) -> String {
    match ty {
        Scalar::I32 => (bits as i32).to_string(),
        Scalar::I64 => (bits as i64).to_string(),
        Scalar::F16 => f16::from_bits(bits as u16).to_string(),
        Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        Scalar::F64 => format!("{:?}", f64::from_bits(bits)),
        _ => bits.to_string(),
    }
}

impl<'a> Checker<'a> {
    pub fn new(checks: &'a Checks, program: &'a Program) -> Self {
        let iterations = vec![0; program.threads() as usize];
        Self {
            checks,
            program,
            block: [0; 3],
            races: Races::default(),
            iterations,
            loops: Vec::new(),
            calls: Vec::new(),
            polls: HashMap::new(),
            finding: None,
        }
    }

    pub fn start_block(&mut self, block: [u32; 3]) {
        self.block = block;
        self.races.start_block(block);
        self.iterations.fill(0);
        self.loops.clear();
        self.calls.clear();
        self.polls.clear();
    }

    fn allows(&self, fault: Fault) -> bool {
        self.checks.allowed.contains(&fault)
    }

    /// An invocation by its global id.
    fn name(&self, block: [u32; 3], lane: usize) -> String {
        let (size, lane) = (self.program.workgroup_size, lane as u32);
        let local = [lane % size[0], lane / size[0] % size[1], lane / size[0] / size[1]];
        let global = (0..3).map(|axis| block[axis] * size[axis] + local[axis]);
        format!("invocation ({}) of workgroup ({})", listed(global, ", "), listed(block, ", "))
    }

    /// `None` stops the kernel.
    fn report(&mut self, fault: Fault, message: &str, labels: &[(Span, String)]) -> Option<()> {
        if self.allows(fault) {
            return Some(());
        }
        let places = self.calls.iter().rev().filter_map(|&call| self.program.location_of(call));
        let stack = places.map(|at| format!("\ncalled from {}:{}:{}", at.file, at.line, at.column));
        let finding = self.program.error_at(ErrorKind::Found(fault), message, labels);
        self.finding = Some(finding.followed_by(&String::from_iter(stack)));
        None
    }

    fn iterate(&mut self, depth: u16, lanes: &Mask) -> Option<()> {
        self.loops.retain(|open| open.depth <= depth);
        self.loops.last_mut()?.iterations += 1;
        lanes.for_each(|lane| self.iterations[lane] += 1);
        let Some(lane) = lanes.filtered(|lane| self.iterations[lane] > self.checks.budget).lowest() else {
            return Some(());
        };
        let longest = self.loops.iter().max_by_key(|open| open.iterations)?;
        let label =
            format!("{} is in iteration {} of this loop", self.name(self.block, lane), longest.iterations);
        let message = format!(
            "a loop goes past the budget of {} iterations; `checked:budget=N` sets another",
            self.checks.budget
        );
        let span = longest.span;
        self.calls.truncate(longest.calls);
        self.report(Fault::Loop, &message, &[(span, label)])
    }

    /// Whether the lane has now `read` the same so often that it waits.
    fn is_waiting(&mut self, span: Span, lane: usize, read: Vec<u32>) -> bool {
        let (last, count) = self.polls.entry((span.start, lane)).or_default();
        *count = if *last == read { *count + 1 } else { 1 };
        *last = read;
        *count >= POLLS_OF_A_WAIT
    }

    fn race(&mut self, sharing: Sharing, accesses: [(Access, String); 2]) -> Option<()> {
        let blocks = accesses.each_ref().map(|&(access, _)| self.races.block_of(access));
        let label = |((access, value), block): (&(Access, String), _)| {
            let verb = if access.is_write { "writes" } else { "reads" };
            (access.span, format!("{} {verb} {value}", self.name(block, access.lane.into())))
        };
        let labels = Vec::from_iter(accesses.iter().zip(blocks).map(label));
        let memory = if sharing == Sharing::Workgroup { "workgroup" } else { "storage" };
        let cause = if blocks[0] == blocks[1] {
            "with no barrier between them"
        } else {
            "from workgroups that run in any order"
        };
        self.report(
            Fault::Race,
            &format!("a race in {memory} memory: two invocations reach one place {cause}"),
            &labels,
        )
    }
}

impl Machine<'_> {
    pub fn check(&mut self, check: Check, step: &Step) -> Option<()> {
        let lanes = self.where_true(step.reads[0]);
        let Some((lane, checker)) = lanes.lowest().zip(self.checker.as_mut()) else { return Some(()) };
        let details = &step.reads[1..];
        let word = |&register: &usize| self.registers[register].lanes::<u32>()[lane];
        let (fault, message, more) = match check {
            Check::Loop(_) | Check::Iteration(_) if checker.allows(Fault::Loop) => return Some(()),
            Check::Loop(depth) => {
                checker.loops.retain(|open| open.depth < depth);
                checker.loops.push(OpenLoop {
                    depth,
                    span: step.span,
                    iterations: 0,
                    calls: checker.calls.len(),
                });
                return Some(());
            }
            Check::Iteration(depth) => return checker.iterate(depth, &lanes),
            Check::Call => {
                checker.calls.push(step.span);
                return Some(());
            }
            Check::Return => {
                checker.calls.pop();
                return Some(());
            }
            Check::Poll if checker.allows(Fault::Wait) => return Some(()),
            Check::Poll => {
                let mut waiting = None;
                lanes.for_each(|lane| {
                    let read = details.iter().map(|&register| self.registers[register].lanes::<u32>()[lane]);
                    waiting = waiting.or(checker.is_waiting(step.span, lane, read.collect()).then_some(lane));
                });
                let Some(lane) = waiting else { return Some(()) };
                let value = self.registers[details[0]].lanes::<u32>()[lane];
                let label = format!(
                    "{} has read {value} here {POLLS_OF_A_WAIT} times",
                    checker.name(checker.block, lane)
                );
                let message = "an invocation waits for another, which no device promises to run meanwhile";
                return checker.report(Fault::Wait, message, &[(step.span, label)]);
            }
            Check::Stored => {
                let value = |&register: &usize| f64::from_bits(self.registers[register].get(true, lane));
                let value = details.iter().map(value).find(|value| !value.is_finite()).unwrap_or_default();
                (Fault::NonFinite, format!("{value} is stored"), String::new())
            }
            Check::Lane => {
                let message = format!(
                    "a shuffle reads lane {}, which is inactive or does not exist",
                    word(&details[0]) as i32
                );
                (Fault::InactiveLane, message, String::new())
            }
            Check::Barrier | Check::SubgroupBarrier => {
                checker.races.pass_barrier();
                let Some(absent) = self.all.without(&lanes).lowest().filter(|_| check == Check::Barrier)
                else {
                    return Some(());
                };
                let message = "only some invocations of a workgroup reach a barrier".to_owned();
                (
                    Fault::Barrier,
                    message,
                    format!(" is here, and {} is not", checker.name(checker.block, absent)),
                )
            }
            Check::Index => {
                let (index, length) = (self.registers[details[0]].get(true, lane) as i64, word(&details[1]));
                (
                    Fault::Index,
                    format!("the index {index} is out of range: the length is {length}"),
                    String::new(),
                )
            }
            Check::Texel => {
                let (texel, size) = details.split_at(details.len() / 2);
                let (texel, size) = (
                    listed(texel.iter().map(|at| word(at) as i32), ", "),
                    listed(size.iter().map(word), "x"),
                );
                (
                    Fault::Index,
                    format!("the texel ({texel}) is out of range: the size is {size}"),
                    String::new(),
                )
            }
            Check::Coordinate => {
                let point = listed(details.iter().map(|axis| f32::from_bits(word(axis))), ", ");
                (Fault::NanCoordinate, format!("a texture is sampled at ({point})"), String::new())
            }
        };
        let label = checker.name(checker.block, lane) + &more;
        checker.report(fault, &message, &[(step.span, label)])
    }

    /// Looks for a race in the load, or the store of `values`, that is about to happen at the lanes' offsets.
    #[inline]
    pub fn watch(
        &mut self,
        memory: &Memory,
        sharing: Option<Sharing>,
        lanes: &Mask,
        Stored { ty, bytes }: Stored,
        step: &Step,
        values: &[usize],
    ) -> Option<()> {
        let checker = self.checker.as_mut().filter(|checker| !checker.allows(Fault::Race));
        let Some((checker, sharing)) = checker.zip(sharing) else { return Some(()) };
        let mut found = None;
        for part in 0..values.len().max(step.writes.len()) {
            lanes.for_each(|lane| {
                let offset = self.offsets[lane] + part as u64 * u64::from(bytes);
                let now = checker.races.access(lane, !values.is_empty(), step.span);
                let earlier = checker.races.record(memory.address() + offset, bytes, sharing, now);
                found = found.or(earlier.map(|earlier| (now, earlier, part, offset)));
            });
        }
        let Some((now, earlier, part, offset)) = found else { return Some(()) };
        // Memory holds what an earlier step wrote or read. What this step writes is still in its registers.
        let is_this_step = |access: Access| {
            let (lane, block) = (usize::from(access.lane), checker.races.block_of(access));
            let is_here = lanes.filtered(|other| other == lane).lowest().is_some()
                && self.offsets[lane] == self.offsets[usize::from(now.lane)];
            access.is_write && access.span == step.span && block == checker.block && is_here
        };
        let value = |access: Access| {
            let bits = match values.get(part).filter(|_| is_this_step(access)) {
                Some(&register) => self.registers[register].get(is_wide(ty), access.lane.into()),
                None => memory.load(offset, bytes).unwrap_or_default(),
            };
            if let Action::Texel(..) = step.action { format!("the bits {bits:#x}") } else { shown(ty, bits) }
        };
        let accesses = [now, earlier].map(|access| (access, value(access)));
        checker.race(sharing, accesses)
    }
}
