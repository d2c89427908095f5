//! Random programs of floats. Each value stays within a few units, and each function within its domain.

use fastrand::Rng;
use trilerp::{Dimension, Filter, Format, Sampler};

use super::trial::Trial;
use crate::probe::{DIMENSIONS, pick, random_sampler};

const FORMATS: [&str; 7] =
    ["r32float", "rg32float", "rgba32float", "rgba16float", "rgb8unorm", "bgra8unorm-srgb", "r16snorm"];
const FILTERS: [Filter; 8] = [
    Filter::Linear,
    Filter::Linear,
    Filter::Linear,
    Filter::Nearest,
    Filter::BSpline,
    Filter::CatmullRom,
    Filter::BSpline2,
    Filter::Lanczos3,
];

/// `#` stands for a float, and `@` for a `u32`.
const ARITHMETIC: &[&str] = &[
    "(0.5 * (# + #))",
    "(0.6 * # - 0.4 * #)",
    "(# * #)",
    "(# / (2.5 + sin(#)))",
    "(-#)",
    "fma(#, #, #) * 0.5",
    "abs(#)",
    "min(#, #)",
    "max(#, #)",
    "clamp(#, -0.6, 0.7)",
    "saturate(#)",
    "mix(#, #, saturate(#))",
    "smoothstep(-1.5, 1.5, #)",
    "fract(#)",
    "(# * sign(#))",
    "select(#, #, # < #)",
    "(# * step(0.1, #))",
    "(# % 0.7)",
    "modf(#).fract",
    "frexp(3.0 + sin(#)).fract",
    "ldexp(#, -i32(@ % 3u))",
    "(0.5 * (floor(#) + #))",
    "radians(30.0 * #)",
];
const MATHS: &[&str] = &[
    "sin(#)",
    "cos(#)",
    "tan(0.7 * sin(#))",
    "asin(0.8 * sin(#))",
    "acos(0.8 * cos(#)) - 1.5",
    "atan(#)",
    "atan2(#, 2.0 + cos(#))",
    "sinh(sin(#))",
    "cosh(sin(#))",
    "tanh(#)",
    "asinh(#)",
    "acosh(2.5 + sin(#))",
    "atanh(0.7 * sin(#))",
    "exp(-abs(#))",
    "exp2(sin(#))",
    "log(2.0 + sin(#))",
    "log2(2.0 + cos(#))",
    "sqrt(1.5 + sin(#))",
    "inverseSqrt(1.5 + cos(#))",
    "pow(1.5 + sin(#), sin(#))",
];
const GEOMETRY: &[&str] = &[
    "0.4 * dot(p, vec3(#, #, 0.5))",
    "length(vec2(#, 0.8))",
    "0.4 * distance(p, vec3(#, 3.0, #))",
    "normalize(vec3(#, #, 1.0)).y",
    "0.5 * cross(p, vec3(#, #, 0.3)).z",
    "0.5 * (params.turn * vec2(#, #))[@ % 2u]",
    "0.5 * determinant(mat2x2(#, #, 0.4, #))",
    "0.3 * (transpose(params.turn) * mat2x2(#, 0.1, 0.2, #))[1].x",
    "0.5 * reflect(p, normalize(vec3(#, 1.0, 0.2))).x",
    "refract(normalize(vec3(#, -1.0, 0.0)), vec3(0.0, 1.0, 0.0), 0.6).x",
    "faceForward(vec2(#, #), vec2(#, 1.0), vec2(1.0, 0.3)).x",
];
const LEAVES: &[&str] = &[
    "v0",
    "v1",
    "v2",
    "v0",
    "v1",
    "v2",
    "p.x",
    "p[@ % 3u]",
    "x[@ % 32u]",
    "x[i]",
    "params.scale",
    "params.shift[@ % 3u]",
    "kept[@ % 4u]",
    "data[2u * i + @ % 2u]",
    "(0.1 * f32(@ % 7u) + 0.03)",
];
const SUBGROUPS: &[&str] = &[
    "0.2 * subgroupAdd(#)",
    "0.2 * subgroupInclusiveAdd(#)",
    "0.2 * subgroupExclusiveAdd(#)",
    "subgroupShuffle(#, @ % 4u)",
    "subgroupShuffleXor(#, 1u)",
    "subgroupShuffleUp(#, 2u)",
    "subgroupBroadcastFirst(#)",
    "quadSwapY(#)",
];

const FUNCTIONS: &str = "
var<private> p: vec3f;
var<private> kept: array<f32, 4>;
fn blend_into(sum: ptr<function, f32>, term: f32) { *sum = 0.6 * *sum + 0.4 * term; }
fn climb(start: f32, most: u32) -> f32 {
    var height = start;
    for (var k = 0u; k < most; k++) {
        if height > 0.55 { return 0.9 * height; }
        height = 0.7 * height + 0.3 * cos(height + p.y);
    }
    return height;
}";

struct Generator {
    random: Rng,
    dimension: Dimension,
    sampler: Sampler,
    has_barriers: bool,
    has_subgroups: bool,
    /// The counters of the open loops.
    counters: Vec<String>,
    /// Whether the whole workgroup is here, so that a barrier may be.
    is_uniform: bool,
    /// Whether the innermost loop may be left early.
    may_break: bool,
    statements_left: usize,
    samples_left: usize,
}

pub(super) fn trial(seed: u64) -> Trial {
    let mut random = Rng::with_seed(seed);
    let format: Format = pick(&mut random, &FORMATS).parse().expect("each is a format");
    let (dimension, filter) = (pick(&mut random, &DIMENSIONS), pick(&mut random, &FILTERS));
    let sampler = random_sampler(&mut random, filter);
    let (is_mipmapped, has_barriers, has_subgroups) =
        (random.bool(), random.u8(..4) == 0, random.u8(..5) == 0);
    let mut generator = Generator {
        random,
        dimension,
        sampler,
        has_barriers,
        has_subgroups,
        counters: Vec::new(),
        is_uniform: true,
        may_break: false,
        statements_left: 10,
        samples_left: 2,
    };
    let statements = generator.statements(5, 3);
    let body = format!(
        "var v0 = x[i];\nvar v1 = params.scale * x[31u - i];\nvar v2 = data[2u * i];\np = params.shift;\n\
         kept[i % 4u] = v0;\n{statements}\ny[2u * i] = v0 + v1 * p.x + v2 * kept[(i + 1u) % 4u];"
    );
    Trial::new(seed, FUNCTIONS, &body, (format, dimension, is_mipmapped), sampler)
}

impl Generator {
    fn index(&mut self) -> String {
        match self.random.usize(..self.counters.len() + 3) {
            0 => "i".into(),
            1 => format!("(lane + {}u)", self.random.u8(..9)),
            2 => "(params.count * id.x + id.y)".into(),
            counter => format!("({} + id.x)", self.counters[counter - 3]),
        }
    }

    fn fill(&mut self, pattern: &str, depth: usize) -> String {
        let part = |letter: char| match letter {
            '#' => self.float(depth),
            '@' => self.index(),
            _ => letter.into(),
        };
        pattern.chars().map(part).collect()
    }

    fn float(&mut self, depth: usize) -> String {
        let patterns = match self.random.u8(..16) {
            _ if depth == 0 => LEAVES,
            0..=2 => LEAVES,
            3..=5 if self.samples_left > 0 => return self.sample(depth - 1),
            3..=8 => MATHS,
            9 => GEOMETRY,
            10 if self.has_subgroups => SUBGROUPS,
            11 => &["climb(#, @ % 5u)", "textureLoad(picture, id.xy)[@ % 2u]"],
            _ => ARITHMETIC,
        };
        let pattern = pick(&mut self.random, patterns);
        format!("({})", self.fill(pattern, depth.saturating_sub(1)))
    }

    fn sample(&mut self, depth: usize) -> String {
        self.samples_left -= 1;
        let (dimension, state) = (self.dimension, self.sampler.state());
        let axes = if dimension.is_cube() { 3 } else { dimension.filtered_axes() };
        let scale = if state.texels { 6.0 } else { 1.0 };
        let vector = |number: &str| match axes {
            1 => format!("f32({number})"),
            _ => format!("vec{axes}f({})", vec![number; axes].join(", ")),
        };
        let own = ["0.413", "0.171", "0.607"][..axes].join(", ");
        let own = if axes == 1 { own } else { format!("vec{axes}({own})") };
        let (point, step) = (
            format!("{scale:?} * (0.4 * {} + {own})", vector("#")),
            format!("{scale:?} * (0.05 * {} + 0.4 * {own})", vector("#")),
        );
        let layer =
            if matches!(dimension, Dimension::D2Array | Dimension::CubeArray) { ", @ % 3u" } else { "" };
        let has_slopes = !dimension.is_cube() && !matches!(state.filter, Filter::Lanczos3);
        let pattern = match self.random.u8(..8) {
            0 if dimension != Dimension::D1 => {
                format!("textureSampleGrad(image, smp, {point}{layer}, {step}, 0.7 * {step})")
            }
            1 if axes == 2 || dimension.is_cube() => format!("textureGather(0, image, smp, {point}{layer})"),
            2 if !dimension.is_cube() => format!(
                "textureLoad(image, {}{layer}, 0)",
                vector("@ % 4u").replace("f32(", "u32(").replace("f(", "u(")
            ),
            3 if has_slopes && axes > 1 => format!(
                "{:?} * textureSampleSlopes(image, smp, {point}{layer}, 0.8 + 0.3 * #)[@ % 2u]",
                0.1 * scale
            ),
            4 if dimension == Dimension::D2 => {
                format!("textureSampleBaseClampToEdge(image, smp, 1.5 * {point})")
            }
            _ => format!("textureSampleLevel(image, smp, {point}{layer}, 0.71 + #)"),
        };
        format!("dot({}, vec4(0.5, 0.3, -0.2, 0.1))", self.fill(&pattern, depth.min(1)))
    }

    fn statements(&mut self, most: usize, nesting: usize) -> String {
        let count = self.random.usize(most.div_ceil(2)..=most);
        Vec::from_iter((0..count).map(|_| self.statement(nesting))).join("\n")
    }

    /// Statements that only some invocations reach.
    fn divergent(&mut self, nesting: usize) -> String {
        let was_uniform = std::mem::replace(&mut self.is_uniform, false);
        let statements = self.statements(2, nesting);
        self.is_uniform = was_uniform;
        statements
    }

    fn statement(&mut self, nesting: usize) -> String {
        let nests = nesting > 0 && self.statements_left > 0;
        self.statements_left = self.statements_left.saturating_sub(1);
        let variable = format!("v{}", self.random.u8(..3));
        let pattern = match self.random.u8(..20) {
            0..=3 if nests => return self.repetition(nesting - 1),
            4 | 5 if nests => {
                return format!(
                    "if {} {{\n{}\n}} else {{\n{}\n}}",
                    self.condition(),
                    self.divergent(nesting - 1),
                    self.divergent(nesting - 1)
                );
            }
            6 if nests => {
                let may_break = std::mem::take(&mut self.may_break);
                let [selector, first, second] =
                    [self.index(), self.divergent(nesting - 1), self.divergent(nesting - 1)];
                self.may_break = may_break;
                return format!(
                    "switch {selector} % 4u {{\ncase 0u, 2u: {{\n{first}\n}}\ncase 1u: {{}}\ndefault: {{\n{second}\n}}\n}}"
                );
            }
            7 | 8 if self.may_break => format!(
                "if {} {{ {variable} *= #; {}; }}",
                self.condition(),
                pick(&mut self.random, &["break", "continue"])
            ),
            9 if !self.has_barriers => format!("if # > 0.6 {{ y[2u * i + 1u] = {variable} * #; return; }}"),
            9..=12 if self.has_barriers && self.is_uniform => {
                format!(
                    "tile[lane] = #;\nworkgroupBarrier();\n{variable} = 0.5 * {variable} + tile[@ % 12u] * tile[params.count];\nworkgroupBarrier();"
                )
            }
            10 => "kept[@ % 4u] = #;".into(),
            11 => "p = vec3(p.y, #, 0.5 * p.x);".into(),
            12 => "data[2u * i + @ % 2u] = #;".into(),
            13 => pick(
                &mut self.random,
                &[
                    "y[2u * i + 1u] = #;",
                    "atomicAdd(&totals[@ % 4u], #);",
                    "textureStore(picture, id.xy, vec4(#, #, 0.0, 1.0));",
                ],
            )
            .into(),
            14 => format!("blend_into(&{variable}, #);"),
            15 | 16 => format!("{variable} += 0.2 * #;"),
            _ => format!("{variable} = 0.4 * {variable} + 0.6 * #;"),
        };
        self.fill(&pattern, 2)
    }

    fn condition(&mut self) -> String {
        let pattern = pick(&mut self.random, &["# < 0.21", "# + 0.013 > #", "@ % 3u == 1u"]);
        self.fill(pattern, 1)
    }

    fn repetition(&mut self, nesting: usize) -> String {
        let counter = format!("k{}", self.counters.len());
        let stays_uniform = self.has_barriers && self.is_uniform && self.random.bool();
        let limit =
            if stays_uniform { "params.count".into() } else { self.fill("@ % 4u + params.count / 3u", 0) };
        let outer = (
            std::mem::replace(&mut self.is_uniform, stays_uniform),
            std::mem::replace(&mut self.may_break, !stays_uniform),
        );
        self.counters.push(counter.clone());
        let text = match self.random.u8(..4) {
            // A march: it steps a point, and only sums.
            0 => {
                let term = self
                    .fill("#", 2)
                    .replace("v0", "at")
                    .replace("v1", "params.scale")
                    .replace("data[2u * i + ", "x[i + ");
                format!(
                    "{{\nvar at = v0;\nfor (var {counter} = 0u; {counter} < {limit}; {counter}++) {{\nv1 += 0.3 * {term} * at;\nat += 0.1 * v2;\n}}\n}}"
                )
            }
            1 => {
                let body = self.statements(3, nesting);
                format!(
                    "{{\nvar {counter} = 0u;\nloop {{\n{body}\ncontinuing {{\n{counter}++;\nbreak if {counter} >= {limit};\n}}\n}}\n}}"
                )
            }
            _ => format!(
                "for (var {counter} = 0u; {counter} < {limit}; {counter}++) {{\n{}\n}}",
                self.statements(3, nesting)
            ),
        };
        self.counters.pop();
        (self.is_uniform, self.may_break) = outer;
        text
    }
}
