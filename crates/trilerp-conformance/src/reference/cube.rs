//! The geometry of a cube map.

use super::Place;

type Vector = [i64; 3];

/// For each face: its outward normal, and the directions in which its x and its y grow.
const FACES: [[Vector; 3]; 6] = [
    [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
    [[-1, 0, 0], [0, 0, 1], [0, -1, 0]],
    [[0, 1, 0], [1, 0, 0], [0, 0, 1]],
    [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
    [[0, 0, 1], [1, 0, 0], [0, -1, 0]],
    [[0, 0, -1], [-1, 0, 0], [0, -1, 0]],
];

fn face_of(direction: [f64; 3]) -> usize {
    // Of equal maxima `max_by` gives the last, so ties prefer z, then y.
    let axis = (0..3).max_by(|&a, &b| direction[a].abs().total_cmp(&direction[b].abs())).unwrap_or(0);
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// A vector along a face's normal, x and y.
fn in_frame(face: usize, vector: [f64; 3]) -> [f64; 3] {
    FACES[face].map(|unit| (0..3).map(|axis| unit[axis] as f64 * vector[axis]).sum())
}

/// The face that a direction hits, and the texel-space coordinates there, rounded as the specification says.
pub(super) fn locate(point: &Place, side: usize) -> (usize, [f64; 3]) {
    let face = face_of(point.at);
    let [major, x, y] = in_frame(face, point.at);
    let on_face = |along: f64| point.round(point.round(along / major) * 0.5 + 0.5);
    let coordinate = |along: f64| point.round(on_face(along) * point.round(side as f64));
    (face, [coordinate(x), coordinate(y), 0.0])
}

/// How the face's normalised coordinates change when the direction changes by `gradient`.
pub(super) fn project_gradient(direction: [f64; 3], gradient: [f64; 3]) -> [f64; 3] {
    let face = face_of(direction);
    let [major, x, y] = in_frame(face, direction);
    let [d_major, dx, dy] = in_frame(face, gradient);
    let quotient_rule = |along: f64, change: f64| 0.5 * (change * major - along * d_major) / (major * major);
    [quotient_rule(x, dx), quotient_rule(y, dy), 0.0]
}

/// The texel, as (x, y, face), that the direction through a tap's centre hits. The tap is off one edge at most.
pub(super) fn texel_behind(face: usize, [x, y]: [i64; 2], side: i64) -> [usize; 3] {
    // In half texels every length is a whole number, so nothing is rounded before the last division.
    let [normal, along_x, along_y] = FACES[face];
    let (x, y) = (2 * x + 1 - side, 2 * y + 1 - side);
    let direction =
        [0, 1, 2].map(|axis| (normal[axis] * side + along_x[axis] * x + along_y[axis] * y) as f64);
    let face = face_of(direction);
    let [major, x, y] = in_frame(face, direction).map(|length| length as i64);
    let index = |along: i64| ((along + major) * side / (2 * major)) as usize;
    [index(x), index(y), face]
}
