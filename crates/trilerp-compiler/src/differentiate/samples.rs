//! The derivatives of samples, gathers and slopes, as further texture operations. See jacobians.wgsl.

use super::Subject;
use super::access::Holder;
use crate::ir::{Builder, Instruction, Lookup, Op, Scalar, TextureKind, TextureOp, Value, Values};

/// Where the point starts among a sample's operands, and where the level or the gradients do.
const POINT: usize = 2;
const DETAIL: usize = 10;

/// The positions of the operands with which a sample varies.
pub(super) fn moving_operands(op: TextureOp) -> impl Iterator<Item = usize> {
    let moves = matches!(op.kind, TextureKind::Sample { .. } | TextureKind::Jacobian(_));
    (POINT..POINT + 3).chain(DETAIL..op.takes().len()).filter(move |_| moves)
}

/// The texture with whose texels an operation varies. A comparison is a step.
pub(super) fn blended_texture(op: Op) -> Option<Holder> {
    let Op::Texture(op) = op else { return None };
    op.lookup().filter(|lookup| !lookup.compares).map(|_| Holder::Binding(op.texture as usize))
}

/// The active blends of active texels that an instruction gives: four results each, with the position of the first.
pub(super) fn blends_of_active_texels<'a>(
    subject: &Subject,
    instruction: &'a Instruction,
) -> Vec<(TextureOp, usize, &'a [Value])> {
    let (Op::Texture(op), Some(holder)) = (instruction.op, blended_texture(instruction.op)) else {
        return Vec::new();
    };
    let is_active = |results: &[Value]| {
        subject.activity.holds(holder) && results.iter().any(|&result| subject.activity.has(result))
    };
    let blends = (0..).step_by(4).zip(instruction.results.chunks(4));
    blends.filter(|(_, results)| is_active(results)).map(|(first, results)| (op, first, results)).collect()
}

/// The sample that gives result `number` of an operation, and its channel there. Each column of slopes is a sample of its own.
fn source_of(op: TextureOp, number: usize) -> (Lookup, usize) {
    let lookup = op.lookup().expect("only a sample or a gather has these derivatives");
    let along = matches!(op.kind, TextureKind::Jacobian(_)).then_some((number / 4) as u8);
    (Lookup { along, ..lookup }, number % 4)
}

/// The derivative of result `number` by the operand at `position`.
pub(super) fn slope(
    b: &mut Builder,
    op: TextureOp,
    operands: &[Value],
    number: usize,
    position: usize,
) -> Value {
    let (lookup, channel) = source_of(op, number);
    let jacobian = TextureOp { kind: TextureKind::Jacobian(lookup), ..op };
    let column = if position < DETAIL { position - POINT } else { 3 + position - DETAIL };
    b.emit(Op::Texture(jacobian), operands, &jacobian.gives())[4 * column + channel]
}

/// Visits the texels behind the four results from `first` on. With `given`, it adds their terms, and else gives their
/// tangents. `sums` is the library's `Sums`.
pub(super) fn visit_texels(
    b: &mut Builder,
    op: TextureOp,
    operands: &[Value],
    first: usize,
    given: Option<&[Value]>,
    sums: [Value; 4],
) -> Values {
    let visit = TextureOp {
        kind: TextureKind::Texels { lookup: source_of(op, first).0, adds: given.is_some() },
        ..op
    };
    let zeros = b.zeros(&[Scalar::F32; 4]);
    b.emit(Op::Texture(visit), &[operands, given.unwrap_or(&zeros), &sums].concat(), &visit.gives())
}
