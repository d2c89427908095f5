//! What cannot be differentiated, each with a way round.

use super::access::{Access, Holder, Use};
use super::{Subject, used_values};
use crate::ir::{Instruction, Op, Pure, TextureKind, TextureOp};
use crate::{Bound, ErrorKind, Filter, Result};

fn lacks_second_derivatives(op: TextureOp, bound: &[Bound]) -> bool {
    let TextureKind::Jacobian(lookup) = op.kind else { return false };
    let is_polynomial =
        matches!(bound[lookup.sampler as usize], Bound::Sampler(state) if state.filter != Filter::Lanczos3);
    op.dimension.is_cube() || !is_polynomial
}

pub(super) fn check(subject: &Subject) -> Result<()> {
    let Subject { setting, function, activity, .. } = subject;
    let is_used = used_values(function);
    let mut added_to = Vec::new();
    function.body.for_each_instruction(|instruction| {
        if let Some(Access { holder: holder @ Holder::Binding(_), kind: Use::Add, .. }) =
            Access::of(function, instruction)
        {
            added_to.push(holder);
        }
    });

    let problem = |instruction: &Instruction| {
        let is_active = activity.involves(function, instruction);
        let has_used_result = instruction.results.iter().any(|result| is_used[result.index()]);
        Some(match (instruction.op, Access::of(function, instruction)) {
            (Op::Pure(Pure::Bitcast(_)), _) if is_active => {
                "this takes a float as bits, as a bitcast, a pack and a subgroup's minimum, maximum or product do, and \
                 an output depends on it. Wrap the float in `stopGradient`, or give the result a derivative with `withGradient`"
            }
            (_, Some(Access { kind: Use::Exchange, .. })) if is_active => {
                "an output depends on this exchange, whose outcome depends on the order of invocations. Use `atomicAdd` on \
                 an `atomic<f32>`, or a plain store"
            }
            (_, Some(Access { kind: Use::Add | Use::Exchange, .. })) if has_used_result => {
                "this atomic's result depends on the order of invocations, so the kernel would not run the same way again. \
                 Find it in an earlier launch, and read it from a buffer here"
            }
            (_, Some(Access { kind: Use::Load, holder, .. })) if added_to.contains(&holder) => {
                "this reads a buffer while other invocations add to it, so the kernel would not run the same way again. \
                 Read it in a later launch"
            }
            (Op::Texture(op), _) if is_active && lacks_second_derivatives(op, setting.bound) => {
                "slopes have no derivative in a cube, under Lanczos, or with a table of samplers. Wrap them in \
                 `stopGradient`, or take differences of samples"
            }
            _ => return None,
        })
    };
    let mut first = None;
    function.body.for_each_instruction(|instruction| {
        first = first.or_else(|| Some((problem(instruction)?, instruction.span)));
    });
    let Some((problem, span)) = first else { return Ok(()) };
    let place = [(span.start as usize..span.end as usize, "")];
    let message = format!("the kernel cannot be differentiated: {problem}");
    Err(setting.entry.module().parsed().sources.error(ErrorKind::Invalid, &message, place, Vec::new()))
}
