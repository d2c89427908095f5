//! The built-in functions by which invocations work together: atomics, barriers and subgroup operations.

use naga::{
    AddressSpace, AtomicFunction, Barrier, CollectiveOperation, Direction, Expression, GatherMode,
    PredeclaredType, Scalar, Statement, SubgroupOperation, TypeInner,
};

use super::calls::Arguments;
use super::{Resolver, Value};
use crate::front::diagnostic::Result;
use crate::front::syntax;

/// From what follows `atomic` or `textureAtomic`.
pub(super) fn atomic_function(name: &str) -> Option<AtomicFunction> {
    Some(match name {
        "Add" => AtomicFunction::Add,
        "Sub" => AtomicFunction::Subtract,
        "Min" => AtomicFunction::Min,
        "Max" => AtomicFunction::Max,
        "And" => AtomicFunction::And,
        "Or" => AtomicFunction::InclusiveOr,
        "Xor" => AtomicFunction::ExclusiveOr,
        "Exchange" => AtomicFunction::Exchange { compare: None },
        _ => return None,
    })
}

/// From what follows `subgroup`.
fn collective(name: &str) -> Option<(CollectiveOperation, SubgroupOperation)> {
    use {CollectiveOperation::*, SubgroupOperation::*};
    Some(match name {
        "Add" => (Reduce, Add),
        "Mul" => (Reduce, Mul),
        "Min" => (Reduce, Min),
        "Max" => (Reduce, Max),
        "And" => (Reduce, And),
        "Or" => (Reduce, Or),
        "Xor" => (Reduce, Xor),
        "All" => (Reduce, All),
        "Any" => (Reduce, Any),
        "InclusiveAdd" => (InclusiveScan, Add),
        "InclusiveMul" => (InclusiveScan, Mul),
        "ExclusiveAdd" => (ExclusiveScan, Add),
        "ExclusiveMul" => (ExclusiveScan, Mul),
        _ => return None,
    })
}

impl Resolver<'_> {
    pub(super) fn atomic(
        &mut self,
        arguments: &mut Arguments,
        is_result_used: bool,
    ) -> Result<Option<Value>> {
        let span = arguments.span;
        match &arguments.name["atomic".len()..] {
            "Load" => {
                let (pointer, _) = self.atomic_pointer(arguments)?;
                self.append(Expression::Load { pointer }, span).map(Some)
            }
            "Store" => {
                let (pointer, scalar) = self.atomic_pointer(arguments)?;
                let value = self.value_of(arguments.next()?, scalar)?;
                self.push(Statement::Store { pointer, value }, span).map(|()| None)
            }
            "CompareExchangeWeak" => {
                let (pointer, scalar) = self.atomic_pointer(arguments)?;
                let fun =
                    AtomicFunction::Exchange { compare: Some(self.value_of(arguments.next()?, scalar)?) };
                let value = self.value_of(arguments.next()?, scalar)?;
                let ty = self
                    .module
                    .generate_predeclared_type(PredeclaredType::AtomicCompareExchangeWeakResult(scalar));
                let statement = |result| Statement::Atomic { pointer, fun, value, result: Some(result) };
                self.push_with_result(Expression::AtomicResult { ty, comparison: true }, span, statement)
                    .map(Some)
            }
            other => {
                let Some(fun) = atomic_function(other) else { return arguments.unknown() };
                let (pointer, scalar) = self.atomic_pointer(arguments)?;
                let value = self.value_of(arguments.next()?, scalar)?;
                // Some GPUs have a 64-bit minimum and maximum only with no result.
                let is_extreme = matches!(fun, AtomicFunction::Min | AtomicFunction::Max);
                let mut result = None;
                if is_result_used || !is_extreme || scalar.width != 8 {
                    let ty = self.intern_type_of(value);
                    result = Some(
                        self.append_unemitted(Expression::AtomicResult { ty, comparison: false }, span)?,
                    );
                }
                self.push(Statement::Atomic { pointer, fun, value, result }, span).map(|()| result)
            }
        }
    }

    fn atomic_pointer(&mut self, arguments: &mut Arguments) -> Result<(Value, Scalar)> {
        let written = arguments.next()?;
        let pointer = self.concrete(written)?;
        if let TypeInner::Pointer { base, .. } = *self.type_of(pointer)
            && let TypeInner::Atomic(scalar) = self.module.types[base].inner
        {
            return Ok((pointer, scalar));
        }
        Err(self.mismatch(pointer, "a pointer to an atomic", written.span))
    }

    pub(super) fn barrier(&mut self, arguments: &Arguments) -> Result<()> {
        let barrier = match arguments.name {
            "workgroupBarrier" => Barrier::WORK_GROUP,
            "storageBarrier" => Barrier::STORAGE,
            "textureBarrier" => Barrier::TEXTURE,
            "subgroupBarrier" => Barrier::SUB_GROUP,
            _ => return arguments.unknown(),
        };
        self.push(Statement::ControlBarrier(barrier), arguments.span)
    }

    pub(super) fn uniform_load(&mut self, arguments: &mut Arguments) -> Result<Value> {
        let written = arguments.next()?;
        let pointer = self.concrete(written)?;
        let is_shared = self.type_of(pointer).pointer_space() == Some(AddressSpace::WorkGroup);
        let Some(loaded) = self.type_of(pointer).pointer_base_type().filter(|_| is_shared) else {
            return Err(self.mismatch(pointer, "a pointer to workgroup memory", written.span));
        };
        let ty = match *loaded.inner_with(&self.module.types) {
            TypeInner::Atomic(scalar) => self.intern(TypeInner::Scalar(scalar)),
            _ => self.intern_resolution(loaded),
        };
        let statement = |result| Statement::WorkGroupUniformLoad { pointer, result };
        self.push_with_result(Expression::WorkGroupUniformLoadResult { ty }, arguments.span, statement)
    }

    pub(super) fn subgroup_function(&mut self, arguments: &mut Arguments) -> Result<Value> {
        if arguments.name == "subgroupBallot" {
            let predicate = arguments.optional().map(|predicate| self.condition(predicate)).transpose()?;
            let statement = |result| Statement::SubgroupBallot { result, predicate };
            return self.push_with_result(Expression::SubgroupBallotResult, arguments.span, statement);
        }
        let Some((collective_op, op)) = collective(&arguments.name["subgroup".len()..]) else {
            return self.lane_gather(arguments);
        };
        let argument = self.concrete(arguments.next()?)?;
        let ty = self.intern_type_of(argument);
        let statement =
            |result| Statement::SubgroupCollectiveOperation { op, collective_op, argument, result };
        self.push_with_result(Expression::SubgroupOperationResult { ty }, arguments.span, statement)
    }

    fn lane(&mut self, written: &syntax::Expression) -> Result<Value> {
        let lane = self.value(written)?;
        match self.type_of(lane) {
            TypeInner::Scalar(Scalar::I32 | Scalar::U32 | Scalar::ABSTRACT_INT) => {
                self.cast(lane, Scalar::U32)
            }
            _ => Err(self.mismatch(lane, "an `i32` or a `u32` as the lane", written.span)),
        }
    }

    /// The functions that read a value from another lane.
    pub(super) fn lane_gather(&mut self, arguments: &mut Arguments) -> Result<Value> {
        enum Lane {
            Implied(GatherMode),
            Given(fn(Value) -> GatherMode),
        }
        let lane = match arguments.name {
            "subgroupBroadcastFirst" => Lane::Implied(GatherMode::BroadcastFirst),
            "subgroupBroadcast" => Lane::Given(GatherMode::Broadcast),
            "subgroupShuffle" => Lane::Given(GatherMode::Shuffle),
            "subgroupShuffleUp" => Lane::Given(GatherMode::ShuffleUp),
            "subgroupShuffleDown" => Lane::Given(GatherMode::ShuffleDown),
            "subgroupShuffleXor" => Lane::Given(GatherMode::ShuffleXor),
            "quadBroadcast" => Lane::Given(GatherMode::QuadBroadcast),
            "quadSwapX" => Lane::Implied(GatherMode::QuadSwap(Direction::X)),
            "quadSwapY" => Lane::Implied(GatherMode::QuadSwap(Direction::Y)),
            "quadSwapDiagonal" => Lane::Implied(GatherMode::QuadSwap(Direction::Diagonal)),
            _ => return arguments.unknown(),
        };
        let argument = self.concrete(arguments.next()?)?;
        let mode = match lane {
            Lane::Implied(mode) => mode,
            Lane::Given(mode) => mode(self.lane(arguments.next()?)?),
        };
        let ty = self.intern_type_of(argument);
        let statement = |result| Statement::SubgroupGather { mode, argument, result };
        self.push_with_result(Expression::SubgroupOperationResult { ty }, arguments.span, statement)
    }
}
