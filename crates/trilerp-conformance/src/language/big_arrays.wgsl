// Arrays too long to be held as separate values.

const LENGTH = 100u;
alias Long = array<u32, LENGTH>;

struct Labelled {
    label: u32,
    values: Long,
}

fn ramp(start: u32) -> Long {
    var values: Long;
    for (var i = 0u; i < LENGTH; i++) {
        values[i] = start + i;
    }
    return values;
}

fn reversed(values: Long) -> Long {
    var result: Long;
    for (var i = 0u; i < LENGTH; i++) {
        result[i] = values[LENGTH - 1 - i];
    }
    return result;
}

fn ramp_or_zeros(start: u32) -> Labelled {
    if start % 2 == 0 {
        return Labelled(1, ramp(start));
    }
    return Labelled();
}

// The argument is a copy, which the store through the pointer leaves alone.
fn overwrite_and_read(values: Long, original: ptr<function, Long>, index: u32) -> u32 {
    (*original)[index] = 0;
    return values[index];
}

fn copied(a: u32, b: u32) -> u32 {
    var values = ramp(a);
    let before = values;
    values[b % LENGTH] = 7;
    return before[b % LENGTH] + values[b % LENGTH];
}

fn passed(a: u32, b: u32) -> u32 {
    var values = ramp(a);
    return overwrite_and_read(values, &values, b % LENGTH) + values[b % LENGTH];
}

fn reassigned(a: u32, b: u32) -> u32 {
    var values = ramp(a);
    for (var i = 0u; i < a % 3; i++) {
        values = reversed(values);
    }
    return values[b % LENGTH];
}

fn returned(a: u32, b: u32) -> u32 {
    var total = 0u;
    for (var i = 0u; i < 2; i++) {
        let result = ramp_or_zeros(a + i);
        total += result.label + result.values[b % LENGTH];
    }
    return total;
}
