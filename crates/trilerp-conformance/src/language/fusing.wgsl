// A product is fused only where it is a direct operand of + or - in one expression.

fn add_assign(a: Real, b: Real, c: Real) -> Real {
    var total = c;
    total += a * b;
    return total;
}

fn subtract_assign(a: Real, b: Real, c: Real) -> Real {
    var totals = vec2(c);
    totals.y -= a * b;
    return totals.y;
}

fn named_product(a: Real, b: Real, c: Real) -> Real {
    let named = a * b;
    return named + c;
}

fn stored_product(a: Real, b: Real, c: Real) -> Real {
    var stored = a;
    stored *= b;
    return stored + c;
}

fn product(a: Real, b: Real) -> Real {
    return a * b;
}

fn sum(a: Real, b: Real) -> Real {
    return a + b;
}
