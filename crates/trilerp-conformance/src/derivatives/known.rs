//! Derivatives that have a closed form, and what the docs promise of the sums and the tape.

use trilerp::{
    Compare, Derivative, Device, ErrorKind, Format, Kernel, LaunchBuilder, Pod, Result, Sampler, f16,
};

use crate::{Case, Checked, Context, Failure};

pub(super) fn cases() -> Vec<Case> {
    let mut cases = named_cases!("derivatives":
        no_loop_has_a_bound,
        a_sum_stores_nothing,
        the_tape_runs_in_parts_or_is_refused,
        stopped_and_replaced_gradients,
        fields_of_uniforms_and_buffers,
        buffers_of_halves_and_doubles,
        one_of_several_equal_stores_counts,
        a_saturated_texel_has_no_gradient,
        comparisons_move_with_their_point,
        many_terms_on_few_texels,
        an_empty_launch_has_zeros,
    );
    cases.extend(
        named_cases!("derivatives": kinks, what_is_not_finite_reaches_just_its_own)
            .into_iter()
            .map(Case::needing_ieee),
    );
    cases
}

/// A launch of one invocation for each `x`, whose body sees it as `x[i]` and writes `y[i]`.
pub(super) fn mapping(device: &Device, declarations: &str, body: &str, x: &[f32]) -> Result<LaunchBuilder> {
    let kernel = Kernel::from_wgsl(&format!(
        "{declarations}
         var<storage> x: array<f32>;
         var<storage, read_write> y: array<f32>;
         @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {{
             let i = id.x;
             if i >= arrayLength(&x) {{ return; }}
             {body}
         }}"
    ))?;
    Ok(device
        .launch(&kernel, x.len())
        .bind("x", &device.buffer(x)?)
        .bind("y", &device.zeros::<f32>(x.len())?))
}

/// Finds one derivative of so many numbers.
fn found<T: Pod>(device: &Device, derivative: Derivative, name: &str, count: usize) -> Result<Vec<T>> {
    let result = device.zeros::<T>(count)?;
    derivative.find(name, &result).run()?;
    result.read()
}

/// Seeds `y` with ones.
pub(super) fn of_sum(device: &Device, launch: LaunchBuilder, count: usize) -> Result<Derivative> {
    Ok(launch.gradients().given("y", &device.buffer(&vec![1.0f32; count])?))
}

/// Checks each `dy/dx` in both modes.
fn check_slopes(context: &Context, body: &str, x: &[f32], expected: &[f64], tolerance: f64) -> Checked {
    let (device, launch) = (&context.device, || mapping(&context.device, "", body, x));
    let tangents = launch()?.tangents().given("x", &device.buffer(&vec![1.0f32; x.len()])?);
    for (mode, slopes) in [
        ("reverse", found(device, of_sum(device, launch()?, x.len())?, "x", x.len())?),
        ("forward", found(device, tangents, "y", x.len())?),
    ] {
        check_near(&slopes, expected, tolerance)
            .map_err(|failure| failure.about(format_args!("{mode} mode of `{body}`")))?;
    }
    Ok(())
}

fn check_near(actual: &[f32], expected: &[f64], tolerance: f64) -> Checked {
    let is_near = |(&a, &b): (&f32, &f64)| {
        f64::from(a) == b || (f64::from(a) - b).abs() <= tolerance * b.abs() || a.is_nan() && b.is_nan()
    };
    ensure!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(is_near),
        "it is {actual:?}, not {expected:?}"
    );
    Ok(())
}

const POWER: &str =
    "var power = 1.0; for (var k = 0u; k < 1000u * i + groups.x; k++) { power *= x[i]; } y[i] = power;";

fn no_loop_has_a_bound(context: &Context) -> Checked {
    let x = [1.0, 1.0005, 0.9999, 1.0001, -1.0];
    let slope = |(i, &x): (i32, &f32)| f64::from(1000 * i + 2) * f64::from(x).powi(1000 * i + 1);
    check_slopes(
        context,
        POWER,
        &x,
        &Vec::from_iter((0..).zip(&x).map(slope)),
        4002.0 * f64::from(f32::EPSILON),
    )
}

fn a_sum_stores_nothing(context: &Context) -> Checked {
    let body = "var at = x[i]; for (var k = 0u; k < 10u * i; k++) { atomicAdd(&count[0], 1u); at += 0.5; }
                var sum = 0.0;
                for (var k = 0u; k < 10u * i; k++) { sum += at * at; at -= x[i]; }
                y[i] = sum;";
    let (device, x) = (&context.device, [0.5, 0.25, 1.0]);
    let count = device.zeros::<u32>(1)?;
    let launch = mapping(device, "var<storage, read_write> count: array<atomic<u32>>;", body, &x)?
        .bind("count", &count);
    let (derivative, result) = (of_sum(device, launch, 3)?.tape_budget(0), device.zeros::<f32>(3)?);
    let derivative = derivative.find("x", &result);
    let lines = derivative.explain()?;
    ensure!(
        lines.len() == 2 && lines.iter().all(|line| line.ends_with("stores nothing")),
        "it says {lines:?}"
    );
    derivative.run()?;
    ensure!(count.read()? == [0], "the derivative has added to a counter");
    let slope = |i: u32| {
        (0..10 * i)
            .map(f64::from)
            .map(|k| 2.0 * (f64::from(x[i as usize]) * (1.0 - k) + f64::from(5 * i)) * (1.0 - k))
            .sum()
    };
    check_near(&result.read()?, &[0, 1, 2].map(slope), 1e-6)
}

fn the_tape_runs_in_parts_or_is_refused(context: &Context) -> Checked {
    let (device, x) = (&context.device, [1.0001; 11]);
    let with_budget = |bytes| {
        Ok::<_, trilerp::Error>(of_sum(device, mapping(device, "", POWER, &x)?, x.len())?.tape_budget(bytes))
    };
    // The last invocation keeps its power 10,003 times, and a workgroup has four.
    let least = 4 * 4 * 10_003;
    let lines = with_budget(2 * least)?.find("x", &device.zeros::<f32>(x.len())?).explain()?;
    ensure!(
        lines[0].ends_with("taped, with 4 bytes for each iteration") && lines[1].ends_with("in 2 parts"),
        "it says {lines:?}"
    );
    let whole = found::<f32>(device, with_budget(3 * least)?, "x", x.len())?;
    for bytes in [least, 2 * least] {
        ensure!(
            found::<f32>(device, with_budget(bytes)?, "x", x.len())? == whole,
            "a budget of {bytes} bytes changes the gradient"
        );
    }
    let error = found::<f32>(device, with_budget(least - 1)?, "x", x.len())
        .err()
        .ok_or("a tape past its budget was taken".to_owned())?;
    ensure!(
        error.kind() == ErrorKind::OutOfMemory && error.location().is_some_and(|at| at.line == 7),
        "the error is {error}"
    );
    Ok(())
}

fn stopped_and_replaced_gradients(context: &Context) -> Checked {
    let x = [0.3, -1.75];
    let doubled = x.map(|x| 2.0 * f64::from(x));
    check_slopes(context, "y[i] = x[i] * stopGradient(2.0 * x[i]);", &x, &doubled, 0.0)?;
    check_slopes(context, "y[i] = x[i] * withGradient(round(x[i]), x[i]);", &x, &[x[0].into(), -3.75], 0.0)?;
    check_slopes(
        context,
        "y[i] = withGradient(vec2(bitcast<f32>(bitcast<u32>(x[i]) ^ 1u)), vec2(x[i] * x[i])).y;",
        &x,
        &doubled,
        0.0,
    )?;
    check_slopes(context, "y[i] = x[i] + subgroupMax(stopGradient(x[i]));", &x, &[1.0; 2], 0.0)
}

/// The table of docs/differentiating.md.
fn kinks(context: &Context) -> Checked {
    let kinks = [
        ("abs(a)", 0.0),
        ("max(a, 0.0)", 0.5),
        ("min(a, 3.0 * a)", 2.0),
        ("saturate(a)", 0.5),
        ("sqrt(a)", 0.0),
        ("length(vec2(a))", 0.0),
        ("pow(a, 2.0) + pow(a, 0.0) + pow(0.0 * a, a + 1.0)", 0.0),
        ("atan2(a, a)", 0.0),
        ("floor(a) + ceil(a) + round(a) + trunc(a) + sign(a) + step(a, 0.0)", 0.0),
        ("fract(a)", 1.0),
        ("select(1.0 / a, a, a == 0.0)", 1.0),
        ("min(1.0 / a, 10.0) + max(a + 1.0, log(a))", 1.0),
        ("atan2(a, 0x1p-90)", 2f64.powi(90)),
        ("log(a)", f64::INFINITY),
    ];
    let cases = String::from_iter(
        (0..).zip(kinks).map(|(i, (text, _))| format!("case {i}u: {{ y[i] = {text}; }}\n")),
    );
    let body = format!("let a = x[i]; switch i {{ {cases} default: {{}} }}");
    check_slopes(context, &body, &kinks.map(|_| 0.0), &kinks.map(|(_, slope)| slope), 0.0)
}

fn fields_of_uniforms_and_buffers(context: &Context) -> Checked {
    let declarations =
        "struct Pose { count: u32, eye: vec3f, gains: array<vec4f, 2> } var<uniform> pose: Pose;
                        struct Body { kind: u32, mass: f32, at: vec2f } var<storage> bodies: array<Body>;";
    let body = "y[i] = x[i] * pose.eye.y * pose.gains[i].z + bodies[i].mass * bodies[1u - i].at.x * f32(bodies[i].kind);";
    let (device, bits) = (&context.device, f32::from_bits);
    let bodies = device.buffer(&[bits(1), 2.0, 3.0, 0.0, bits(2), 5.0, 7.0, 0.0])?;
    let launch = mapping(device, declarations, body, &[10.0, 100.0])?.bind("bodies", &bodies.cast::<u8>()?);
    let launch = launch
        .set("pose.count", 1)
        .set("pose.eye", [1, 2, 3])
        .set("pose.gains", [[0, 0, 4, 0], [0, 0, 5, 0]])
        .prepare()?;
    let gradients = || Ok::<_, trilerp::Error>(launch.gradients().given("y", &device.buffer(&[1.0f32; 2])?));
    check_near(&found(device, gradients()?, "pose.eye", 3)?, &[0.0, 540.0, 0.0], 0.0)?;
    check_near(&found(device, gradients()?, "pose.gains[1].z", 1)?, &[200.0], 0.0)?;
    check_near(&found(device, gradients()?, "bodies", 8)?, &[0.0, 7.0, 10.0, 0.0, 0.0, 6.0, 2.0, 0.0], 0.0)?;
    let tangents = launch
        .tangents()
        .given("pose.eye.y", &device.buffer(&[1.0f32])?)
        .given("pose.gains[0]", &device.buffer(&[1.0f32; 4])?);
    check_near(&found(device, tangents, "y", 2)?, &[60.0, 500.0], 0.0)
}

fn buffers_of_halves_and_doubles(context: &Context) -> Checked {
    let device = &context.device;
    if !trilerp::testing::has_f64(device) {
        return Err(Failure::skip("this device has no f64"));
    }
    let declarations =
        "enable f16; var<storage> halves: array<vec2h>; var<storage, read_write> doubles: array<f64>;";
    let launch = mapping(
        device,
        declarations,
        "doubles[i] *= doubles[i] * f64(halves[0].y); y[i] = x[i];",
        &[0.0; 3],
    )?;
    let doubles = [1.0 + 1e-12, 3.0, -0.5];
    let launch = launch
        .bind("halves", &device.buffer(&[f16::ZERO, f16::from_f32(1.5)])?)
        .bind("doubles", &device.buffer(&doubles)?);
    let (d_halves, seeds) = (device.zeros::<f32>(2)?, [1.0, 1.0 + 1e-12, 1e-6]);
    let actual = found::<f64>(
        device,
        launch.gradients().given("doubles", &device.buffer(&seeds)?).find("halves", &d_halves),
        "doubles",
        3,
    )?;
    let is_near = |i: usize| (actual[i] / (3.0 * doubles[i] * seeds[i]) - 1.0).abs() <= 4.0 * f64::EPSILON;
    ensure!((0..3).all(is_near), "the gradient in f64 is {actual:?}");
    check_near(&d_halves.read()?, &[0.0, 10.000_000_25], 1e-6)
}

fn one_of_several_equal_stores_counts(context: &Context) -> Checked {
    let device = &context.device;
    let launch = mapping(device, "", "y[0] = 3.0 * x[0]; y[1] = x[i]; y[1] = x[1];", &[1.0; 64])?;
    let gradient = found::<f32>(device, of_sum(device, launch, 64)?, "x", 64)?;
    ensure!(gradient[0] >= 3.0 && gradient.iter().sum::<f32>() == 4.0, "the gradient is {gradient:?}");
    Ok(())
}

fn a_saturated_texel_has_no_gradient(context: &Context) -> Checked {
    let device = &context.device;
    let launch = mapping(
        device,
        "var out: texture_storage_1d<rgba8unorm, write>;",
        "textureStore(out, i, x[i] * vec4(1.0, 2.0, 0.0, 0.0));",
        &[0.25, 0.75, -1.0],
    )?;
    let launch = launch.bind("out", &device.zeros_texture(3, "bgra8unorm".parse()?)?);
    let seeds = device.buffer(&[[100.0f32, 10.0, 1.0, 100.0]; 3])?;
    check_near(&found(device, launch.gradients().given("out", &seeds), "x", 3)?, &[21.0, 1.0, 0.0], 0.0)
}

fn comparisons_move_with_their_point(context: &Context) -> Checked {
    let (device, declarations) =
        (&context.device, "var depth: texture_depth_2d; var smp: sampler_comparison;");
    let launch = mapping(
        device,
        declarations,
        "y[i] = textureSampleCompareLevel(depth, smp, vec2(x[i], 0.5), 0.5);",
        &[0.3, 0.6, 0.95],
    )?;
    let launch = launch.bind("depth", &device.texture([3, 1], Format::R32_FLOAT, &[0.0f32, 1.0, 0.0])?);
    let launch = launch.bind("smp", Sampler::linear().compare(Compare::Less));
    check_near(&found(device, of_sum(device, launch, 3)?, "x", 3)?, &[3.0, -3.0, 0.0], 0.0)
}

/// `y` samples a row of texels at `x`, in texels.
fn sampling(device: &Device, texels: usize, x: &[f32]) -> Result<LaunchBuilder> {
    let launch = mapping(
        device,
        "var row: texture_1d<f32>; var smp: sampler;",
        "y[i] = textureSampleLevel(row, smp, x[i], 0.0).x;",
        x,
    )?;
    Ok(launch
        .bind("row", &device.zeros_texture(texels, Format::R32_FLOAT)?)
        .bind("smp", Sampler::linear().texels().fast()))
}

/// The weights and the seeds have few bits, so the sum in `f64` is exact, and the gradient must be its rounding.
fn many_terms_on_few_texels(context: &Context) -> Checked {
    let (device, random) = (&context.device, &mut crate::probe::seeded("terms"));
    let count = context.pick(1 << 12, 1 << 16, 1 << 20);
    let x = Vec::from_iter((0..count).map(|_| 0.5 + f32::from(random.u8(..240)) / 16.0));
    let seeds = Vec::from_iter((0..count).map(|_| f32::from(random.i16(..)) / 64.0));
    let mut exact = [0.0; 16];
    for (x, &seed) in x.iter().zip(&seeds) {
        let (texel, share) = ((x - 0.5) as usize, f64::from(x - 0.5).fract());
        exact[texel] += f64::from(seed) * (1.0 - share);
        exact[texel + 1] += f64::from(seed) * share;
    }
    let gradients =
        || Ok::<_, trilerp::Error>(sampling(device, 16, &x)?.gradients().given("y", &device.buffer(&seeds)?));
    let ulp = if context.is_ieee() { 0.0 } else { f64::from(f32::EPSILON) };
    check_near(&found(device, gradients()?, "row", 16)?, &exact.map(|sum| f64::from(sum as f32)), ulp)?;
    // Floats round at each of so many additions.
    let by_floats = found::<f32>(device, gradients()?.float_atomics(), "row", 16)?;
    let bound = f64::from(count) * 512.0 * f64::from(f32::EPSILON);
    ensure!(
        by_floats.iter().zip(exact).all(|(&a, b)| (f64::from(a) - b).abs() <= bound),
        "float atomics give {by_floats:?}, not {exact:?}"
    );
    Ok(())
}

fn what_is_not_finite_reaches_just_its_own(context: &Context) -> Checked {
    let (device, big) = (&context.device, 2f32.powi(120));
    let launch = sampling(device, 10, &[1.0, 3.0, 5.0, 5.0, 7.0, 7.0])?;
    let seeds = device.buffer(&[f32::NAN, f32::NEG_INFINITY, f32::INFINITY, f32::NEG_INFINITY, big, big])?;
    let expected = [f64::NAN, f64::NEG_INFINITY, f64::NAN, big.into(), 0.0].map(|each| [each; 2]);
    check_near(
        &found(device, launch.gradients().given("y", &seeds), "row", 10)?,
        expected.as_flattened(),
        0.0,
    )
}

fn an_empty_launch_has_zeros(context: &Context) -> Checked {
    let device = &context.device;
    let result = device.buffer(&[7.0f32; 2])?;
    of_sum(device, sampling(device, 2, &[])?, 0)?.find("row", &result).run()?;
    check_near(&result.read()?, &[0.0; 2], 0.0)
}
