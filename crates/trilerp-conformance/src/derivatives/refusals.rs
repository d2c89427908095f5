//! What cannot be differentiated is refused, with its line.

use trilerp::Format;

use super::known::{mapping, of_sum};
use crate::{Case, Checked, Context};

pub(super) fn cases() -> Vec<Case> {
    named_cases!("derivatives": refuses_code_at_its_line, refuses_requests_by_name)
}

fn refuses_code_at_its_line(context: &Context) -> Checked {
    let declarations = "var<storage, read_write> cell: atomic<f32>; var<storage, read_write> next: atomic<u32>; var image: texture_2d<f32>; var smp: sampler;";
    let refused = [
        ("y[i] = bitcast<f32>(bitcast<u32>(x[i]) ^ 1u);", "withGradient"),
        ("y[i] = unpack2x16float(pack2x16float(vec2(x[i]))).x;", "withGradient"),
        ("y[i] = subgroupMax(x[i]);", "withGradient"),
        ("y[i] = atomicExchange(&cell, x[i]);", "exchange"),
        ("y[atomicAdd(&next, 1u)] = x[i];", "earlier launch"),
        ("atomicAdd(&cell, x[i]); y[i] = atomicLoad(&cell);", "later launch"),
        ("y[i] = textureSampleSlopes(image, smp, vec2(x[i]), 0.0)[0].x;", "Lanczos"),
    ];
    let device = &context.device;
    for (body, advice) in refused {
        let launch = mapping(device, declarations, body, &[1.0; 4])?
            .bind("cell", &device.zeros::<f32>(1)?)
            .bind("next", &device.zeros::<u32>(1)?);
        let launch = launch
            .bind("image", &device.zeros_texture([2, 2], Format::R32_FLOAT)?)
            .bind("smp", "lanczos3".parse::<trilerp::Sampler>()?);
        let error = of_sum(device, launch, 4)?
            .find("x", &device.zeros::<f32>(4)?)
            .run()
            .err()
            .ok_or(format!("`{body}` was differentiated"))?;
        ensure!(
            error.location().is_some_and(|at| at.line == 7) && error.to_string().contains(advice),
            "`{body}` gives {error}"
        );
    }
    Ok(())
}

fn refuses_requests_by_name(context: &Context) -> Checked {
    let device = &context.device;
    let declarations = "override gain = 1.0; var<uniform> count: u32;";
    let launch = mapping(device, declarations, "y[i] = gain * f32(count) * x[i];", &[1.0; 4])?
        .set("count", 1)
        .prepare()?;
    let [seed, result] = [device.buffer(&[1.0f32; 4])?, device.buffer(&[7.0f32; 4])?];
    let seeded = || launch.gradients().given("y", &seed);
    let refused = [
        (seeded().find("z", &result), "no binding `z`"),
        (seeded().find("gain", &result), "make it a uniform"),
        (seeded().find("count", &result), "holds no floats"),
        (seeded().find("x[1]", &result), "one derivative for all"),
        (seeded().find("x", &result.slice(..3)?), "has 4 numbers of f32, but the buffer has 3"),
        (seeded().find("x", &result.cast::<u32>()?), "a buffer of u32"),
        (seeded().find("x", &seed), "would overwrite the seed"),
        (seeded(), "one to find"),
        (launch.gradients().given("x", &seed).find("x", &result), "never written"),
    ];
    for (derivative, cause) in refused {
        let message = derivative.run().err().map(|error| error.to_string());
        ensure!(
            message.as_ref().is_some_and(|message| message.contains(cause)),
            "{message:?} does not say `{cause}`"
        );
    }
    ensure!(seed.read()? == [1.0; 4] && result.read()? == [7.0; 4], "a refusal has changed a buffer");
    Ok(())
}
