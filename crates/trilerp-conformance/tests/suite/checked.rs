//! What the `checked` device finds, and what it leaves alone.

use trilerp::{Device, ErrorKind, Fault, Format, Kernel, Result, Sampler};
use trilerp_conformance::Effort;

use crate::assert_passes;

/// The body starts on line 7.
fn run(device: &str, body: &str) -> Result<Vec<u32>> {
    let kernel = Kernel::from_wgsl(&format!(
        "var<storage, read_write> out: array<u32>;
         var image: texture_2d<f32>;
         var smp: sampler;
         var<workgroup> tile: array<u32, 4>;
         @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {{
             _ = textureSampleLevel(image, smp, vec2f(), 0.0).x + f32(arrayLength(&out));
             {body}
         }}"
    ))?;
    let device = Device::open(device)?;
    let (out, image) = (device.zeros(8)?, device.zeros_texture([3, 2], Format::R32_FLOAT)?);
    device.launch(&kernel, 8).bind("out", &out).bind("image", &image).bind("smp", Sampler::linear()).run()?;
    out.read()
}

#[test]
fn each_fault_is_found_at_its_line_with_its_invocation_and_values() {
    let faults: [(_, _, _, &[_]); 11] = [
        (
            "out[id.x] = 1;\nout[id.x + 3 * (id.x / 7)] = 2;",
            Fault::Index,
            8,
            &["index 10", "length is 8", "invocation (7, 0, 0)"],
        ),
        (
            "\nout[id.x] = tile[i32(lane) - 1];",
            Fault::Index,
            8,
            &["index -1", "length is 4", "invocation (0, 0, 0)"],
        ),
        ("out[id.x] = u32(textureLoad(image, id.xy, 0).x);", Fault::Index, 7, &["texel (3, 0)", "3x2"]),
        (
            "tile[lane] = 40 + lane;\nout[id.x] = tile[3 - lane];",
            Fault::Race,
            8,
            &["workgroup memory", "reads 43", "writes 43"],
        ),
        (
            "out[id.x] = tile[3 - lane];\ntile[lane] = 5;",
            Fault::Race,
            8,
            &["workgroup memory", "reads 0", "writes 5"],
        ),
        ("\n\nout[id.x / 2] = id.x;", Fault::Race, 9, &["storage memory", "writes 0", "writes 1"]),
        ("out[lane] = id.x;", Fault::Race, 7, &["any order", "workgroup (0, 0, 0)", "workgroup (1, 0, 0)"]),
        (
            "if lane < 2 {\nworkgroupBarrier(); }",
            Fault::Barrier,
            8,
            &["invocation (0, 0, 0)", "invocation (2, 0, 0)"],
        ),
        ("if id.x == 5 { return; }\nstorageBarrier();", Fault::Barrier, 8, &["invocation (5, 0, 0)"]),
        (
            "let u = sqrt(2.5 - f32(id.x));\nout[id.x] = u32(textureSampleLevel(image, smp, vec2(u, 0.25), 0.0).x);",
            Fault::NanCoordinate,
            8,
            &["(NaN, 0.25)", "invocation (3, 0, 0)"],
        ),
        (
            "var n = id.x;\nwhile n != 0 { n -= 2; }\nout[id.x] = n;",
            Fault::Loop,
            8,
            &["1000 iterations", "invocation (1, 0, 0)"],
        ),
    ];
    for (body, fault, line, phrases) in faults {
        let error = run("checked:budget=1000", body).expect_err(body);
        assert_eq!(
            (error.kind(), error.location().unwrap().line),
            (ErrorKind::Found(fault), line),
            "{error}"
        );
        assert!(phrases.iter().all(|phrase| error.to_string().contains(phrase)), "{error}");
    }
}

#[test]
fn a_barrier_mends_a_race() -> Result<()> {
    let mended = "tile[lane] = id.x; workgroupBarrier(); out[id.x] = tile[3 - lane];";
    assert_eq!(run("checked", mended)?, [3, 2, 1, 0, 7, 6, 5, 4]);
    Ok(())
}

#[test]
fn some_faults_are_found_only_on_request() {
    let faults = [
        ("nonfinite", "\nfloats[id.x] = 1 / f32(5 - i32(id.x));", Fault::NonFinite, "inf is stored"),
        (
            "lane",
            "if lane > 0 {\nfloats[id.x] = f32(subgroupShuffleXor(lane, 1)); }",
            Fault::InactiveLane,
            "lane 0",
        ),
        ("wait", "for (var i = 0; i < 2000 &&\natomicLoad(&flag) == 0; i++) {}", Fault::Wait, "has read 0"),
    ];
    for (name, body, fault, words) in faults {
        let run = |device: &str| {
            let kernel = Kernel::from_wgsl(&format!(
                "var<storage, read_write> floats: array<f32>; var<workgroup> flag: atomic<u32>;
                 fn outer(id: vec3u) {{ inner(id, id.x % 4); }}
                 @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {{ outer(id); }}
                 fn inner(id: vec3u, lane: u32) {{ {body} }}"
            ))?;
            let device = Device::open(device)?;
            device.launch(&kernel, 8).bind("floats", &device.zeros::<f32>(8)?).run()?.wait()
        };
        assert_eq!(run("checked"), Ok(()), "{name}");
        let error = run(&format!("checked:find={name}")).unwrap_err();
        assert_eq!((error.kind(), error.location().unwrap().line), (ErrorKind::Found(fault), 5), "{error}");
        let text = error.to_string();
        let stack =
            Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("called from kernel.wgsl:")));
        assert!(
            text.contains(words) && Vec::from_iter(stack.iter().map(|at| &at[..1])) == ["2", "3"],
            "{text}"
        );
    }
}

#[test]
fn a_kernel_is_held_to_webgpus_rules_on_request() {
    let run = |declarations: &str, size: u32, body: &str| {
        let kernel = Kernel::from_wgsl(&format!(
            "{declarations} @group(0) @binding(0) var<storage, read_write> out: array<u32>; var<workgroup> tile: u32;
             @compute @workgroup_size({size}) fn main(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) {{
                 _ = &out; {body}
             }}"
        ))?;
        let device = Device::open("checked:find=webgpu")?;
        device.launch(&kernel, 1).bind("out", &device.zeros::<u32>(512)?).prepare().map(drop)
    };
    let accepted = [
        ("", "if group.x == 0 { workgroupBarrier(); }"),
        ("", "if i == 0 { tile = 1; } if workgroupUniformLoad(&tile) == 1 { workgroupBarrier(); }"),
        (
            "",
            "var turns = array(1u, 2, 3); for (var n = 0u; n < turns[group.x]; n++) { workgroupBarrier(); }",
        ),
        ("enable subgroups;", "out[i] = subgroupAdd(i);"),
    ];
    for (declarations, body) in accepted {
        assert_eq!(run(declarations, 256, body), Ok(()), "{body}");
    }
    let refused = [
        ("", 1, "if i < 1000 { workgroupBarrier(); }", "uniform control flow"),
        ("", 8, "if out[0] == 0 { workgroupBarrier(); }", "uniform control flow"),
        (
            "",
            8,
            "var turns = array(1u, 2); turns[group.y] = i; if turns[group.x] > 0 { workgroupBarrier(); }",
            "uniform control flow",
        ),
        ("", 257, "", "257x1x1"),
        ("", 8, "out[i] = subgroupAdd(i);", "`enable subgroups;`"),
        ("", 8, "out[i] = u32(f64(i));", "no `f64`"),
        ("var<storage> unused: u32;", 8, "", "`unused` needs `@group`"),
        ("@group(0) @binding(1) var<uniform> unused: array<f32, 4>;", 8, "", "stride"),
        ("var<workgroup> big: array<u32, 4097>;", 8, "big[i] = 1;", "16 KiB"),
    ];
    for (declarations, size, body, words) in refused {
        let error = run(declarations, size.max(2), body).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Found(Fault::NotWebGpu) && error.to_string().contains(words),
            "{error}"
        );
    }
}

#[test]
fn a_browser_limits_a_bindings_number() -> Result<()> {
    let kernel = Kernel::from_wgsl(
        "@group(0) @binding(1000) var<storage, read_write> out: u32; @compute @workgroup_size(1) fn main() { out = 1; }",
    )?;
    let device = Device::open("checked:find=webgpu")?;
    let error = device.launch(&kernel, 1).bind("out", &device.zeros::<u32>(1)?).run().map(drop).unwrap_err();
    assert!(error.to_string().contains("1,000 bindings"), "{error}");
    Ok(())
}

#[test]
fn workgroups_run_in_the_order_that_is_asked_for() -> Result<()> {
    for (order, last) in [("forward", 4), ("reverse", 0)] {
        assert_eq!(run(&format!("checked:order={order},allow=race"), "out[lane] = id.x;")?[0], last);
    }
    Ok(())
}

#[test]
fn the_suite_has_no_fault_but_those_that_it_commits_on_purpose() -> Result<()> {
    assert_passes(&Device::open("checked:order=7")?, Effort::Quick, "");
    for width in [1, 2, 8, 64] {
        assert_passes(&Device::open(&format!("checked:subgroup={width}"))?, Effort::Quick, "subgroups");
    }
    Ok(())
}

#[test]
fn the_primitives_assume_no_subgroup_width_and_no_order() -> Result<()> {
    for width in [1, 64] {
        assert_passes(
            &Device::open(&format!("checked:subgroup={width},order=reverse"))?,
            Effort::Quick,
            "primitives/",
        );
    }
    Ok(())
}
