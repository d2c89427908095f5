//! Buffers, workgroup memory and writable textures as parameters.

use trilerp::{BindingKind, Format, Kernel};

use crate::{device, kernel_source, refused, run, run_body};

const BUFFERS: &str = "
    alias Words = array<u32>;
    struct Tally { calls: atomic<u32>, length: u32 }
    struct Steps { before: u32, by: vec4u }
    var<storage, read_write> source: Words;
    var<storage, read_write> target_words: Words;
    var<storage, read_write> tally: Tally;
    var<storage, read_write> untouched: Words;
    var<uniform> steps: Steps;

    fn count(calls: ptr<storage, atomic<u32>, read_write>) { atomicAdd(calls, 1u); }
    fn put(word: ptr<storage, u32, read_write>, value: u32) { *word = value; }
    fn step_up(i: u32, src: ptr<storage, Words, read_write>, dst: ptr<storage, Words, read_write>,
               by: ptr<uniform, vec4u>, notes: ptr<storage, Tally, read_write>) {
        let word = &(*dst)[i];
        if i < 3 { put(word, src[i] + by.y); }
        count(&notes.calls);
        if i == 0 { put(&notes.length, arrayLength(src)); }
    }
    fn never_called() { put(&untouched[0], 1); }
    fn step_source(i: u32) { step_up(i, &source, &target_words, &steps.by, &tally); }

    @compute @workgroup_size(4)
    fn main(@builtin(local_invocation_index) i: u32) { step_source(i); }";

#[test]
fn a_function_reads_and_writes_buffers_through_pointers() {
    let (device, kernel) = (device(), Kernel::from_wgsl(BUFFERS).unwrap());
    let (target, tally) = (device.zeros::<u32>(4).unwrap(), device.zeros::<u32>(2).unwrap());
    let launch = device.launch(&kernel, 4).bind("source", &device.buffer(&[1u32, 2, 3, 4, 5]).unwrap());
    launch
        .bind("target_words", &target)
        .bind("tally", &tally)
        .set("steps.before", 99)
        .set("steps.by", [0, 10, 0, 0])
        .run()
        .unwrap();
    assert_eq!(target.read().unwrap(), [11, 12, 13, 0]);
    assert_eq!(tally.read().unwrap(), [4, 5]);
}

#[test]
fn only_the_buffers_that_a_function_writes_count_as_written() {
    let bindings = Kernel::from_wgsl(BUFFERS).unwrap().bindings();
    let uses = bindings.iter().map(|binding| {
        (&*binding.name, binding.required, matches!(binding.kind, BindingKind::Storage { written: true, .. }))
    });
    let expected = [
        ("source", true, false),
        ("target_words", true, true),
        ("tally", true, true),
        ("untouched", false, false),
        ("steps", true, false),
    ];
    let uses: Vec<_> = uses.collect();
    assert!(uses.len() == expected.len() && expected.iter().all(|row| uses.contains(row)), "{uses:?}");
}

#[test]
fn one_function_serves_several_workgroup_variables() {
    let source = "
        var<storage, read_write> data: array<u32>;
        var<workgroup> rows: array<array<u32, 4>, 2>;
        var<workgroup> lone: array<u32, 4>;
        fn sum(row: ptr<workgroup, array<u32, 4>>, i: u32, mine: u32) -> u32 {
            row[i] = mine;
            let all = workgroupUniformLoad(row);
            return all[0] + all[1] + all[2] + all[3];
        }
        @compute @workgroup_size(4)
        fn main(@builtin(local_invocation_index) i: u32) {
            let total = sum(&rows[data[0]], i, i + 1) + sum(&lone, i, 100 * i);
            if i == 0 { data[0] = total + 1000 * rows[1][3]; }
        }";
    assert_eq!(run(source), Ok(10 + 600 + 4000));
}

#[test]
fn a_pointer_need_not_be_used() {
    assert_eq!(
        run(&kernel_source("fn ignore(p: ptr<storage, u32, read_write>) {}", "ignore(&data[7]);")),
        Ok(1)
    );
    assert_eq!(run_body("let unused = &data[7];"), Ok(1));
}

#[test]
fn a_function_stores_to_the_texture_that_it_is_given() {
    let kernel = Kernel::from_wgsl(
        "alias Canvas = texture_storage_2d<r32float, write>;
         var left: Canvas;
         var right: Canvas;
         fn paint(x: u32, canvas: Canvas, value: f32) { textureStore(canvas, vec2(x, 0), vec4(value)); }
         fn paint_last(canvas: Canvas) { paint(textureDimensions(canvas).x - 1, canvas, 8.0); }
         @compute @workgroup_size(1) fn main() { paint(0, left, 3.0); paint_last(right); }",
    )
    .unwrap();
    let device = device();
    let [left, right] = [2, 3].map(|width| device.zeros_texture([width, 1], Format::R32_FLOAT).unwrap());
    device.launch(&kernel, 1).bind("left", &left).bind("right", &right).run().unwrap();
    assert_eq!(left.read::<f32>().unwrap(), [3.0, 0.0]);
    assert_eq!(right.read::<f32>().unwrap(), [0.0, 0.0, 8.0]);
}

#[test]
fn a_mistyped_call_names_both_types() {
    let declarations = "var<storage> fixed: u32; var<workgroup> tile: u32; var<storage, read_write> real: f32; \
        var image: texture_2d<f32>; fn put(word: ptr<storage, u32, read_write>) { *word = 1; } \
        fn paint(canvas: texture_storage_2d<r32float, write>) { textureStore(canvas, vec2(0), vec4f()); }";
    let word = "`ptr<storage, u32, read_write>`";
    for (call, wanted, given) in [
        ("put(&fixed);", word, "`ptr<storage, u32>`"),
        ("put(&tile);", word, "`ptr<workgroup, u32>`"),
        ("put(&real);", word, "f32"),
        ("put(&data);", word, "array<u32>"),
        ("put(data[0]);", word, "`u32`"),
        ("put(true);", word, "`bool`"),
        ("paint(image);", "texture_storage_2d", "texture_2d<f32>"),
    ] {
        let error = refused(run(&kernel_source(declarations, call)), &[wanted, given]);
        assert!(
            error.location().is_some_and(|at| at.line == 5) && error.to_string().contains('^'),
            "{error}"
        );
    }
    refused(run(&kernel_source(declarations, "put();")), &["`put` takes 1 arguments, not 0"]);
}

#[test]
fn a_parameter_is_not_written_unless_its_type_allows() {
    for (declarations, call) in [
        ("var<storage> a: u32; fn put(p: ptr<storage, u32>) { *p = 1; }", "put(&a);"),
        ("var<uniform> a: u32; fn put(p: ptr<uniform, u32>) { *p = 1; }", "put(&a);"),
        (
            "alias T = texture_storage_2d<r32float, read>; var a: T; \
             fn put(t: T) { textureStore(t, vec2(0), vec4f()); }",
            "put(a);",
        ),
    ] {
        let error = refused(Kernel::from_wgsl(&kernel_source(declarations, call)), &[]);
        assert_eq!(error.location().map(|at| at.line), Some(2), "{error}");
    }
}
