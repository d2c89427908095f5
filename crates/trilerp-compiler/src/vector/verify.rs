//! Checks that a unit is well formed:
//!
//! - Every value is defined once, and its definition dominates its uses.
//! - Operands and results have the types that their operation takes and gives, and no scalar is a float.
//! - Every operation and every access is one that the unit's features allow.
//! - A jump suits its target's parameters, and nothing else goes where a branch does.

use super::dominators::{immediate_dominators, intervals, predecessors};
use super::{
    Access, Exit, Function, Instruction, MaskedAccess, Op, Transfer, Type, Unit, Value, is_primitive,
};
use crate::ir::{Scalar, meaning};

/// Says what is wrong with a unit.
pub fn verify(unit: &Unit) -> Result<(), String> {
    unit.functions
        .iter()
        .enumerate()
        .try_for_each(|(index, function)| Verifier { unit, function, index }.check())
}

struct Verifier<'a> {
    unit: &'a Unit,
    function: &'a Function,
    index: usize,
}

impl Verifier<'_> {
    fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.function.ty(value)).collect()
    }

    fn check(&self) -> Result<(), String> {
        let blocks = &self.function.blocks;
        let predecessors = predecessors(self.function);
        let dominated = intervals(&immediate_dominators(&predecessors));
        let mut homes = vec![None; self.function.definitions.len()];
        for (index, block) in blocks.iter().enumerate() {
            let read = |homes: &[Option<usize>], values: &[Value]| {
                let is_hidden = |value: &&Value| {
                    self.function.constant(**value).is_none()
                        && !homes[value.index()]
                            .is_some_and(|home| dominated[home].contains(&dominated[index].start))
                };
                let hidden = values.iter().find(is_hidden);
                hidden.map_or(Ok(()), |value| {
                    Err(format!("v{} does not dominate its use in b{index}", value.index()))
                })
            };
            let define = |homes: &mut [Option<usize>], values: &[Value]| {
                values.iter().try_for_each(|&value| {
                    match (homes[value.index()].replace(index), self.function.ty(value)) {
                        (None, ty) if ty.lane != Scalar::F16 && (ty.is_vector || !ty.lane.is_float()) => {
                            Ok(())
                        }
                        _ => Err(format!(
                            "v{} is defined twice, or has a type that there is not",
                            value.index()
                        )),
                    }
                })
            };
            define(&mut homes, &block.parameters)?;
            for instruction in &block.instructions {
                read(&homes, &instruction.operands)?;
                if !self.is_well_typed(instruction) {
                    return Err(format!("`{}` is ill-formed", self.function.instruction_text(instruction)));
                }
                define(&mut homes, &instruction.results)?;
            }
            read(&homes, block.exit.operands())?;
            let suits = match &block.exit {
                Exit::Jump(target, values) => {
                    self.types(values) == self.types(&blocks[target.index()].parameters)
                }
                Exit::Branch(condition, targets) => {
                    let is_own = |target: usize| {
                        predecessors[target] == [index] && blocks[target].parameters.is_empty()
                    };
                    self.function.ty(*condition) == Type::scalar(Scalar::Bool)
                        && targets.iter().all(|target| is_own(target.index()))
                }
                Exit::Return => true,
            };
            if !suits {
                return Err(format!("the end of b{index} does not suit its targets"));
            }
        }
        Ok(())
    }

    fn is_well_typed(&self, Instruction { op, operands, results }: &Instruction) -> bool {
        const ADDRESS: Type = Type::scalar(Scalar::U64);
        const WORD: Type = Type::scalar(Scalar::U32);
        const WORDS: Type = Type::vector(Scalar::U32);
        const PAIRS: Type = Type::vector(Scalar::U64);
        let features = self.unit.features;
        let is_table = |table: u32| (table as usize) < self.unit.tables.len();
        match (*op, &self.types(operands)[..], &self.types(results)[..]) {
            (Op::Pure(op), takes @ [first, ..], [result]) => {
                let lanes = Vec::from_iter(takes.iter().map(|ty| ty.lane));
                is_primitive(op, *first, features)
                    && meaning::result_type(op, &lanes) == Some(result.lane)
                    && takes.iter().all(|ty| ty.is_vector == result.is_vector)
            }
            (Op::Least | Op::Most, [a, b], [result]) => a == b && a == result && a.lane.is_float(),
            (Op::Truncate(to), [from], [result]) => {
                let exists =
                    to == Scalar::I32 || features.converts_all_integers && to.bytes() <= from.lane.bytes();
                exists && from.lane.is_float() && to.is_integer() && *result == Type::vector(to)
            }
            (Op::Splat, [scalar], [vector]) | (Op::FirstLane, [vector], [scalar]) => {
                !scalar.is_vector && *vector == Type::vector(scalar.lane)
            }
            (Op::TrailingZeros, [WORD], [WORD]) | (Op::MaskBits, [Type::MASK], [WORD]) => true,
            (Op::LowWords | Op::HighWords, [PAIRS], [WORDS]) | (Op::JoinWords, [WORDS, WORDS], [PAIRS]) => {
                true
            }
            (Op::Table(table), [], [WORDS]) | (Op::Permute(table), [WORDS, WORDS], [WORDS]) => {
                is_table(table)
            }
            (Op::Shuffle, [WORDS, WORDS], [WORDS])
            | (Op::Scratch, [], [ADDRESS])
            | (Op::Evaluate(_), [], []) => true,
            (
                Op::Load(Transfer { access: Access::Gathered { .. }, bytes, .. }),
                [ADDRESS, Type::MASK, WORDS],
                gives,
            ) => {
                matches!(
                    (bytes, gives),
                    (1 | 2 | 4, [WORDS]) | (8, [PAIRS]) | (16, [WORDS, WORDS, WORDS, WORDS])
                )
            }
            (Op::Load(transfer), [ADDRESS, mask @ ..], [ty]) => self.can_transfer(transfer, mask, *ty),
            (Op::Store(transfer), [ADDRESS, mask @ .., ty], []) => {
                self.can_transfer(transfer, mask, *ty) && ty.is_vector == (transfer.access != Access::Uniform)
            }
            (Op::AtomicAdd, [ADDRESS, given @ ..], [old])
            | (Op::CompareExchange, [ADDRESS, _, given @ ..], [old]) => {
                given == [*old] && matches!(*old, WORD | ADDRESS)
            }
            (Op::PickWords | Op::PickBytes, [WORDS, WORDS, WORDS], [WORDS])
            | (Op::PickBytes, [WORDS, WORDS], [WORDS])
            | (Op::StorePieces(4 | 8 | 12 | 16), [ADDRESS, ADDRESS, ADDRESS, ADDRESS, WORDS], []) => {
                features.has_windows
            }
            (Op::Prefetch, [ADDRESS], []) => true,
            (Op::LoadPieces(bytes), addresses, [WORDS]) => {
                let fits = matches!((addresses.len(), bytes), (2, 16 | 24 | 32) | (4, 4 | 8 | 16) | (8, 8));
                fits && features.has_windows && addresses.iter().all(|&ty| ty == ADDRESS)
            }
            (Op::Call(callee), [], []) => (callee as usize) < self.index,
            _ => false,
        }
    }

    fn can_transfer(&self, Transfer { access, bytes, .. }: Transfer, mask: &[Type], ty: Type) -> bool {
        let fits =
            u32::from(bytes) == ty.lane.bytes().max(4) || ty.lane == Scalar::U32 && matches!(bytes, 1 | 2);
        fits && match (access, mask) {
            (Access::Uniform, []) => !ty.is_vector || bytes >= 4 && ty != Type::MASK,
            (Access::Contiguous, []) => ty.is_vector,
            (Access::Masked, [Type::MASK]) if ty.is_vector && ty != Type::MASK => {
                match self.unit.features.masked_access {
                    MaskedAccess::Absent => false,
                    MaskedAccess::Words => bytes >= 4,
                    MaskedAccess::Free => true,
                }
            }
            _ => false,
        }
    }
}
