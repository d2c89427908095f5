//! The text form of the IR.

use std::fmt::{self, Display, Formatter};

use super::{Control, Function, Instruction, Op, Region, Scalar, Space, Statement, Step, Texel, Value};

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, memory) in self.used_memories() {
            let space = match &memory.space {
                Space::Private => "private".to_owned(),
                Space::Workgroup => "workgroup".to_owned(),
                Space::Constant(_) => "constant".to_owned(),
                Space::Inline(binding) => format!("inline({binding})"),
                Space::Buffer { binding, written: false } => format!("buffer({binding})"),
                Space::Buffer { binding, written: true } => format!("buffer({binding}, written)"),
            };
            writeln!(f, "m{}: {space} {}", id.index(), memory.ty)?;
        }
        writeln!(f, "L0: function({}) {{", self.definitions_text(&self.parameters))?;
        self.write_region(f, &self.body, 1)?;
        writeln!(f, "}}")
    }
}

impl Function {
    fn value_text(&self, value: Value) -> String {
        let ty = self.ty(value);
        match (self.constant(value), ty) {
            (None, _) => format!("v{}", value.index()),
            (Some(bits), Scalar::Bool) => (bits != 0).to_string(),
            (Some(bits), Scalar::I32) => format!("{}{ty}", bits as i32),
            (Some(bits), Scalar::I64) => format!("{}{ty}", bits as i64),
            (Some(bits), Scalar::U32 | Scalar::U64) => format!("{bits}{ty}"),
            (Some(bits), Scalar::F16) => format!("{:?}{ty}", half::f16::from_bits(bits as u16)),
            (Some(bits), Scalar::F32) => format!("{:?}{ty}", f32::from_bits(bits as u32)),
            (Some(bits), Scalar::F64) => format!("{:?}{ty}", f64::from_bits(bits)),
        }
    }

    fn values_text(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.value_text(value)).collect::<Vec<_>>().join(", ")
    }

    fn definitions_text(&self, values: &[Value]) -> String {
        values
            .iter()
            .map(|&value| format!("v{}: {}", value.index(), self.ty(value)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub(super) fn instruction_text(&self, instruction: &Instruction) -> String {
        let Instruction { op, operands, results, .. } = instruction;
        let results =
            if results.is_empty() { String::new() } else { format!("{} = ", self.definitions_text(results)) };
        let (name, place) = match *op {
            Op::Pure(op) => (format!("{op:?}"), None),
            Op::Texel(Texel::Load { bytes, skip, .. }) => {
                (format!("texel.load {bytes} bytes at +{skip}"), None)
            }
            Op::Texel(Texel::Store { bytes, skip, .. }) => {
                (format!("texel.store {bytes} bytes at +{skip}"), None)
            }
            Op::Texel(op) => (format!("texel.{op:?}"), None),
            Op::Load(place) => ("load".to_owned(), Some(place)),
            Op::Store(place) => ("store".to_owned(), Some(place)),
            Op::Atomic(atomic, place) => (format!("atomic.{atomic:?}"), Some(place)),
            Op::Clear(memory) => (format!("clear m{}", memory.index()), None),
            Op::Call(routine) => (format!("call {}", routine.name()), None),
            _ => (format!("{op:?}"), None),
        };
        let mut text = results + &name.to_lowercase();
        let (guard, mut rest) = operands.split_at(usize::from(op.is_guarded()).min(operands.len()));
        if let Some(place) = place.map(|place| self.place(place)) {
            text += &format!(" m{}", place.memory.index());
            for step in &place.steps {
                text += &match step {
                    Step::Fixed { index, .. } => format!(".{index}"),
                    Step::Indexed { .. } => {
                        format!("[{}]", self.values_text(rest.split_off(..1).unwrap_or_default()))
                    }
                };
            }
        }
        if !rest.is_empty() {
            text += &format!(" {}", self.values_text(rest));
        }
        if guard.iter().any(|&guard| self.constant(guard) != Some(1)) {
            text += &format!(" if {}", self.values_text(guard));
        }
        text
    }

    fn write_region(&self, f: &mut Formatter<'_>, region: &Region, depth: usize) -> fmt::Result {
        let indent = "  ".repeat(depth);
        for statement in &region.statements {
            let construct = match statement {
                Statement::Instruction(instruction) => {
                    writeln!(f, "{indent}{}", self.instruction_text(instruction))?;
                    continue;
                }
                Statement::Construct(construct) => construct,
            };
            let head = match &construct.control {
                Control::Block => "block".to_owned(),
                Control::If(condition) => format!("if {}", self.value_text(*condition)),
                Control::Loop(initial) => format!("loop from ({})", self.values_text(initial)),
            };
            writeln!(
                f,
                "{indent}L{}({}): {head} {{",
                construct.label.index(),
                self.definitions_text(&construct.values)
            )?;
            for (index, region) in construct.regions.iter().enumerate() {
                if index > 0 {
                    writeln!(f, "{indent}}} else {{")?;
                }
                self.write_region(f, region, depth + 1)?;
            }
            writeln!(f, "{indent}}}")?;
        }
        match &region.jump {
            Some(jump) => {
                writeln!(f, "{indent}jump L{}({})", jump.target.index(), self.values_text(&jump.values))
            }
            None => Ok(()),
        }
    }
}
