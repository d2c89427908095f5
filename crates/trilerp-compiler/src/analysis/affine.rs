//! Finds the integers that step evenly from one lane of a vector to the next. The function must be predicated.
//!
//! Such a value is computed for lane 0 alone, and memory that it indexes needs no gather.

use crate::ir::{Argument, Function, Id, Instruction, Node, Op, Pure, Value};

/// How a value's lanes are related.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    /// Lane `k` holds `first + k * stride`, in wrapping arithmetic, and the low `zeros` bits of `first` are clear.
    /// Only an integer of 32 bits has a stride other than 0.
    Affine {
        stride: u32,
        zeros: u32,
    },
    Varying,
}

impl Shape {
    const UNIFORM: Self = Self::Affine { stride: 0, zeros: 0 };

    pub fn stride(self) -> Option<u32> {
        if let Self::Affine { stride, .. } = self { Some(stride) } else { None }
    }

    /// Whether so many lanes count up from a multiple of their number, and so differ only in their lowest bits.
    pub fn is_aligned(self, lanes: u32) -> bool {
        matches!(self, Self::Affine { stride: 1, zeros } if zeros >= lanes.ilog2())
    }

    /// What is true of both.
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Affine { stride, zeros }, Self::Affine { stride: same, zeros: others })
                if stride == same =>
            {
                Self::Affine { stride, zeros: zeros.min(others) }
            }
            _ => Self::Varying,
        }
    }
}

/// The lanes whose relation is sought.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Span {
    /// So many in a line, which in a regrouped block lies along this axis.
    Line(u32, Option<usize>),
    /// All those of a square vector.
    Square,
    /// Those in one row of it.
    RowOfSquare(u32),
}

struct Analysis<'a> {
    function: &'a Function,
    varying: &'a [bool],
    span: Span,
    lanes: u32,
    /// `None` until the walk reaches a value. A loop's parameter then starts from its first value's shape.
    shapes: Vec<Option<Shape>>,
    has_changed: bool,
}

/// The shape of each value. `varying` says which may differ between lanes at all.
pub(crate) fn shapes(function: &Function, varying: &[bool], span: Span) -> Vec<Shape> {
    let lanes = match span {
        Span::Line(lanes, _) | Span::RowOfSquare(lanes) => lanes,
        Span::Square => 1,
    };
    let constant = |bits: u64| Shape::Affine { stride: 0, zeros: bits.trailing_zeros().min(32) };
    let mut shapes =
        Vec::from_iter(function.definitions.iter().map(|definition| definition.constant.map(constant)));
    function.parameters.iter().for_each(|parameter| shapes[parameter.index()] = Some(Shape::Varying));
    let mut analysis = Analysis { function, varying, span, lanes, shapes, has_changed: true };
    let mut receivers = vec![&[][..]; function.labels as usize];
    while std::mem::take(&mut analysis.has_changed) {
        function.body.walk(&mut |node| match node {
            Node::Instruction(instruction) => {
                let shape = analysis.result_of(instruction);
                instruction.results.iter().for_each(|result| analysis.shapes[result.index()] = Some(shape));
            }
            Node::Construct(construct) => {
                receivers[construct.label.index()] = &construct.values;
                if construct.is_loop() {
                    analysis.pass(&construct.values, construct.operands());
                }
            }
            Node::Jump(jump) => analysis.pass(receivers[jump.target.index()], &jump.values),
        });
    }
    analysis.shapes.into_iter().map(|shape| shape.unwrap_or(Shape::Varying)).collect()
}

impl Analysis<'_> {
    fn shape(&self, value: Value) -> Shape {
        self.shapes[value.index()].unwrap_or(Shape::Varying)
    }

    fn pass(&mut self, receivers: &[Value], values: &[Value]) {
        for (receiver, &value) in receivers.iter().zip(values) {
            let old = self.shapes[receiver.index()];
            let new = Some(old.map_or(self.shape(value), |old| old.join(self.shape(value))));
            self.has_changed |= old != new;
            self.shapes[receiver.index()] = new;
        }
    }

    fn result_of(&self, Instruction { op, operands, results, .. }: &Instruction) -> Shape {
        let Some(&result) = results.first() else { return Shape::Varying };
        let varies = self.varying[result.index()];
        let is_word =
            |value: Value| self.function.ty(value).is_integer() && self.function.ty(value).bytes() == 4;
        match *op {
            Op::Id(Id::Thread(_)) if varies => Shape::Affine { stride: 1, zeros: self.lanes.ilog2() },
            Op::Id(Id::Lane(axis)) => match self.span {
                Span::Square => Shape::Varying,
                Span::RowOfSquare(_) if axis == 1 => Shape::UNIFORM,
                _ => Shape::Affine { stride: 1, zeros: 32 },
            },
            Op::Argument(Argument::BlockSize(axis))
                if self.span == Span::Line(self.lanes, Some(axis.into())) =>
            {
                Shape::Affine { stride: 0, zeros: self.lanes.ilog2() }
            }
            Op::Pure(op) => {
                let is_uniform =
                    !varies || operands.iter().all(|&value| self.shape(value).stride() == Some(0));
                let affine = (is_word(result) && is_word(operands[0]))
                    .then(|| self.arithmetic(op, operands))
                    .flatten();
                affine.unwrap_or(if is_uniform { Shape::UNIFORM } else { Shape::Varying })
            }
            _ if varies => Shape::Varying,
            _ => Shape::UNIFORM,
        }
    }

    fn arithmetic(&self, op: Pure, operands: &[Value]) -> Option<Shape> {
        let affine = |stride, zeros: u32| Some(Shape::Affine { stride, zeros: zeros.min(32) });
        let Shape::Affine { stride, zeros } = self.shape(operands[0]) else { return None };
        let second = *operands.get(1).unwrap_or(&operands[0]);
        let Shape::Affine { stride: other_stride, zeros: other_zeros } = self.shape(second) else {
            return None;
        };
        let lane_bits = self.lanes.ilog2();
        let is_aligned = self.shape(operands[0]).is_aligned(self.lanes);
        let is_unsigned = !self.function.ty(operands[0]).is_signed();
        match (op, self.function.constant(second).map(|bits| bits as u32)) {
            (Pure::Bitcast(_), _) => affine(stride, zeros),
            (Pure::Add, _) => affine(stride.wrapping_add(other_stride), zeros.min(other_zeros)),
            (Pure::Sub, _) => affine(stride.wrapping_sub(other_stride), zeros.min(other_zeros)),
            (Pure::Mul, Some(factor)) => affine(stride.wrapping_mul(factor), zeros + other_zeros),
            (Pure::Mul, None) if stride == 0 && other_stride == 0 => affine(0, zeros + other_zeros),
            (Pure::Shl, Some(count)) => affine(stride.wrapping_shl(count), zeros + count % 32),
            (Pure::And, Some(mask)) if is_aligned && mask.trailing_ones() >= lane_bits => affine(1, zeros),
            (Pure::Shr, Some(count)) if is_aligned && count % 32 >= lane_bits => affine(0, 0),
            (Pure::Div, Some(1..)) if is_aligned && is_unsigned && other_zeros >= lane_bits => affine(0, 0),
            (Pure::Rem, Some(1..)) if is_aligned && is_unsigned && other_zeros >= lane_bits => {
                affine(1, lane_bits)
            }
            (Pure::Select, _) if self.shape(operands[2]).stride() == Some(0) && stride == other_stride => {
                affine(stride, zeros.min(other_zeros))
            }
            _ => None,
        }
    }
}
