// One stage of an image filter.
fn stage_NUMBER(start: vec2f, color: vec4f) -> vec4f {
    var uv = start;
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var tap = 0u; tap < params.taps; tap++) {
        let distance = f32(tap + NUMBERu) / f32(params.taps);
        let weight = max(1.0 - distance * distance, 0.0625);
        uv += params.direction * distance;
        if any(uv < vec2f(0.0)) || any(uv > vec2f(1.0)) {
            break;
        }
        sum += textureSampleLevel(src, smp, uv, 0.0) * weight;
        total += weight;
    }
    let blurred = sum / max(total, 1e-6);
    let brightness = dot(blurred.rgb, vec3f(0.2126, 0.7152, 0.0722));
    if brightness < params.threshold {
        return color;
    }
    let tinted = mix(vec3f(brightness), blurred.rgb, params.saturation);
    let faded = color.rgb * exp(-total) + tinted * smoothstep(0.0, 1.0, brightness);
    return vec4f(clamp(faded, vec3f(0.0), vec3f(1.0)), color.a);
}

