//! Vectors and matrices. WGSL leaves the order of these sums open, so `f64` judges them with a tolerance,
//! and the table then holds every device to the same bits.

use half::f16;

use super::table::{self, Table, drawn};
use super::word::Float;
use crate::Case;

/// Enough for two 4x4 matrices.
const OPERANDS: usize = 32;
/// Where the second vector or matrix starts.
const SECOND: usize = 16;

/// The error allowed, in ULP of 1 or of the result, whichever is larger. No sum here has more than 24 terms.
const TOLERANCE: f64 = 8.0;

type Operands = [f64; OPERANDS];

pub fn cases() -> Vec<Case> {
    vec![
        table::case("linear-algebra/f16", || with_shapes::<f16>(&[(3, 3), (2, 4)])),
        table::case("linear-algebra/f32", || {
            with_shapes::<f32>(&[(2, 2), (2, 3), (2, 4), (3, 2), (3, 3), (3, 4), (4, 2), (4, 3), (4, 4)])
        }),
        table::case("linear-algebra/f64", || with_shapes::<f64>(&[(3, 3), (4, 2)])),
    ]
}

/// A value's shape: its length, or its columns and rows.
fn accessors(shape: &[usize]) -> Vec<String> {
    shape.iter().fold(vec![String::new()], |outer, &count| {
        outer.iter().flat_map(|outer| (0..count).map(move |index| format!("{outer}[{index}]"))).collect()
    })
}

impl<T: Float> Table<T, OPERANDS> {
    /// `meaning` gives each scalar of the value by its index, column by column.
    fn near(
        &mut self,
        expression: String,
        shape: &[usize],
        meaning: impl Fn(&Operands, usize) -> f64 + 'static,
    ) {
        self.judged(expression, accessors(shape), move |operands, results: &[T]| {
            let expected: Vec<_> =
                (0..results.len()).map(|index| meaning(&operands.map(T::into), index)).collect();
            let is_near = |(&actual, expected): (&T, &f64)| {
                (actual.into() - expected).abs() <= TOLERANCE * T::ulp(expected.abs().max(1.0))
            };
            (!results.iter().zip(&expected).all(is_near)).then(|| format!("{expected:?}"))
        });
    }
}

/// Matrices have these columns and rows, and vectors as many elements as a square one has rows.
fn with_shapes<T: Float>(shapes: &[(usize, usize)]) -> Table<T, OPERANDS> {
    let away_from_zero =
        |random: &mut fastrand::Rng| (0.125 + 0.875 * random.f64()).copysign(random.f64() - 0.5);
    let mut table = Table::calling("", drawn(100, |random| T::narrow(away_from_zero(random))));
    for &(columns, rows) in shapes {
        matrices(&mut table, columns, rows);
        if columns == rows {
            vectors(&mut table, rows);
            let expression = format!("determinant({})", matrix(0, rows, rows));
            table.near(expression, &[], move |x, _| determinant(&x[..rows * rows], rows));
        }
    }
    table
}

fn operands(start: usize, count: usize) -> String {
    (start..start + count).map(|index| format!("x[{index}]")).collect::<Vec<_>>().join(", ")
}

fn vector(start: usize, length: usize) -> String {
    format!("vec{length}({})", operands(start, length))
}

fn matrix(start: usize, columns: usize, rows: usize) -> String {
    format!("mat{columns}x{rows}({})", operands(start, columns * rows))
}

fn sum(count: usize, term: impl Fn(usize) -> f64) -> f64 {
    (0..count).map(term).sum()
}

/// By expansion along the first column.
fn determinant(matrix: &[f64], side: usize) -> f64 {
    if side == 1 {
        return matrix[0];
    }
    sum(side, |row| {
        let minor: Vec<_> =
            (side..matrix.len()).filter(|index| index % side != row).map(|index| matrix[index]).collect();
        [1.0, -1.0][row % 2] * matrix[row] * determinant(&minor, side - 1)
    })
}

fn matrices<T: Float>(table: &mut Table<T, OPERANDS>, columns: usize, rows: usize) {
    let (m, n) = (matrix(0, columns, rows), matrix(SECOND, columns, rows));
    let shape = [columns, rows];
    table.near(format!("{m} + {n}"), &shape, |x, i| x[i] + x[SECOND + i]);
    table.near(format!("b * {m} - {n} * c"), &shape, |x, i| x[1] * x[i] - x[SECOND + i] * x[2]);
    table.near(format!("transpose({m})"), &[rows, columns], move |x, i| x[i % columns * rows + i / columns]);
    table.near(format!("{m} * {}", vector(SECOND, columns)), &[rows], move |x, row| {
        sum(columns, |column| x[column * rows + row] * x[SECOND + column])
    });
    table.near(format!("{} * {m}", vector(SECOND, rows)), &[columns], move |x, column| {
        sum(rows, |row| x[SECOND + row] * x[column * rows + row])
    });
    table.near(format!("{m} * {}", matrix(SECOND, 3, columns)), &[3, rows], move |x, i| {
        sum(columns, |k| x[k * rows + i % rows] * x[SECOND + i / rows * columns + k])
    });
}

fn vectors<T: Float>(table: &mut Table<T, OPERANDS>, n: usize) {
    let (u, v) = (vector(0, n), vector(SECOND, n));
    let dot = move |x: &Operands| sum(n, |i| x[i] * x[SECOND + i]);
    let length = move |x: &Operands| sum(n, |i| x[i] * x[i]).sqrt();
    let mix = |from: f64, to: f64, t: f64| from + (to - from) * t;
    table.near(format!("dot({u}, {v})"), &[], move |x, _| dot(x));
    table.near(format!("length({u})"), &[], move |x, _| length(x));
    table.near(format!("distance({u}, {v})"), &[], move |x, _| {
        sum(n, |i| (x[i] - x[SECOND + i]).powi(2)).sqrt()
    });
    table.near(format!("normalize({u})"), &[n], move |x, i| x[i] / length(x));
    table.near(format!("mix({u}, {v}, x[8])"), &[n], move |x, i| mix(x[i], x[SECOND + i], x[8]));
    table.near(format!("mix({u}, {v}, {})", vector(8, n)), &[n], move |x, i| {
        mix(x[i], x[SECOND + i], x[8 + i])
    });
    table.near(format!("smoothstep({u} - 1, {u} + 0.5, {v})"), &[n], |x, i| {
        let t = ((x[SECOND + i] - x[i] + 1.0) / 1.5).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    });
    table.near(format!("reflect({u}, {v})"), &[n], move |x, i| x[i] - 2.0 * dot(x) * x[SECOND + i]);
    table.near(format!("refract({u}, {v}, 0.5)"), &[n], move |x, i| {
        let cosine = (1.0 - 0.25 * (1.0 - dot(x).powi(2))).sqrt();
        0.5 * x[i] - (0.5 * dot(x) + cosine) * x[SECOND + i]
    });
    // Light that meets a surface this flatly is wholly reflected.
    table.near(format!("refract({u} / 8, {v}, 4)"), &[n], |_, _| 0.0);
    table.near(format!("faceForward({u}, {v}, {v})"), &[n], |x, i| -x[i]);
    table.near(format!("faceForward({u}, {v}, -{v})"), &[n], |x, i| x[i]);
    table.near(format!("{u}.yxyy"), &[4], |x, i| x[[1, 0, 1, 1][i]]);
    if n == 3 {
        table.near(format!("cross({u}, {v})"), &[3], |x, i| {
            x[(i + 1) % 3] * x[SECOND + (i + 2) % 3] - x[(i + 2) % 3] * x[SECOND + (i + 1) % 3]
        });
        table.near(format!("vec4({u}.bg, vec2(x[5]))"), &[4], |x, i| x[[2, 1, 5, 5][i]]);
        table.near("length(a) + distance(b, c)".into(), &[], |x, _| x[0].abs() + (x[1] - x[2]).abs());
    }
}
