//! The printer for C-like languages. It adds the guards that give C's operators WGSL's meaning.

use super::{Dialect, KERNEL_NAME};
use crate::Program;
use crate::ir::{
    Argument, Construct, Control, Function, Id, Instruction, Jump, Label, MemoryId, Op, Place, Pure, Region,
    Scalar, Space, Statement, Texel, Value,
};

struct Printer<'a> {
    program: &'a Program,
    function: &'a Function,
    dialect: &'a Dialect,
    text: String,
    depth: usize,
    label_values: Vec<&'a [Value]>,
    is_targeted: Vec<bool>,
}

/// Indenting further would only make deep nests quadratic in size.
const MAX_INDENT: usize = 24;

pub(super) fn print(program: &Program, dialect: &Dialect) -> String {
    let (function, labels) = (&program.function, program.function.labels as usize);
    let (label_values, is_targeted) = (vec![&[][..]; labels], vec![false; labels]);
    let mut printer = Printer {
        program,
        function,
        dialect,
        text: dialect.prelude.to_owned(),
        depth: 0,
        label_values,
        is_targeted,
    };
    printer.arguments();
    printer.constants();
    printer.open(&format!(
        "\n{} {KERNEL_NAME}(const Arguments arguments)",
        fill(dialect.kernel, &[program.threads().to_string()])
    ));
    printer.variables();
    printer.region(&function.body, Label::EXIT);
    printer.close();
    printer.text
}

/// Replaces each `$N` in a template.
fn fill(template: &str, operands: &[String]) -> String {
    let mut pieces = template.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| text + &operands[usize::from(piece.as_bytes()[0] - b'0')] + &piece[1..])
}

/// The template of an operation that C has an operator for.
fn operator(op: Pure, ty: Scalar) -> String {
    let symbol = match op {
        Pure::Add => "+",
        Pure::Sub | Pure::Neg => "-",
        Pure::Mul => "*",
        Pure::Div => "/",
        Pure::Rem => "%",
        Pure::And => "&",
        Pure::Or => "|",
        Pure::Xor => "^",
        Pure::Eq => "==",
        Pure::Ne => "!=",
        Pure::Lt => "<",
        _ => "<=",
    };
    let (unsigned, count_mask) = (ty.unsigned(), 8 * ty.bytes() - 1);
    match op {
        // Signed overflow wraps.
        Pure::Add | Pure::Sub | Pure::Mul if ty.is_signed() => {
            format!("({ty})(({unsigned})$0 {symbol} ({unsigned})$1)")
        }
        Pure::Neg if ty.is_integer() => format!("({ty})(0 - ({unsigned})$0)"),
        Pure::Neg => "-$0".to_owned(),
        Pure::Abs if ty.is_signed() => format!("($0 < 0 ? ({ty})(0 - ({unsigned})$0) : $0)"),
        Pure::Abs => "$0".to_owned(),
        // Dividing by one gives WGSL's answers where C has none.
        Pure::Div | Pure::Rem if ty.is_signed() => {
            format!(
                "$0 {symbol} ($1 == 0 || ($1 == -1 && ({unsigned})$0 == ({unsigned})1 << {count_mask}) ? 1 : $1)"
            )
        }
        Pure::Div | Pure::Rem if ty.is_integer() => format!("$0 {symbol} ($1 == 0 ? 1 : $1)"),
        Pure::Not => (if ty == Scalar::Bool { "!$0" } else { "~$0" }).to_owned(),
        Pure::Shl => format!("({ty})(({unsigned})$0 << ($1 & {count_mask}))"),
        Pure::Shr => format!("$0 >> ($1 & {count_mask})"),
        Pure::Select => "$2 ? $0 : $1".to_owned(),
        Pure::Convert(to) | Pure::Bitcast(to) => format!("({to})$0"),
        _ => format!("$0 {symbol} $1"),
    }
}

impl<'a> Printer<'a> {
    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("  ", self.depth.min(MAX_INDENT)).chain([line, "\n"]));
    }

    fn open(&mut self, head: &str) {
        self.line(format!("{head} {{").trim_start_matches(' '));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn value(&self, value: Value) -> String {
        let ty = self.function.ty(value);
        let Some(bits) = self.function.constant(value) else { return format!("v{}", value.index()) };
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        let text = match ty {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::I32 if bits as i32 != i32::MIN => (bits as i32).to_string(),
            Scalar::U32 => format!("{bits}u"),
            Scalar::F32 if single.is_normal() || single == 0.0 => format!("{single:?}f"),
            Scalar::F64 if double.is_normal() || double == 0.0 => format!("{double:?}"),
            Scalar::F32 | Scalar::F64 => {
                self.pure(Pure::Bitcast(ty), ty.unsigned(), &[format!("({}){bits:#x}", ty.unsigned())])
            }
            _ => format!("(({ty}){bits:#x})"),
        };
        if text.starts_with('-') { format!("({text})") } else { text }
    }

    fn values(&self, values: &[Value]) -> Vec<String> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn pure(&self, op: Pure, ty: Scalar, operands: &[String]) -> String {
        fill(&(self.dialect.pure)(op, ty).unwrap_or_else(|| operator(op, ty)), operands)
    }

    fn argument(&self, argument: Argument) -> String {
        let slot = self.program.slots.iter().find(|slot| slot.argument == argument);
        format!("arguments.at{}", slot.expect("every argument that is read has a slot").offset)
    }

    fn arguments(&mut self) {
        self.open("\nstruct alignas(16) Arguments");
        for slot in &self.program.slots {
            let field = match slot.argument {
                Argument::Inline(_) => format!("alignas(16) char at{}[{}];", slot.offset, slot.bytes),
                argument => format!("{} at{};", argument.ty(), slot.offset),
            };
            self.line(&format!("{field} // {:?}", slot.argument));
        }
        self.depth -= 1;
        self.line("};");
    }

    fn constants(&mut self) {
        for (id, memory) in self.function.used_memories() {
            let Space::Constant(bytes) = &memory.space else { continue };
            self.open(&format!("\nalignas(16) {} u32 m{}[] =", self.dialect.constant, id.index()));
            for row in bytes.chunks(32) {
                let word = |bytes: &[u8]| {
                    format!("{:#x},", bytes.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)))
                };
                self.line(&row.chunks(4).map(word).collect::<Vec<_>>().join(" "));
            }
            self.depth -= 1;
            self.line("};");
        }
    }

    fn variables(&mut self) {
        for (id, memory) in self.function.used_memories() {
            let (id, bytes) = (id.index(), memory.ty.size.next_multiple_of(16));
            let line = match memory.space {
                Space::Private => format!("alignas(16) char m{id}[{bytes}];"),
                Space::Workgroup => format!("alignas(16) {} char m{id}[{bytes}];", self.dialect.workgroup),
                Space::Inline(binding) => {
                    format!("const char* const m{id} = {};", self.argument(Argument::Inline(binding)))
                }
                Space::Buffer { binding, .. } => {
                    format!(
                        "char* const m{id} = {};",
                        fill(self.dialect.pointer, &[self.argument(Argument::Address(binding))])
                    )
                }
                Space::Constant(_) => continue,
            };
            self.line(&line);
        }
    }

    /// `owner` is the label that control reaches by falling off the region's end.
    fn region(&mut self, region: &'a Region, owner: Label) {
        for statement in &region.statements {
            match statement {
                Statement::Instruction(instruction) => self.instruction(instruction),
                Statement::Construct(construct) => self.construct(construct),
            }
        }
        if let Some(jump) = &region.jump {
            self.jump(jump, owner);
        }
    }

    fn jump(&mut self, jump: &Jump, owner: Label) {
        let receivers = self.label_values[jump.target.index()];
        // A loop's parameters change all at once, so one that is passed on is read first.
        let mut values = self.values(&jump.values);
        for (position, (text, &value)) in values.iter_mut().zip(&jump.values).enumerate() {
            if receivers.first().is_some_and(|&first| first <= value)
                && receivers[..position].contains(&value)
            {
                self.line(&format!("const {} {text}_{position} = {text};", self.function.ty(value)));
                *text += &format!("_{position}");
            }
        }
        for (&receiver, value) in receivers.iter().zip(values) {
            self.line(&format!("{} = {value};", self.value(receiver)));
        }
        match jump.target {
            target if target == owner => {}
            Label::EXIT => self.line("return;"),
            target => {
                self.is_targeted[target.index()] = true;
                self.line(&format!("goto L{};", target.index()));
            }
        }
    }

    fn construct(&mut self, construct: &'a Construct) {
        let label = construct.label;
        self.label_values[label.index()] = &construct.values;
        for (position, &value) in construct.values.iter().enumerate() {
            let initial = if construct.is_loop() {
                format!(" = {}", self.value(construct.operands()[position]))
            } else {
                String::new()
            };
            self.line(&format!("{} {}{initial};", self.function.ty(value), self.value(value)));
        }
        if construct.is_loop() {
            self.open("for (;;)");
            self.line(self.dialect.may_not_end);
        }
        match construct.control {
            Control::If(condition) => self.open(&format!("if ({})", self.value(condition))),
            _ => self.open(""),
        }
        self.region(&construct.regions[0], label);
        let has_work = |region: &&Region| {
            !region.statements.is_empty()
                || region.jump.as_ref().is_some_and(|jump| jump.target != label || !jump.values.is_empty())
        };
        if let Some(region) = construct.regions.get(1).filter(has_work) {
            self.depth -= 1;
            self.open("} else");
            self.region(region, label);
        }
        self.close();
        if self.is_targeted[label.index()] {
            self.line(&format!("L{}:;", label.index()));
        }
        if construct.is_loop() {
            self.close();
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let Instruction { op, operands, results, .. } = instruction;
        let texts = self.values(operands);
        let expression = match *op {
            Op::Pure(op) => self.pure(op, self.function.ty(operands[0]), &texts),
            Op::Argument(argument) => self.argument(argument),
            Op::Id(id) => (self.dialect.id)(id),
            Op::Any => fill(self.dialect.any, &texts),
            Op::Uniform => texts[0].clone(),
            Op::Barrier => return self.line(self.dialect.barrier),
            Op::Call(_) => unreachable!("the library is inlined before printing"),
            _ => return self.guarded(instruction, &texts),
        };
        self.line(&format!(
            "const {} {} = {expression};",
            self.function.ty(results[0]),
            self.value(results[0])
        ));
    }

    fn guarded(&mut self, instruction: &Instruction, texts: &[String]) {
        let results = self.values(&instruction.results);
        if let Some(&first) = instruction.results.first() {
            let zeros: Vec<_> = results.iter().map(|result| format!("{result} = 0")).collect();
            self.line(&format!("{} {};", self.function.ty(first), zeros.join(", ")));
        }
        let body = match instruction.op {
            Op::Load(place) | Op::Store(place) => self.access(self.function.place(place), texts, &results),
            Op::Atomic(atomic, place) => {
                let place = self.function.place(place);
                let operands =
                    [&[self.address(place, texts)], &texts[1 + place.strides().count()..]].concat();
                let access = fill(&(self.dialect.atomic)(atomic, place.scalar), &operands);
                results.first().map_or(format!("{access};"), |result| format!("{result} = {access};"))
            }
            Op::Clear(memory) => self.clear(memory),
            Op::Texel(texel) => self.texel(texel, &texts[1..], &results),
            op => unreachable!("{op:?} has no guard"),
        };
        let condition = if texts[0] == "true" { String::new() } else { format!("if ({}) ", texts[0]) };
        self.line(&format!("{condition}{{ {body} }}"));
    }

    fn clear(&self, id: MemoryId) -> String {
        let memory = &self.function.memories[id.index()];
        let (name, words) = (format!("m{}", id.index()), memory.ty.size.div_ceil(4));
        if memory.space == Space::Private {
            return format!("for (u32 i = 0; i < {}; i++) {name}[i] = 0;", memory.ty.size);
        }
        let (thread, threads) = ((self.dialect.id)(Id::Thread(0)), self.program.threads());
        format!("for (u32 i = {thread}; i < {words}; i += {threads}) ((u32*){name})[i] = 0;")
    }

    /// A pointer to the first byte of a place.
    fn address(&self, place: &Place, texts: &[String]) -> String {
        let is_buffer = matches!(self.function.memories[place.memory.index()].space, Space::Buffer { .. });
        let widen = if is_buffer { "(u64)" } else { "" };
        let steps = texts[1..]
            .iter()
            .zip(place.strides())
            .map(|(index, stride)| format!(" + {widen}{index} * {stride}"));
        format!("((char*)m{}{} + {})", place.memory.index(), steps.collect::<String>(), place.offset())
    }

    fn access(&self, place: &Place, texts: &[String], results: &[String]) -> String {
        let address = self.address(place, texts);
        if results.is_empty() {
            return self.store(&address, place.scalar, &texts[texts.len() - place.width as usize..]);
        }
        let memory = &self.function.memories[place.memory.index()];
        let mut text = self.load(
            &address,
            place.scalar,
            results,
            matches!(memory.space, Space::Buffer { written: false, .. }),
        );
        // Another thread could change an index between its check and its use.
        if let Some(pin) =
            (self.dialect.pin)(place.scalar).filter(|_| memory.is_mutable() && memory.space != Space::Private)
        {
            text.extend(results.iter().map(|result| format!(" {}", fill(pin, std::slice::from_ref(result)))));
        }
        text
    }

    /// Splits scalars that lie side by side into aligned accesses of up to 16 bytes: each one's pointer and scalars.
    fn pieces<'t>(
        &self,
        address: &str,
        ty: Scalar,
        mut scalars: &'t [String],
    ) -> Vec<(String, String, &'t [String])> {
        let (mut pieces, mut offset) = (Vec::new(), 0);
        while !scalars.is_empty() {
            let count = (16 / ty.bytes()).min(1 << scalars.len().ilog2());
            let name = (self.dialect.vector)(ty, count);
            let (piece, rest) = scalars.split_at(count as usize);
            pieces.push((format!("({name}*)({address} + {offset})"), name, piece));
            (scalars, offset) = (rest, offset + count * ty.bytes());
        }
        pieces
    }

    fn load(&self, address: &str, ty: Scalar, results: &[String], read_only: bool) -> String {
        let load = |(pointer, name, results): (String, String, &[String])| match results {
            // Scalars have the same loads in every dialect.
            [result] => {
                let scalar = if ty == Scalar::Bool { "unsigned char".to_owned() } else { ty.to_string() };
                format!("{result} = {};", self.dereference(&pointer.replacen(&name, &scalar, 1), read_only))
            }
            _ => unpack(&name, &self.dereference(&pointer, read_only), results),
        };
        self.pieces(address, ty, results).into_iter().map(load).collect::<Vec<_>>().join(" ")
    }

    fn dereference(&self, pointer: &str, read_only: bool) -> String {
        fill(if read_only { self.dialect.read_only_load } else { "*$0" }, &[pointer.to_owned()])
    }

    fn store(&self, address: &str, ty: Scalar, values: &[String]) -> String {
        let store = |(pointer, name, values): (String, String, &[String])| {
            format!("*{pointer} = make_{name}({});", values.join(", "))
        };
        self.pieces(address, ty, values).into_iter().map(store).collect::<Vec<_>>().join(" ")
    }

    fn texel(&self, texel: Texel, texts: &[String], results: &[String]) -> String {
        let (Texel::Load { bytes, skip, .. } | Texel::Store { bytes, skip }) = texel else {
            let call = fill(&(self.dialect.texture)(texel), texts);
            let ty = if let Texel::Filter { .. } = texel { Scalar::F32 } else { Scalar::U32 };
            return if results.is_empty() {
                call + ";"
            } else {
                unpack(&(self.dialect.vector)(ty, 4), &call, results)
            };
        };
        let address = format!("({} + {} + {skip})", fill(self.dialect.pointer, &texts[..1]), texts[1]);
        // These types stand for any one byte, and any two.
        let ty = [Scalar::Bool, Scalar::F16, Scalar::U32][bytes.min(4).ilog2() as usize];
        match texel {
            Texel::Load { mutable, .. } => self.load(&address, ty, results, !mutable),
            _ => self.store(&address, ty, &texts[2..]),
        }
    }
}

/// Assigns the components of a vector.
fn unpack(ty: &str, vector: &str, results: &[String]) -> String {
    let assignments =
        results.iter().zip("xyzw".chars()).map(|(result, component)| format!(" {result} = t.{component};"));
    format!("{{ const {ty} t = {vector};{} }}", assignments.collect::<String>())
}
