//! Operators, built-ins and conversions of integers and of `bool`. The meanings are stated on `i128`.

use half::f16;

use super::table::{self, Table, drawn, pairs};
use super::word::{Integer, Word, edge_integers};
use crate::Case;

pub fn cases() -> Vec<Case> {
    vec![
        table::case("operators/bool", booleans),
        table::case("operators/i32", integers::<i32>),
        table::case("operators/u32", integers::<u32>),
        table::case("operators/i64", integers::<i64>),
        table::case("operators/u64", integers::<u64>),
    ]
}

fn booleans() -> Table<bool, 3> {
    let mut table = Table::new((0..8).map(|bits| [1, 2, 4].map(|bit| bits & bit != 0)).collect());
    table.exact("!a", |[a, ..]| !a);
    table.exact("a & b", |[a, b, _]| a & b);
    table.exact("a | b", |[a, b, _]| a | b);
    table.exact("(a && b) || c", |[a, b, c]| (a && b) || c);
    table.exact("a && (b || !c)", |[a, b, c]| a && (b || !c));
    table.exact("a == b", |[a, b, _]| a == b);
    table.exact("a != b", |[a, b, _]| a != b);
    table.exact("select(a, b, c)", |[a, b, c]| if c { b } else { a });
    table.exact("select(vec2(a, b), vec2(c, a), vec2(b, c)).y", |[a, b, c]| if c { a } else { b });
    table.exact("all(vec3(a, b, c))", |[a, b, c]| a && b && c);
    table.exact("any(!vec3(a, b, c))", |[a, b, c]| !(a && b && c));
    table.exact("any(vec2(a, b) & vec2(b, c))", |[a, b, c]| b && (a || c));
    table.exact("i32(a)", |[a, ..]| i32::from(a));
    table.exact("u32(a)", |[a, ..]| u32::from(a));
    table.exact("i64(a)", |[a, ..]| i64::from(a));
    table.exact("f16(a)", |[a, ..]| f16::from(u8::from(a)));
    table.exact("f32(a)", |[a, ..]| f32::from(a));
    table.exact("f64(a)", |[a, ..]| f64::from(a));
    table
}

impl<T: Integer> Table<T, 3> {
    /// The expression must give the low bits of `meaning`.
    fn wrapped(&mut self, expression: impl Into<String>, meaning: impl Fn([i128; 3]) -> i128 + 'static) {
        self.exact(expression, move |operands| T::unpack(meaning(operands.map(T::into)) as u64));
    }

    fn giving<R: Word>(&mut self, expression: &str, meaning: fn([i128; 3]) -> R) {
        self.exact(expression, move |operands| meaning(operands.map(T::into)));
    }
}

fn integers<T: Integer>() -> Table<T, 3> {
    let any_length = drawn(500, |random| T::unpack((random.i64(..) >> random.u32(..64)) as u64));
    let mut table = Table::new([pairs(&edge_integers()), any_length].concat());
    arithmetic(&mut table);
    with_constants(&mut table);
    comparisons(&mut table);
    bits(&mut table);
    conversions(&mut table);
    if T::BITS == 32 {
        fields(&mut table);
    }
    table
}

fn arithmetic<T: Integer>(table: &mut Table<T, 3>) {
    table.wrapped("a + b", |[a, b, _]| a + b);
    table.wrapped("a - b", |[a, b, _]| a - b);
    table.wrapped("a * b", |[a, b, _]| a.wrapping_mul(b));
    table.wrapped("a / b", |[a, b, _]| a.checked_div(b).unwrap_or(a));
    table.wrapped("a % b", |[a, b, _]| a.checked_rem(b).unwrap_or(0));
    table.wrapped("abs(a)", |[a, ..]| a.abs());
    table.wrapped("min(a, b)", |[a, b, _]| a.min(b));
    table.wrapped("max(a, b)", |[a, b, _]| a.max(b));
    table.wrapped("clamp(a, b, c)", |[a, b, c]| a.max(b).min(c));
    table.wrapped("select(a, b, c > a)", |[a, b, c]| if c > a { b } else { a });
    table.wrapped("dot(vec2(a, b), vec2(c, a))", |[a, b, c]| a.wrapping_mul(b + c));
    table.wrapped("(vec3(c, b, a) / b).z", |[a, b, _]| a.checked_div(b).unwrap_or(a));
    table.wrapped("(a % vec2(c, b)).y", |[a, b, _]| a.checked_rem(b).unwrap_or(0));
    if T::SIGNED {
        table.wrapped("-a", |[a, ..]| -a);
        table.wrapped("sign(a)", |[a, ..]| a.signum());
        table.wrapped("a / -1", |[a, ..]| -a);
        table.wrapped("a % -1", |_| 0);
        table.wrapped("a / -8", |[a, ..]| a / -8);
        table.exact("abs(a) < 0", |[a, ..]| a.pack() == 1 << (T::BITS - 1));
    }
}

/// What an optimiser rewrites, and what a C compiler takes for granted where overflow is undefined.
fn with_constants<T: Integer>(table: &mut Table<T, 3>) {
    for constant in [1, 7, 8] {
        table.wrapped(format!("a * {constant}"), move |[a, ..]| a * constant);
        table.wrapped(format!("a / {constant}"), move |[a, ..]| a / constant);
        table.wrapped(format!("a % {constant}"), move |[a, ..]| a % constant);
    }
    table.wrapped("0 - a", |[a, ..]| -a);
    table.wrapped("0 / a", |_| 0);
    table.wrapped("a / a", |[a, ..]| (a != 0).into());
    table.wrapped("(a - a) + (b ^ b) + a * 0 + (c & 0)", |_| 0);
    table.wrapped("((a + 0) | 0) & a", |[a, ..]| a);
    table.wrapped("(a + 5) - 7", |[a, ..]| a - 2);
    let wrap = |value: i128| -> i128 { T::unpack(value as u64).into() };
    table.wrapped("a * 2 / 2", move |[a, ..]| wrap(a * 2) / 2);
    table.wrapped("(a << 3) >> 3", move |[a, ..]| wrap(a << 3) >> 3);
    table.exact("a + 1 > a", move |[a, ..]| wrap(a.into() + 1) > a.into());
    table.exact("a - b < 1", move |[a, b, _]| wrap(a.into() - b.into()) < 1);
}

fn comparisons<T: Integer>(table: &mut Table<T, 3>) {
    table.giving("a == b", |[a, b, _]| a == b);
    table.giving("a != b", |[a, b, _]| a != b);
    table.giving("a < b", |[a, b, _]| a < b);
    table.giving("a <= b", |[a, b, _]| a <= b);
    table.giving("a > b", |[a, b, _]| a > b);
    table.giving("a >= b", |[a, b, _]| a >= b);
    table.giving("a >= 0", |[a, ..]| a >= 0);
    table.giving("min(a, 9) < 9", |[a, ..]| a < 9);
    table.giving("a % 8 > 6", |[a, ..]| a % 8 > 6);
    table.giving("(a & 7) < 7", |[a, ..]| a & 7 < 7);
    table.giving("all(vec2(a, b) <= vec2(b, c))", |[a, b, c]| a <= b && b <= c);
}

fn bits<T: Integer>(table: &mut Table<T, 3>) {
    let width = i128::from(T::BITS);
    table.wrapped("~a", |[a, ..]| !a);
    table.wrapped("a & b", |[a, b, _]| a & b);
    table.wrapped("a | b", |[a, b, _]| a | b);
    table.wrapped("a ^ b", |[a, b, _]| a ^ b);
    table.wrapped("a << u32(b)", move |[a, b, _]| a << b.rem_euclid(width));
    table.wrapped("a >> u32(b)", move |[a, b, _]| a >> b.rem_euclid(width));
    table.wrapped("(vec2(c, a) >> vec2(1, u32(b))).y", move |[a, b, _]| a >> b.rem_euclid(width));

    let ones = move |value: i128| (0..width).filter(move |bit| value >> bit & 1 == 1);
    table.wrapped("countOneBits(a)", move |[a, ..]| ones(a).count() as i128);
    table.wrapped("reverseBits(a)", move |[a, ..]| ones(a).map(|bit| 1 << (width - 1 - bit)).sum());
    table.wrapped("countLeadingZeros(a)", move |[a, ..]| width - 1 - ones(a).max().unwrap_or(-1));
    table.wrapped("countTrailingZeros(a)", move |[a, ..]| ones(a).min().unwrap_or(width));
    table.wrapped("firstTrailingBit(a)", move |[a, ..]| ones(a).min().unwrap_or(-1));
    table.wrapped("firstLeadingBit(a)", move |[a, ..]| ones(if a < 0 { !a } else { a }).max().unwrap_or(-1));
}

fn fields<T: Integer>(table: &mut Table<T, 3>) {
    let clamped = |offset: i128, count: i128| {
        let offset = (offset as u32).min(32);
        (offset, (count as u32).min(32 - offset))
    };
    table.wrapped("extractBits(a, u32(b), u32(c))", move |[a, b, c]| {
        let (offset, count) = clamped(b, c);
        let field = a >> offset & ((1 << count) - 1);
        if T::SIGNED && count > 0 && field >> (count - 1) == 1 { field - (1 << count) } else { field }
    });
    table.wrapped("insertBits(a, ~a * 77, u32(b), u32(c))", move |[a, b, c]| {
        let (offset, count) = clamped(b, c);
        let mask = ((1 << count) - 1) << offset;
        a & !mask | (!a * 77) << offset & mask
    });
}

fn conversions<T: Integer>(table: &mut Table<T, 3>) {
    table.giving("bool(a)", |[a, ..]| a != 0);
    table.giving("i32(a)", |[a, ..]| a as i32);
    table.giving("u32(a)", |[a, ..]| a as u32);
    table.giving("i64(a)", |[a, ..]| a as i64);
    table.giving("u64(a)", |[a, ..]| a as u64);
    table.giving("f16(a)", |[a, ..]| f16::from_f32(a as f32));
    table.giving("f32(a)", |[a, ..]| a as f32);
    table.giving("f64(a)", |[a, ..]| a as f64);
    table.giving("vec2f(vec2(b, a)).y", |[a, ..]| a as f32);
    if T::BITS == 32 {
        table.giving("bitcast<f32>(a)", |[a, ..]| f32::from_bits(a as u32));
        table.giving("bitcast<vec2i>(vec2(a, b)).y", |[_, b, _]| b as i32);
        table.giving("bitcast<vec2h>(a).y", |[a, ..]| f16::from_bits((a >> 16) as u16));
        table.giving("bitcast<vec4h>(vec2(a, b)).z", |[_, b, _]| f16::from_bits(b as u16));
    } else {
        table.giving("bitcast<f64>(a)", |[a, ..]| f64::from_bits(a as u64));
    }
}
