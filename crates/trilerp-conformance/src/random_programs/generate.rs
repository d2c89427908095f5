//! Writes random WGSL programs that end and have no data race.
//!
//! Variables start uniform, constant or different in each invocation, so that all three kinds of branch occur.

use std::fmt::Write;

use fastrand::Rng;

/// The output words that belong to each invocation.
pub const WORDS_EACH: usize = 8;
const HELPERS: usize = 2;

/// What a program may contain. Each style takes another route through the compiler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Branches and early exits, which a GPU coarsens.
    Straight,
    /// Also loops and local arrays.
    Loops,
    /// Also workgroup memory, with barriers that not every invocation need reach.
    Barriers,
}

/// How much a program may rely on.
#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    /// All that trilerp defines.
    SameBits,
    /// The same, but for the results of floats.
    Integers,
    /// What WGSL itself defines on integers, so no index is out of range.
    #[cfg_attr(not(feature = "wgpu"), allow(dead_code))]
    Portable,
}

const DECLARATIONS: &str = "
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage, read_write> counters: array<atomic<u32>, 4>;
@group(0) @binding(3) var<uniform> settings: vec4u;
@group(0) @binding(4) var image: texture_2d<f32>;
@group(0) @binding(5) var smp: sampler;
var<workgroup> exchange: array<u32, 16>;
var<private> own: u32;
var<private> lane: u32;
var<private> trace: u32;

// The sign and payload of a NaN are not promised.
fn bits_of(x: f32) -> u32 { return select(0x7fc00000u, bitcast<u32>(x), x == x); }
";

struct Writer {
    random: Rng,
    style: Style,
    has_floats: bool,
    /// How far an index may pass the end.
    overreach: u32,
    text: String,
    /// The helpers that may be called: those before this one.
    callable: usize,
    in_helper: bool,
    /// The counters of the enclosing loops.
    counters: Vec<String>,
    can_break: bool,
    statements_left: usize,
}

pub fn program(style: Style, rules: Rules, seed: u64) -> String {
    let has_floats = rules == Rules::SameBits;
    let mut writer = Writer {
        random: Rng::with_seed(seed ^ (style as u64) << 32),
        style,
        has_floats,
        overreach: (rules != Rules::Portable).into(),
        text: DECLARATIONS.to_owned(),
        callable: 0,
        in_helper: true,
        counters: Vec::new(),
        can_break: false,
        statements_left: 0,
    };
    for index in 0..HELPERS {
        writer.line(format!("fn helper{index}(first: u32, second: ptr<function, u32>) -> u32 {{"));
        writer.body("first", "*second", 4);
        writer.line("*second ^= a1; return a0 + a2 + bits_of(x0); }".into());
        writer.callable += 1;
    }
    writer.in_helper = false;
    // A sample that no optimiser can drop, so that the plan's path shows in every program's code.
    let first =
        if has_floats { "bits_of(textureSampleLevel(image, smp, vec2f(id.xy) / 9.0, 0.0).x)" } else { "0u" };
    writer.line(format!(
        "@compute @workgroup_size(8, 2) fn main(@builtin(global_invocation_id) id: vec3u, \
         @builtin(local_invocation_index) index: u32, @builtin(workgroup_id) group: vec3u) {{
         own = (id.y * 24u + id.x) * {WORDS_EACH}u; lane = index;
         output[own] = 1u | {first}; atomicAdd(&counters[0], 1u);"
    ));
    writer.body(
        "input[id.x + id.y * 7u]",
        "group.x + group.y",
        if style == Style::Straight { 9 } else { 24 },
    );
    writer.line(
        "output[own + 1u] = a0; output[own + 2u] = a1 ^ trace; output[own + 3u] = a2 + 3u * a3;
         output[own + 4u] = bits_of(x0) ^ bits_of(x1); }"
            .into(),
    );
    writer.text
}

impl Writer {
    fn line(&mut self, line: String) {
        _ = writeln!(self.text, "{line}");
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn body(&mut self, first: &str, second: &str, statements: usize) {
        let constant = self.random.u32(..6);
        self.line(format!(
            "var a0 = {first}; var a1 = {second}; var a2 = settings.x; var a3 = {constant}u;
             var x0 = f32(a0 & 1023u) * 0.00390625; var x1 = 0.75; var table = array(a0, a1, 2u, 3u, a2);"
        ));
        self.statements_left = statements;
        while self.statements_left > 0 {
            self.statement(0);
        }
    }

    /// Never a constant expression, which naga would refuse to let overflow.
    fn integer(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.random.choice(&self.counters).cloned() {
                Some(counter) if self.random.u32(..3) == 0 => counter,
                _ => self.pick(&["a0", "a1", "a2", "a3", "lane", "settings.y", "settings.z"]).to_owned(),
            };
        }
        let [a, b] = [depth - 1, self.random.u32(..depth)].map(|depth| self.integer(depth));
        match self.random.u32(..14) {
            0..3 => format!("({a} {} {b})", self.pick(&["+", "-", "*", "&", "|", "^", "/", "%", "<<", ">>"])),
            3..5 => format!(
                "({a} {} {}u)",
                self.pick(&["+", "*", "&", "/", "%", "<<", ">>"]),
                self.random.u32(1..17)
            ),
            5 => format!("u32(i32({a}) {} i32({b}))", self.pick(&["/", "%", "*", "-"])),
            6 => format!("u32(i32({a}) >> {b})"),
            7 => format!("{}({a}, {b})", self.pick(&["min", "max"])),
            8 => format!("select({a}, {b}, {})", self.condition(depth - 1)),
            9 => format!("input[{a} & {}u]", 127 + 128 * self.overreach),
            10 => format!("{}({a})", self.pick(&["countOneBits", "reverseBits", "firstLeadingBit", "~"])),
            11 if self.has_floats => format!("{}({})", self.pick(&["u32", "bits_of"]), self.float(depth - 1)),
            12 if self.style != Style::Straight => format!("table[{a} % {}u]", 5 + self.overreach),
            _ => format!("vec3u({a}, a3, 7u)[{b} % {}u]", 3 + self.overreach),
        }
    }

    fn float(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.pick(&["x0", "x1", "f32(a1 & 15u)", "f32(settings.w)"]).to_owned();
        }
        let [a, b] = [depth - 1, self.random.u32(..depth)].map(|depth| self.float(depth));
        match self.random.u32(..12) {
            0..3 => format!("({a} {} {b})", self.pick(&["+", "-", "*", "/"])),
            3..5 => format!(
                "({a} {} {})",
                self.pick(&["+", "-", "*", "/"]),
                self.pick(&["1.0", "-2.0", "0.3", "4.0"])
            ),
            5..7 => format!("({a} * {b} {} x1)", self.pick(&["+", "-"])),
            7 => format!("{}({a}, {b})", self.pick(&["min", "max", "step"])),
            8..10 => format!("{}({a})", self.pick(&["floor", "round", "sqrt", "abs", "fract", "sign", "-"])),
            10 => format!("{}({a})", self.pick(&["sin", "exp2", "saturate"])),
            _ => format!("textureSampleLevel(image, smp, vec2f({a}, {b}), 0.0).x"),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 5 } else { 8 }) {
            0..2 => format!("(({} & {}u) == 0u)", self.integer(depth), self.random.u32(1..4)),
            2 => format!(
                "(({}) {} ({}))",
                self.integer(depth),
                self.pick(&["<=", ">=", "!="]),
                self.integer(0)
            ),
            3 => format!("(settings.{} >= 4u)", self.pick(&["x", "y", "z", "w"])),
            4 if !self.has_floats => format!("(a0 < {})", self.integer(depth)),
            4 => format!("({} <= {})", self.float(depth), self.float(0)),
            5 => format!("!{}", self.condition(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.pick(&["&&", "||"]),
                self.condition(depth - 1)
            ),
        }
    }

    /// Statements and a closing brace. It may end by leaving.
    fn block(&mut self, depth: u32) {
        (0..self.random.u32(..4)).for_each(|_| self.statement(depth + 1));
        let exit = match self.random.u32(..10) {
            0 if self.in_helper => format!("return {};", self.integer(1)),
            0 => format!("output[own + 5u] = {} ^ trace; return;", self.integer(1)),
            1 | 2 if self.can_break => "break;".into(),
            3 | 4 if !self.counters.is_empty() => "continue;".into(),
            _ => String::new(),
        };
        self.line(format!("{exit} }}"));
    }

    fn statement(&mut self, depth: u32) {
        if self.statements_left == 0 {
            return;
        }
        self.statements_left -= 1;
        let (variable, value) = (self.random.u32(..4), self.integer(2));
        let line = match self.random.u32(..if depth < 4 { 20 } else { 11 }) {
            0 | 1 if self.has_floats => format!("x{} = {};", variable / 2, self.float(2)),
            2 => format!("trace = trace * 31u + {value};"),
            3 => format!("output[own + 6u + (a{variable} & 1u)] += {value};"),
            4 => format!("atomicAdd(&counters[a{variable} % {}u], {value});", 4 + self.overreach),
            5 if self.callable > 0 => {
                format!("a0 = helper{}({value}, &a{variable});", self.random.usize(..self.callable))
            }
            6 if self.style != Style::Straight => {
                format!("table[a{variable} % {}u] = {value};", 5 + self.overreach)
            }
            7 | 8 if self.style == Style::Barriers => format!(
                "exchange[lane] = {value}; workgroupBarrier(); a{variable} += {}; workgroupBarrier();",
                self.pick(&["exchange[(lane + 5u) % 16u]", "workgroupUniformLoad(&exchange[3])"])
            ),
            11..15 => return self.branch(depth),
            15 => return self.switch(depth),
            16..20 if self.style != Style::Straight => return self.repeat(depth),
            _ => format!("a{variable} = {value};"),
        };
        self.line(line);
    }

    fn branch(&mut self, depth: u32) {
        let condition = self.condition(1);
        self.line(format!("if {condition} {{"));
        self.block(depth);
        if self.random.bool() {
            self.line("else {".into());
            self.block(depth);
        }
    }

    fn switch(&mut self, depth: u32) {
        let (selector, outer) = (self.integer(1), std::mem::replace(&mut self.can_break, true));
        self.line(format!("switch {selector} % 5u {{"));
        for clause in ["case 0u, 3u", "default", "case 1u"] {
            self.line(format!("{clause} {{"));
            self.block(depth);
        }
        self.line("}".into());
        self.can_break = outer;
    }

    fn repeat(&mut self, depth: u32) {
        let counter = format!("i{}", self.statements_left);
        let bound = match self.random.u32(..3) {
            0 => format!("{}u", self.random.u32(..5)),
            1 => "settings.w".to_owned(),
            _ => format!("({} % 5u)", self.integer(1)),
        };
        let tests_first = self.random.bool();
        self.line(match tests_first {
            true => format!("for (var {counter} = 0u; {counter} < {bound}; {counter}++) {{"),
            false => format!("{{ var {counter} = 0u; loop {{ {{"),
        });
        let outer = std::mem::replace(&mut self.can_break, true);
        self.counters.push(counter.clone());
        self.statement(depth + 1);
        self.block(depth);
        if !tests_first {
            self.line(format!("continuing {{ {counter}++; break if {counter} >= {bound}; }} }} }}"));
        }
        self.counters.pop();
        self.can_break = outer;
    }
}
