// A window: texels that a CPU loads into registers once, and from which each lane then picks its taps.
//
// A square one serves a vector of 4 x 4 invocations under any map that does not shrink much. A row serves a
// vector that lies along x. No map is known here: a test of the taps decides.

// The side of a square window, and the bytes of a row. `legalize/vector/window.rs` loads them.
const WINDOW_SIDE = 8;
const ROW_WINDOW_BYTES = 128;
const BYTE_ROW_WINDOW_BYTES = 64;
// A lane near the middle of 4 x 4, and the texels that the window has before that lane's first tap.
const ANCHOR_LANE = 5u;
const BEFORE_ANCHOR = 3;

struct Window {
    // Zero if there is no window.
    rows: i32,
    // Its first texel, which all lanes share.
    origin: vec2i,
    // Whether no address mode has moved a tap, and then the first one's place in the window.
    is_in_order: bool,
    first: vec2i,
}

fn suits_window(t: Texture) -> bool {
    let plane = plane_of(t, 0u);
    return t.has_windows & plane.packed_rows & (plane.texel_layout <= CHANNELS) & (plane.bytes * plane.channels <= 4u)
        & !t.wide & !t.sparse & !t.mipmapped;
}

fn has_square_window(t: Texture, s: Sampler) -> bool {
    return t.has_square_vectors & suits_window(t) & (t.dimension == D2) & (s.kind == LINEAR);
}

fn least_of_lanes(taps: Taps, width: i32) -> i32 {
    var least = taps.index[0];
    for (var step = 1; step < width; step++) {
        least = min(least, taps.index[step]);
    }
    return device_least_of_lanes(least);
}

// Whether so many texels from `origin` on exist, and hold the taps.
fn spans(origin: i32, length: i32, taps: Taps, width: i32) -> bool {
    var most = taps.index[0];
    for (var step = 1; step < width; step++) {
        most = max(most, taps.index[step]);
    }
    return (most - origin < length) & (origin >= 0);
}

// The window around the anchor's taps, which is quick to find.
fn window_around_anchor(first: vec2i) -> Window {
    let anchor = vec2(device_of_lane(first.x, ANCHOR_LANE), device_of_lane(first.y, ANCHOR_LANE));
    return Window(WINDOW_SIDE, anchor - BEFORE_ANCHOR, true, first - anchor + BEFORE_ANCHOR);
}

// Whether that window lies inside the texture, and holds the two by two taps.
fn holds_in_order(t: Texture, window: Window) -> bool {
    let place = vec2u(window.first);
    let origins = vec2u(max(t.image.size.xy - (WINDOW_SIDE - 1), vec2i()));
    return (max(place.x, place.y) < u32(WINDOW_SIDE - 1)) & all(vec2u(window.origin) < origins);
}

// The window that starts at the least of the taps, once the address modes have moved them.
fn window_over(taps: Footprint) -> Window {
    let least = vec2(least_of_lanes(taps.x, 2), least_of_lanes(taps.y, 2));
    return Window(WINDOW_SIDE, min(least, vec2(taps.x.side, taps.y.side) - WINDOW_SIDE), false, vec2i());
}

fn holds_taps(window: Window, taps: Footprint) -> bool {
    return spans(window.origin.x, WINDOW_SIDE, taps.x, 2) & spans(window.origin.y, WINDOW_SIDE, taps.y, 2);
}

// The texels that a row's bytes reach into, and those that they hold whole.
fn row_window_lengths(t: Texture) -> vec2i {
    let plane = plane_of(t, 0u);
    let texel = i32(plane.bytes * plane.channels);
    let bytes = select(ROW_WINDOW_BYTES, BYTE_ROW_WINDOW_BYTES, texel == 1);
    return vec2(bytes + texel - 1, bytes) / texel;
}

fn row_window_over(t: Texture, taps: Taps, width: i32) -> Window {
    return Window(1, vec2(min(least_of_lanes(taps, width), taps.side - row_window_lengths(t).x), 0), false, vec2i());
}

fn row_holds_taps(t: Texture, window: Window, taps: Taps, width: i32) -> bool {
    return spans(window.origin.x, row_window_lengths(t).y, taps, width);
}

// Reads the texel `at`, which lies in the window. Once loops are unrolled, the taps share its loads.
fn read_in_window(t: Texture, window: Window, at: vec3i, step: vec3i) -> Bits {
    var corner = vec3(window.origin.x, at.yz);
    var number = at.x - window.origin.x;
    if window.rows > 1 {
        corner.y = window.origin.y;
        number += (at.y - window.origin.y) * WINDOW_SIDE;
    }
    var tap = -1;
    if window.is_in_order {
        number = window.first.y * WINDOW_SIDE + window.first.x;
        tap = 2 * step.y + step.x;
    }
    let offset = offset_of(t, corner, 0li);
    let texel = t.bytes * t.channels;
    let word = device_load_from_window(t.image.memory, offset, texel, window.rows, tap, t.image.strides.y, number);
    return split_words(t, vec4(word, 0u, 0u, 0u));
}
