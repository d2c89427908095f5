use naga::{Block, Expression, Literal, Span, Statement};

use super::{Builtins, Module, dialect, inner_blocks_mut, resolve, syntax};

fn ours(source: &str) -> Result<naga::Module, String> {
    syntax::parse(source)
        .and_then(|tree| resolve::resolve(&tree, &Default::default()))
        .map_err(|diagnostic| diagnostic.message)
}

/// Two parsers may end a run of expressions at different places, so each expression gets an `Emit` of its own.
fn split_emits(block: &mut Block) {
    for (mut statement, _) in std::mem::take(block).span_into_iter() {
        inner_blocks_mut(&mut statement).into_iter().for_each(split_emits);
        match statement {
            Statement::Emit(run) => run.for_each(|one| {
                block.push(Statement::Emit(naga::Range::new_from_bounds(one, one)), Span::UNDEFINED);
            }),
            other => block.push(other, Span::UNDEFINED),
        }
    }
}

fn describe(mut module: naga::Module) -> String {
    module.functions.iter_mut().for_each(|(_, function)| split_emits(&mut function.body));
    module.entry_points.iter_mut().for_each(|entry| split_emits(&mut entry.function.body));
    format!("{module:#?}")
}

#[test]
fn the_module_is_the_one_that_nagas_parser_makes() {
    for source in [include_str!("tour.wgsl"), include_str!("../sampler/library/maths.wgsl")] {
        let source = [dialect::IMPLIED_DIRECTIVES, source].concat();
        let actual = describe(ours(&source).unwrap());
        let expected = describe(naga::front::wgsl::parse_str(&source).unwrap());
        let difference = actual.lines().zip(expected.lines()).enumerate().find(|(_, (a, b))| a != b);
        assert_eq!((difference, actual.len()), (None, expected.len()));
    }
}

/// The value of a constant expression, as this type.
fn constant(ty: &str, expression: &str) -> Result<Literal, String> {
    let module = ours(&format!("enable f16; const C: {ty} = {expression};"))?;
    let (_, constant) = module.constants.iter().next().unwrap();
    match module.global_expressions[constant.init] {
        Expression::Literal(literal) => Ok(literal),
        ref other => Err(format!("{other:?}")),
    }
}

#[test]
fn a_number_has_its_exact_value_or_is_refused() {
    for (ty, text, value) in [
        ("u32", "0xFFffFFffu", Literal::U32(u32::MAX)),
        ("i32", "0x1f", Literal::I32(31)),
        ("u64", "18446744073709551615lu", Literal::U64(u64::MAX)),
        ("f32", "1f", Literal::F32(1.0)),
        ("f32", "01.e+1", Literal::F32(10.0)),
        ("f32", "0x.8", Literal::F32(0.5)),
        ("f32", "0x1p-149f", Literal::F32(f32::from_bits(1))),
        ("f32", "0x100.00000000000000000000p-8f", Literal::F32(1.0)),
        // By way of `f64` this would be a tie, and round down.
        ("f32", "1.00000005960464477539062500001f", Literal::F32(1.0 + f32::EPSILON)),
        ("f16", "0x1.8p1h", Literal::F16(half::f16::from_f32(3.0))),
        ("f64", "0x1p-1074", Literal::F64(f64::from_bits(1))),
    ] {
        assert_eq!(constant(ty, text), Ok(value), "{text}");
    }
    let too_much =
        ["4294967296u", "2147483648i", "1e39f", "1e5h", "0x1.000001p0f", "0x1p-1075", "0x1p9999999999"];
    for text in too_much.into_iter().chain(["01", "1e", "0x", "1.5u", "1x", "0x1p"]) {
        assert!(constant("f32", text).unwrap_err().starts_with(&format!("`{text}` ")), "{text}");
    }
}

/// The expected values are mpmath's, rounded once.
#[test]
fn a_constant_transcendental_is_correctly_rounded_whatever_the_system() {
    for (expression, bits) in [
        ("sin(1.0)", 0x3f57_6aa4),
        ("cosh(1f)", 0x3fc5_83ab),
        ("tan(vec2f(11)).y", 0xc361_f36b),
        ("atanh(0.75f)", 0x3f79_1395),
        ("exp(vec2f()).x", 0x3f80_0000),
        ("log(vec3(vec2(2f, 3), 5)).y", 0x3f8c_9f54),
        ("atan2(1f, -3)", 0x4034_784b),
        ("pow(vec2f(3), vec2(0.25, 2.5)).y", 0x4179_6a52),
    ] {
        assert_eq!(constant("f32", expression), Ok(Literal::F32(f32::from_bits(bits))), "{expression}");
    }
}

/// The expected values follow from the definitions in WGSL's specification.
#[test]
fn every_built_in_is_a_constant_expression() {
    for truth in [
        "mix(vec2(1.0, 2), vec2(3.0, 6), 0.25).y == 3 && smoothstep(0.0, 2.0, 0.5) == 0.15625",
        "ldexp(1.5, 3) == 12 && frexp(12.0).exp == 4 && frexp(vec2(12h)).fract.y == 0.75h && modf(-2.5).whole == -2",
        "transpose(mat2x3f(1, 2, 3, 4, 5, 6))[2].x == 3 && determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)) == 18",
        "quantizeToF16(2049.0) == 2048 && bitcast<u32>(1f) == 0x3f800000 && bitcast<u32>(-2) == 0xfffffffe",
        "bitcast<vec2h>(0x40003c00u).y == 2h && (1lu << 63u) >> 62u == 2lu && -8li >> 1u == -4li",
        "pack4x8unorm(vec4(0, 0.5, 1, 2)) == 0xffff8000 && pack4x8snorm(vec4(-1, 0, 0.5, 1)) == 0x7f400081",
        "pack2x16float(vec2(1, -2)) == 0xc0003c00 && pack4xI8Clamp(vec4(-200, 200, 1, -1)) == 0xff017f80",
        "unpack4x8snorm(0x80u).x == -1 && unpack2x16unorm(0xffff0000u).y == 1 && unpack4xI8(0xfe00u).y == -2",
        "3--2 == 5",
    ] {
        assert_eq!(constant("bool", truth), Ok(Literal::Bool(true)), "{truth}");
    }
}

#[test]
fn a_function_returns_on_every_path_that_can_be_taken() {
    let parse = |body| {
        Module::parse(&[("k.wgsl", &format!("fn f(x: bool) -> i32 {{ {body} }}"))], Builtins::Standard)
    };
    for body in [
        "loop { if x { return 1; } }",
        "if x { loop { switch 1 { default { break; } } return 1; } } else { return 2; }",
    ] {
        parse(body).unwrap();
    }
    for body in [
        "",
        "if x { return 1; }",
        "loop { if x { break; } return 1; }",
        "loop { continuing { break if x; } }",
    ] {
        assert!(parse(body).unwrap_err().to_string().contains("with no `return` of `i32`"), "{body}");
    }
}

#[test]
fn a_mistake_is_named_in_the_words_of_wgsl() {
    for (body, culprit, words) in [
        ("let x = vec3f() * vec3u();", "vec3f() *", "`*` cannot take `vec3<f32>` and `vec3<u32>`"),
        ("var x = 1u; x = 1f;", "x = 1f", "expected `u32`, found `f32`"),
        ("var v = vec2f(); _ = v[9];", "v[9]", "index 9 is out of bounds"),
        ("var v = vec2f(); _ = v.xz;", "xz", "`vec2<f32>` has no member `xz`"),
        ("var v = vec3f(); v.xx = vec2f();", "v.xx", "names a component twice"),
        ("var v = vec3f(); let w = v; w.xy = vec2f();", "w.xy", "not a `var`"),
        ("var v = vec3f(); _ = v * vec2f();", "v * vec2f", "`*` cannot take `vec3<f32>` and `vec2<f32>`"),
        ("var v = vec3f(); _ = v[1.5];", "v[1.5]", "an index is an `i32` or a `u32`, not `f32`"),
        (
            "var v = 1f; _ = select(v, v, v);",
            "select",
            "a `bool` or a vector of them as its condition, not `f32`",
        ),
        ("const c = smoothstep(1.0, 1.0, 1.0);", "smoothstep", "no finite value"),
        ("#import a::b", "#", "`import package::"),
        ("let x = 1; x = 2;", "x = 2", "not a `var`"),
        ("let x = 1; let x = 2;", "x = 2", "redefinition of `x`"),
        ("var x = 1; const y = x + 1;", "x + 1", "a constant expression is needed"),
        ("_ = vec3f(1, 2);", "vec3f", "cannot be made from"),
        ("_ = min(1u, 2i);", "2i", "argument 2 of `min` cannot be `i32`"),
        ("_ = min(1);", "min", "too few arguments"),
        ("sqrt(2.0);", "sqrt", "must be used"),
        ("_ = 1h;", "1h", "`enable f16;`"),
        ("if 1 {}", "1 {}", "expected `bool`"),
        ("/* open", "/*", "never closed"),
    ] {
        let source = format!("@compute @workgroup_size(1) fn\nmain() {{ {body} }}");
        let error = Module::parse(&[("k.wgsl", &source)], Builtins::Standard).unwrap_err();
        let column = source.lines().nth(1).and_then(|line| line.find(culprit)).map(|at| at + 1);
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(
            error.location().map(|at| (at.line, at.column)),
            column.map(|column| (2, column)),
            "{error}"
        );
    }
}

#[test]
fn a_file_with_ray_queries_keeps_its_other_entry_points() {
    let source =
        "enable wgpu_ray_query; var scene: acceleration_structure; @compute @workgroup_size(1) fn main() {}";
    let module = Module::parse(&[("k.wgsl", source)], Builtins::Standard).unwrap();
    assert_eq!(module.entry(None).unwrap().name(), "main");
}
