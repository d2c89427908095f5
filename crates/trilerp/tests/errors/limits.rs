//! Each limit is refused by name, and just below it works. A test's stack is as small as any user's.

use trilerp::{ErrorKind, Kernel, Source};

use crate::{device, kernel_source, refused, run, run_body};

#[test]
fn source_size() {
    let padded = |bytes: usize| {
        let source = kernel_source("", "data[0] += 1;");
        format!("{source}//{}", " ".repeat(bytes - source.len() - 2))
    };
    assert_eq!(run(&padded(4 << 20)), Ok(2));
    refused(run(&padded((4 << 20) + 1)), &["4 MiB"]);
    let half = Source::new("half.wgsl", " ".repeat((2 << 20) + 1));
    refused(Kernel::from_sources(&[half.clone(), half], None), &["4 MiB"]);
}

#[test]
fn nesting() {
    // The function's braces and the brackets of `data[0]` are two more levels.
    for (before, open, inner, close, after) in [
        ("", "{", "data[0] += 1;", "}", ""),
        ("", "if data[0] == 1 {", "data[0] += 1;", "}", ""),
        ("", "loop {", "data[0] += 1;", "break; }", ""),
        ("data[0] = ", "(", "data[0] + 1", ")", ";"),
        ("data[0] = ", "abs(", "data[0] + 1", ")", ";"),
    ] {
        let nested =
            |depth| run_body(&format!("{before}{}{inner}{}{after}", open.repeat(depth), close.repeat(depth)));
        assert_eq!(nested(198), Ok(2), "{open}");
        assert!(refused(nested(199), &["nesting 200 deep"]).location().is_some());
        refused(nested(100_000), &["nesting 200 deep"]);
    }
}

#[test]
fn nested_types() {
    let arrays = |depth| format!("var<private> deep: {}u32{};", "array<".repeat(depth), ", 1>".repeat(depth));
    let body = |depth| format!("data[0] += deep{} + 1;", "[0]".repeat(depth));
    assert_eq!(run(&kernel_source(&arrays(50), &body(50))), Ok(2));
    refused(run(&kernel_source(&arrays(100_000), "")), &["limit"]);

    let structs: String = (1..50_000).map(|i| format!("struct S{i} {{ inner: S{} }}\n", i - 1)).collect();
    let source = kernel_source(&format!("alias S0 = u32;\n{structs}"), "var deep: S49999; let copy = deep;");
    refused(run(&source), &["limit"]);
}

#[test]
fn else_if_chains() {
    let chain = |links| {
        run_body(&format!(
            "if data[0] == 0 {{}} {} else {{ data[0] = 2; }}",
            "else if data[0] == 7 {} ".repeat(links)
        ))
    };
    assert_eq!(chain(1000), Ok(2));
    refused(chain(1001), &["1,000 links", "else if"]);
    refused(chain(100_000), &["1,000 links", "else if"]);
}

#[test]
fn operator_chains() {
    let sum = |links| run_body(&format!("let x = data[0]; data[0] = x{};", " + x".repeat(links)));
    let complements = |links| run_body(&format!("let x = data[0]; data[0] = {}x;", "~".repeat(links)));
    let conditions = |links| {
        run_body(&format!("let x = data[0] == 1; let all = x{}; data[0] = u32(all);", " && x".repeat(links)))
    };
    assert_eq!((sum(1000), complements(1000), conditions(1000)), (Ok(1001), Ok(1), Ok(1)));
    for links in [1001, 500_000] {
        for result in [sum(links), complements(links), conditions(links)] {
            refused(result, &["1,000 links", "operators"]);
        }
    }
    refused(run_body(&format!("let v = vec2(data[0]){};", ".yx".repeat(100_000))), &["1,000 links"]);
}

#[test]
fn chains_inside_chains() {
    let sum = (0..90).fold("x".to_owned(), |inner, _| format!("({inner}){}", " + x".repeat(990)));
    match run_body(&format!("let x = data[0]; data[0] = {sum};")) {
        Ok(total) => assert_eq!(total, 90 * 990 + 1),
        result => drop(refused(result, &["limit"])),
    }
}

#[test]
fn long_chains_of_declarations() {
    let count = 5000;
    let calls: String =
        (1..=count).map(|i| format!("fn f{i}() -> u32 {{ return f{}() + 1; }}\n", i - 1)).collect();
    let constants: String = (1..=count).rev().map(|i| format!("const C{i} = C{} + 1;\n", i - 1)).collect();
    for (declarations, value) in [
        (calls + "fn f0() -> u32 { return data[0]; }", format!("f{count}()")),
        (constants + "const C0 = 1u;", format!("C{count}")),
    ] {
        match run(&kernel_source(&declarations, &format!("data[0] = {value};"))) {
            Ok(total) => assert_eq!(total, count + 1),
            result => drop(refused(result, &["limit"])),
        }
    }
}

#[test]
fn instructions_after_inlining() {
    let doubling = |depth: u32| {
        let calls: String = (1..=depth)
            .map(|i| format!("fn f{i}(x: u32) -> u32 {{ return f{0}(f{0}(x)); }}\n", i - 1))
            .collect();
        let innermost = "fn f0(x: u32) -> u32 { return x * x + x + 1; }";
        run(&kernel_source(&(calls + innermost), &format!("data[0] = f{depth}(data[0]);")))
    };
    // Three instructions for each call of `f0`: 1.6 million, then 3.1 million.
    let expected = (0..1 << 19).fold(1u32, |x, _| x.wrapping_mul(x).wrapping_add(x).wrapping_add(1));
    assert_eq!(doubling(19), Ok(expected));
    refused(doubling(20), &["2 million instructions"]);
    refused(doubling(60), &["2 million instructions"]);
}

#[test]
fn calls_that_multiply_and_do_nothing() {
    let calls: String = (1..=60).map(|i| format!("fn f{i}() {{ f{0}(); f{0}(); }}\n", i - 1)).collect();
    refused(run(&kernel_source(&(calls + "fn f0() {}"), "f60();")), &["2 million instructions"]);
}

#[test]
fn private_memory() {
    let use_it = "big[data[0]] = 5; data[0] = big[data[0]] + big[data[0] + 1];";
    let local = |words: u32| run_body(&format!("var big: array<u32, {words}>; {use_it}"));
    let private =
        |words: u32| run(&kernel_source(&format!("var<private> big: array<u32, {words}>;"), use_it));
    assert_eq!((local(65_536), private(65_536)), (Ok(5), Ok(5)));
    for words in [65_537, 100_000_000] {
        refused(local(words), &["256 KiB"]);
        refused(private(words), &["256 KiB"]);
    }
    refused(run_body("data[0] = array<u32, 100000000>()[data[0]];"), &["4 MiB for a constant"]);
}

#[test]
fn workgroups_and_grids() {
    let device = device();
    let kernel = Kernel::from_wgsl(
        "override side: u32;
         override words = 1u;
         var<workgroup> tile: array<u32, words>;
         var<storage, read_write> data: array<u32>;
         @compute @workgroup_size(side, side)
         fn main(@builtin(local_invocation_index) i: u32) {
             tile[i] = i;
             workgroupBarrier();
             data[i] = tile[i + 1];
         }",
    )
    .unwrap();
    let data = device.zeros::<u32>(1).unwrap();
    let launch = |size: usize, side: u32| device.launch(&kernel, size).bind("data", &data).set("side", side);
    launch(1, 32).set("words", 1024).run().unwrap();
    assert_eq!(data.read().unwrap(), [1]);
    refused(launch(1, 33).run(), &["1024"]);
    refused(launch(1, 0).run(), &["workgroup"]);
    refused(launch(1 << 32, 1).run(), &["32 bits"]);
    let too_much = launch(1, 1).set("words", 100_000_000).run().unwrap_err();
    assert!(too_much.kind() != ErrorKind::Internal && too_much.to_string().contains("workgroup memory"));
}
