//! Mistakes in WGSL, and text that is unusual but right.

use trilerp::{ErrorKind, Kernel, Source};

use crate::{device, kernel_source, points_at, refused, run, run_body};

#[test]
fn a_mistake_has_its_file_line_and_a_caret() {
    for (body, culprit) in [
        ("let x = 1 +;", ";"),
        ("data[0] = missing;", "missing"),
        ("data[0] = undeclared(1);", "undeclared"),
        ("let x: vec5f = 1;", "vec5f"),
        ("data[0] = data[0] + 1.5f;", "data[0] + 1.5f"),
        ("let größe = 1; let y = größe + §;", "§"),
    ] {
        points_at(&refused(run_body(body), &[]), "kernel.wgsl", 5, culprit);
    }
}

#[test]
fn a_habit_from_fragment_shaders_is_explained_in_the_words_of_wgsl() {
    let declarations = "var t: texture_2d<f32>; var s: sampler; var<storage> given: array<u32>; \
                        var o: texture_storage_2d<r32float, write>;";
    for (body, culprit, advice) in [
        ("_ = textureSample(t, s, vec2f());", "textureSample", "use `textureSampleLevel`"),
        ("_ = dpdx(f32(data[0]));", "dpdx", "no derivatives"),
        ("discard;", "discard", "use `return`"),
        ("given[0] = 1;", "given[0]", "`given` cannot be written"),
        ("let uv = vec2f(); textureStore(o, uv, vec4f());", "textureStore", "as 2 integers"),
        (
            "_ = textureSampleLevel(t, s, vec3f(), 0.0);",
            "textureSampleLevel",
            "2 components, floats to sample and integers to load, not `vec3<f32>`",
        ),
    ] {
        points_at(&refused(run(&kernel_source(declarations, body)), &[advice]), "kernel.wgsl", 5, culprit);
    }
}

#[test]
fn a_mistake_keeps_its_place_among_several_sources() {
    let sound = Source::new("main.wgsl", kernel_source("", "data[0] = helper();"));
    let faulty = Source::new("helper.wgsl", "enable f16;\n\nfn helper() -> u32 {\n    return oops;\n}");
    for sources in [[sound.clone(), faulty.clone()], [faulty, sound]] {
        points_at(&refused(Kernel::from_sources(&sources, None), &["oops"]), "helper.wgsl", 4, "oops");
    }
}

#[test]
fn a_name_declared_twice_shows_both_files() {
    let sources = [Source::new("a.wgsl", "const TWICE = 1;"), Source::new("b.wgsl", "\nconst TWICE = 2;")];
    refused(Kernel::from_sources(&sources, None), &["TWICE", "a.wgsl:1", "b.wgsl:2"]);
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    let windows = |body| format!("\u{feff}{}", kernel_source("// A comment.", body).replace('\n', "\r\n"));
    assert_eq!(run(&windows("data[0] += 2;")), Ok(3));
    points_at(&refused(run(&windows("data[0] += oops;")), &[]), "kernel.wgsl", 5, "oops");
    let first_line = refused(Kernel::from_wgsl("\u{feff}oops"), &[]);
    assert_eq!(first_line.location().map(|at| (at.line, at.column)), Some((1, 1)));
}

#[test]
fn entry_points_are_listed() {
    let two = [Source::new("two.wgsl", kernel_source("@compute @workgroup_size(1) fn other() {}", ""))];
    refused(Kernel::from_sources(&two, None), &["`main`", "`other`"]);
    refused(Kernel::from_sources(&two, Some("third")), &["`third`", "`main`", "`other`"]);
    refused(Kernel::from_wgsl(""), &["no entry point"]);
}

#[test]
fn no_name_of_the_users_reaches_generated_code() {
    let kernel = Kernel::from_wgsl(
        "struct float { int: u32, 長さ: u32 }
         var<uniform> double: float;
         var<storage, read_write> größe: array<u32>;
         var<workgroup> threadIdx: u32;
         override unsigned = 1u;
         fn void(char: u32) -> u32 { return char * unsigned; }
         fn fmaf(long: u32) -> u32 { return long + 1; }
         @compute @workgroup_size(1)
         fn Δ() {
             threadIdx = fmaf(double.int);
             größe[0] = void(threadIdx) + double.長さ;
         }",
    )
    .unwrap();
    let device = device();
    let data = device.zeros::<u32>(1).unwrap();
    let launch = device.launch(&kernel, 1).bind("größe", &data).set("unsigned", 10);
    launch.set("double.int", 3).set("double.長さ", 2).run().unwrap();
    assert_eq!(data.read().unwrap(), [42]);
    assert!(kernel.emit(trilerp::Language::Cuda).finish().unwrap().is_ascii());
}

#[test]
fn a_function_may_take_the_name_of_a_built_in() {
    let declarations = "fn fma(x: u32) -> u32 { return x + 1; } fn select(x: u32) -> u32 { return x * 2; }";
    assert_eq!(
        run(&kernel_source(declarations, "data[0] = fma(select(u32(exp2(f32(data[0] + 2)))));")),
        Ok(17)
    );
}

#[test]
fn what_is_not_supported_says_so_and_where() {
    let source = kernel_source(
        "var<private> t: u32;\nvar many: texture_multisampled_2d<f32>;",
        "data[0] = textureNumSamples(many);",
    );
    let error = run(&source).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    points_at(&error, "kernel.wgsl", 3, "var many");
}

#[test]
fn damaged_source_is_never_our_fault() {
    let declarations = "struct Pair { a: vec3f, b: array<u32, 4> } /* a /* nested */ comment */
         const ROW = array(1u, 2u, 3u); override side = 2u; var<workgroup> tile: array<atomic<u32>, side>;
         fn first(p: ptr<function, Pair>, i: u32) -> u32 {
             if i > 2 { return 0; }
             return (*p).b[i] + ROW[i];
         }";
    let body = "var pair = Pair(vec3f(1.5), array(1, 2, 3, 4)); workgroupBarrier();
         switch data[0] { case 1, 2: { pair.a.y = sin(pair.a.x) * 2 + 1e3; } default: { return; } }
         for (var i = 0u; i < 4; i++) { atomicAdd(&tile[i % side], first(&pair, i) << 1); }";
    let source: Vec<char> = kernel_source(declarations, body).chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..2000 {
        let mut damaged = source.clone();
        let at = random.usize(..source.len() - 8);
        match random.u8(..4) {
            0 => damaged.truncate(at),
            1 => drop(damaged.drain(at..at + random.usize(1..8))),
            2 => damaged[at] = source[random.usize(..source.len())],
            _ => damaged
                .insert(at, random.choice(['\0', '"', '\r', '\u{2028}', '\u{feff}', 'é', '9', '-']).unwrap()),
        }
        let text = String::from_iter(damaged);
        // Damage can make a loop endless, so these are compiled and not run.
        match Kernel::from_wgsl(&text).and_then(|kernel| kernel.emit(trilerp::Language::Cuda).finish()) {
            Ok(_) => accepted += 1,
            Err(error) => assert_ne!(error.kind(), ErrorKind::Internal, "{error}\n{text}"),
        }
    }
    assert!(accepted > 100, "only {accepted} reached the compiler's later stages");
}
