//! What a differentiated kernel and its host agree on.
//!
//! Such a kernel has the bindings of its source, and then the [`Extra`] ones. A derivative is a flat array of *slots*.
//! A storage buffer has a slot for each step of its narrowest float, so the array has the buffer's own layout. A uniform
//! has one for each scalar, and a texture one for each channel, with x next and the mip levels last.

use super::{Binding, BindingKind, SampleType};
use crate::ir::{Scalar, Span, Type};

/// Which way derivatives flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// From tangents of the inputs to those of the outputs.
    Forward,
    /// From seeds on the outputs to gradients of the inputs.
    Reverse,
}

/// A derivative of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Derivative {
    /// Its mode.
    pub mode: Mode,
    /// The bindings by whose contents before the launch it differentiates.
    pub inputs: Vec<usize>,
    /// Those whose contents after the launch it differentiates.
    pub outputs: Vec<usize>,
}

/// What one launch of a reverse-mode kernel does with the terms of its gradients.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It makes none, and finds the most words that an invocation puts on its tape.
    Depth,
    /// It finds their size and number. Until two meet in one slot, it also stores them as the gradient.
    Measure,
    /// If two have met, it adds them all in fixed point.
    Sum,
    /// It adds them with float atomics.
    FloatSum,
}

impl Phase {
    /// Each, at the position that is its number.
    pub const ALL: [Self; 4] = [Self::Depth, Self::Measure, Self::Sum, Self::FloatSum];
}

/// A binding that a differentiated kernel adds. The number is that of a binding of its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    /// An override: the number of a [`Phase`].
    Phase,
    /// A uniform, for a kernel with a tape, which runs in parts. Along each axis, it has the part's first workgroup,
    /// then the workgroups of the part, and then those of the whole.
    Chunk,
    /// The tape's depth, and then [`State`] for each input.
    State,
    /// Word `k` of all the part's invocations lies side by side.
    Tape,
    /// The tangent, or an input's gradient.
    Derivative(usize),
    /// The gradient of what a written binding holds, at the point that the reverse sweep has reached.
    Adjoint(usize),
    /// An input's gradient in fixed point.
    Sums(usize),
    /// For each slot of a binding that is read and written, whether it has been stored to.
    Stored(usize),
}

const SHARED: [Extra; 4] = [Extra::Phase, Extra::Chunk, Extra::State, Extra::Tape];
const FOR_EACH: [fn(usize) -> Extra; 4] = [Extra::Derivative, Extra::Adjoint, Extra::Sums, Extra::Stored];

impl Extra {
    /// The name of [`Extra::Chunk`]. No source can spell it.
    pub const CHUNK_NAME: &str = "the chunk";
    /// Its words.
    pub const CHUNK_WORDS: u32 = 9;

    /// All of them in order, for a source with so many bindings.
    pub fn all(own: usize) -> impl Iterator<Item = Self> {
        SHARED.into_iter().chain((0..own).flat_map(|binding| FOR_EACH.map(|extra| extra(binding))))
    }

    /// Its position among all the `bindings` of a differentiated kernel.
    pub fn position(self, bindings: &[Binding]) -> usize {
        let own = (bindings.len() - SHARED.len()) / (1 + FOR_EACH.len());
        own + Self::all(own).take_while(|&other| other != self).count()
    }
}

/// The words of [`Extra::State`] for one input. See kernel_sums.wgsl, in the runtime.
#[derive(Clone, Copy)]
pub enum State {
    /// The largest biased exponent of a finite term.
    Exponent,
    /// The most terms of one invocation.
    Count,
    /// Whether two terms may have met.
    Collides,
    /// The power of two that takes a term to the sums' units.
    Shift,
    /// The bits of the largest term in those units.
    Bits,
}

impl State {
    /// The word that holds the tape's depth.
    pub const DEPTH: usize = 0;
    /// The words from one input's to the next.
    pub const STRIDE: usize = 8;

    /// Its place, for the input at this position of [`Derivative::inputs`].
    pub fn word(self, input: usize) -> usize {
        (input + 1) * Self::STRIDE + self as usize
    }
}

/// How many sums each slot of an input has. All invocations add to a small uniform's, and would queue for just one.
pub fn replicas(kind: &BindingKind) -> u32 {
    if matches!(kind, BindingKind::Uniform(ty) if ty.scalars <= 1024) { 256 } else { 1 }
}

/// The floats of a binding or a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floats {
    /// The type of their derivatives.
    pub real: Scalar,
    /// The size of the narrowest.
    pub least_bytes: u32,
}

impl Floats {
    /// `None` if the type has none.
    pub fn in_type(ty: &Type) -> Option<Self> {
        let of_scalar = |scalar: Scalar| Self { real: scalar.real(), least_bytes: scalar.bytes() };
        match (ty.scalar, ty.elements()) {
            (Some(scalar), _) => scalar.is_float().then(|| of_scalar(scalar)),
            (None, Some((element, ..))) => Self::in_type(element),
            (None, None) => {
                ty.children().filter_map(|(member, _)| Self::in_type(member)).reduce(|a, b| Self {
                    real: if a.real == Scalar::F64 { a.real } else { b.real },
                    least_bytes: a.least_bytes.min(b.least_bytes),
                })
            }
        }
    }

    /// `None` if the binding has none that can be differentiated.
    pub fn in_binding(kind: &BindingKind) -> Option<Self> {
        match kind {
            BindingKind::Uniform(ty) | BindingKind::Storage { ty, .. } => Self::in_type(ty),
            BindingKind::Texture(ty) if ty.sample_type == SampleType::Float && !ty.table => {
                Self::in_type(&Type::scalar(Scalar::F32))
            }
            _ => None,
        }
    }
}

/// How reverse mode goes through one loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoopCost {
    /// The first instruction in it that has a gradient.
    pub span: Span,
    /// Whether it only accumulates, and so runs forward once more.
    pub is_rerun: bool,
    /// The words that each iteration puts on the tape.
    pub words: u32,
}

/// What the compiler found as it differentiated a kernel.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The bindings that it still writes, since it reads them too. They need a copy.
    pub rewritten: Vec<usize>,
    /// The written bindings whose derivatives it uses.
    pub active: Vec<usize>,
    /// The loops through which gradients pass.
    pub loops: Vec<LoopCost>,
}
