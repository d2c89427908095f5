//! The terms of the inputs' gradients, and what each [`Phase`] does with them. See terms.wgsl, in the library.

use super::tape::raise;
use crate::Result;
use crate::derivative::{Extra, Phase, State, replicas};
use crate::differentiate::{Holder, Subject, samples};
use crate::ir::{
    Atomic, Builder, FlatArray, Id, Label, Op, Pure, Scalar, TextureKind, TextureOp, Value, Variable,
};
use crate::sampler::Library;

/// The magnitudes of a sample's weights sum to at most two to this power, and so do a slope's over those.
const GAIN_BITS: u32 = 2;

/// How the library adds a term.
#[derive(Clone, Copy)]
enum Adder {
    Wide,
    Narrow,
    Float,
}

/// What an invocation has measured of one input's terms. See [`State`].
struct Tally {
    exponent: Variable,
    count: Variable,
    collides: Variable,
}

pub(super) struct Terms<'a> {
    subject: &'a Subject<'a>,
    phase: Phase,
    state: FlatArray,
    tallies: Vec<Tally>,
}

fn library_for(real: Scalar) -> Library {
    if real == Scalar::F64 { Library::Sampler64 } else { Library::Sampler32 }
}

impl<'a> Terms<'a> {
    /// It returns from a launch that has nothing to sum.
    pub fn start(b: &mut Builder, subject: &'a Subject<'a>, phase: Phase) -> Self {
        let (inputs, zero) = (0..subject.setting.derivative.inputs.len(), b.u32(0));
        let tally = |_| Tally {
            exponent: Variable::new(b, zero),
            count: Variable::new(b, zero),
            collides: Variable::new(b, zero),
        };
        let tallies = inputs.clone().map(tally).collect();
        let state = FlatArray::over(b, subject.position(Extra::State), Scalar::U32, phase != Phase::Sum);
        let terms = Self { subject, phase, state, tallies };
        if phase == Phase::Sum {
            let collisions = inputs.fold(zero, |any, input| {
                let collides = terms.known(b, State::Collides, input);
                b.pure(Pure::Or, &[any, collides])
            });
            let is_done = b.with(Pure::Eq, collisions, 0.0);
            b.jump_if(is_done, Label::EXIT, &[]);
        }
        terms
    }

    fn known(&self, b: &mut Builder, word: State, input: usize) -> Value {
        let (always, word) = (b.bool(true), b.u32(word.word(input) as u32));
        self.state.load(b, always, word)
    }

    fn input(&self, binding: usize) -> usize {
        self.subject.setting.derivative.inputs.iter().take_while(|&&input| input != binding).count()
    }

    fn measures(&self) -> bool {
        matches!(self.phase, Phase::Depth | Phase::Measure)
    }

    /// Notes the size of terms, which weights may raise by `gain` bits.
    fn measure(
        &self,
        b: &mut Builder,
        binding: usize,
        guard: Value,
        terms: &[Value],
        gain: Value,
    ) -> Result<&Tally> {
        let (tally, zero) = (&self.tallies[self.input(binding)], b.u32(0));
        for &term in terms {
            let exponent = library_for(b.ty(term)).call(b, "finite_exponent", &[term])?[0];
            let exponent = b.pure(Pure::Add, &[exponent, gain]);
            let exponent = b.select(guard, exponent, zero);
            tally.exponent.update(b, Pure::Max, exponent);
        }
        let count = b.words(guard)[0];
        tally.count.update(b, Pure::Add, count);
        Ok(tally)
    }

    /// Where `guard` holds and the input is summed, gives `add` the library's `Sums`.
    fn summing(
        &self,
        b: &mut Builder,
        binding: usize,
        guard: Value,
        add: impl FnOnce(&mut Builder, [Value; 4]) -> Result<()>,
    ) -> Result<()> {
        let (input, unused) = (self.input(binding), b.constant(Scalar::I32, 0));
        let (array, adder, is_summed, [shift, bits]) = match self.phase {
            Phase::Measure => return Ok(()),
            Phase::FloatSum => (Extra::Derivative(binding), Adder::Float, b.bool(true), [unused; 2]),
            Phase::Sum | Phase::Depth => {
                let [collides, shift, bits] =
                    [State::Collides, State::Shift, State::Bits].map(|word| self.known(b, word, input));
                let adder =
                    if self.subject.setting.target.has_wide_atomics { Adder::Wide } else { Adder::Narrow };
                let scale = [shift, bits].map(|word| b.pure(Pure::Bitcast(Scalar::I32), &[word]));
                (Extra::Sums(binding), adder, b.with(Pure::Ne, collides, 0.0), scale)
            }
        };
        let guard = b.pure(Pure::And, &[guard, is_summed]);
        let (label, sums) =
            (b.open_if(guard), [b.u32(self.subject.position(array)), b.u32(adder as u32), shift, bits]);
        add(b, sums)?;
        b.close_if(label);
        Ok(())
    }

    pub fn add(&self, b: &mut Builder, binding: usize, guard: Value, slot: Value, term: Value) -> Result<()> {
        let subject = self.subject;
        let (real, replicas) = (
            subject.real_of(Holder::Binding(binding)),
            replicas(&subject.setting.entry.bindings()[binding].kind),
        );
        let term = b.pure(Pure::Convert(real), &[term]);
        let counts = b.with(Pure::Ne, term, 0.0);
        let guard = b.pure(Pure::And, &[guard, counts]);
        if self.measures() {
            let gain = b.u32(0);
            let tally = self.measure(b, binding, guard, &[term], gain)?;
            let met = match (real, replicas) {
                (Scalar::F32, 1) => {
                    let (gradient, bits) =
                        (subject.array(b, Extra::Derivative(binding), Scalar::U32), b.words(term));
                    let so_far = tally.collides.get(b);
                    let tests = [guard, b.with(Pure::Eq, so_far, 0.0)];
                    let is_alone = b.pure(Pure::And, &tests);
                    gradient.atomic(b, Atomic::Exchange, is_alone, slot, &bits)
                }
                _ => b.words(guard)[0],
            };
            tally.collides.update(b, Pure::Or, met);
        }
        self.summing(b, binding, guard, |b, sums| {
            let slot = if self.phase == Phase::FloatSum { slot } else { in_replica(b, slot, replicas) };
            library_for(real).call(b, "add_term", &[&sums[..], &[slot, term]].concat()).map(drop)
        })
    }

    /// `given` has the gradients of the operation's four results from `first` on.
    pub fn add_to_texels(
        &self,
        b: &mut Builder,
        op: TextureOp,
        operands: &[Value],
        first: usize,
        given: &[Value],
    ) -> Result<()> {
        let binding = op.texture as usize;
        let is_gather = matches!(op.kind, TextureKind::Gather { .. });
        let counted = if is_gather { given } else { &given[..self.subject.format_of(op).channels()] };
        let guard = counted.iter().fold(b.bool(false), |any, &gradient| {
            let counts = b.with(Pure::Ne, gradient, 0.0);
            b.pure(Pure::Or, &[any, counts])
        });
        if self.measures() {
            let gain = gain_of(b, op, operands[0]);
            let collides = b.words(guard)[0];
            self.measure(b, binding, guard, counted, gain)?.collides.update(b, Pure::Or, collides);
        }
        self.summing(b, binding, guard, |b, sums| {
            samples::visit_texels(b, op, operands, first, Some(given), sums);
            Ok(())
        })
    }

    pub fn report(&self, b: &mut Builder) {
        for (input, tally) in self.tallies.iter().enumerate().filter(|_| self.measures()) {
            let [exponent, count, collides] =
                [tally.exponent, tally.count, tally.collides].map(|variable| variable.get(b));
            let collides = b.with(Pure::Min, collides, 1.0);
            for (word, value) in
                [(State::Exponent, exponent), (State::Count, count), (State::Collides, collides)]
            {
                raise(b, self.state, word.word(input), value);
            }
        }
    }
}

/// The bits by which all of a lookup's terms together may pass its own gradient. A slope's grow with the texture's size.
fn gain_of(b: &mut Builder, op: TextureOp, slot: Value) -> Value {
    if !matches!(op.kind, TextureKind::Jacobian(_)) {
        return b.u32(GAIN_BITS);
    }
    let (measure, level) = (TextureOp { kind: TextureKind::Measure, ..op }, b.constant(Scalar::I32, 0));
    let size = b.emit(Op::Texture(measure), &[slot, level], &measure.gives());
    let longest = size[1..3].iter().fold(size[0], |longest, &side| b.pure(Pure::Max, &[longest, side]));
    let operands = [b.u32(u32::BITS + 2 * GAIN_BITS), b.pure(Pure::LeadingZeros, &[longest])];
    b.pure(Pure::Sub, &operands)
}

/// Neighbours along x take neighbouring replicas, and invocations that lie far apart take other runs of them.
fn in_replica(b: &mut Builder, slot: Value, replicas: u32) -> Value {
    const RUN: f64 = 16.0;
    let [x, y] = [0, 1].map(|axis| b.id(Id::Global(axis)));
    let far = [b.with(Pure::Div, x, RUN * RUN), b.with(Pure::Div, y, 4.0)];
    let (run, length, lane) = (b.pure(Pure::Add, &far), b.u32(RUN as u32), b.with(Pure::Rem, x, RUN));
    let replica = b.scaled_sum(run, length, lane);
    let (replica, count) = (b.with(Pure::Rem, replica, replicas.into()), b.u32(replicas));
    b.scaled_sum(slot, count, replica)
}
