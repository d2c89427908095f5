// Each function has a twin of the same name in control_flow.rs.

// A history that depends on the order of its events.
fn then(history: u32, event: u32) -> u32 {
    return history * 31 + event;
}

fn branches(a: u32, b: u32) -> u32 {
    var result = 1u;
    if a % 2 == 0 {
        result = then(result, 2);
        if b % 3 == 0 {
            result = then(result, 3);
        }
    } else if b % 2 == 0 {
        let result = result + 4;
        return result * 5;
    } else {
        result = then(result, 6);
    }
    return then(result, 7);
}

fn switches(a: u32, b: u32) -> u32 {
    var history = 0u;
    switch i32(a % 8) - 3 {
        case -3, 4: {
            history = 1;
        }
        case 1, default: {
            if b % 2 == 0 {
                break;
            }
            history = 2;
        }
        case 0: {
            switch b % 3 {
                case 0: {
                    return 99;
                }
                case 1: {
                    break;
                }
                default: {
                    history = 3;
                }
            }
            history = then(history, 4);
        }
        case -1: {}
    }
    return then(history, 5);
}

// `break` leaves the switch, and `continue` goes on with the loop.
fn switch_in_loop(a: u32, b: u32) -> u32 {
    var history = 0u;
    for (var i = 0u; i < b % 9; i++) {
        switch (a >> (2 * i)) & 3 {
            case 0: {
                continue;
            }
            case 1: {
                break;
            }
            case 2: {
                if i > 4 {
                    return then(history, 9);
                }
            }
            default: {
                history = then(history, 7);
            }
        }
        history = then(history, i);
    }
    return history;
}

fn continuing_block(a: u32, b: u32) -> u32 {
    var history = 0u;
    var i = 0u;
    loop {
        let stride = 1 + (a >> i) % 3;
        if stride == 2 {
            continue;
        }
        history = then(history, i);
        if history % 11 == 10 {
            break;
        }
        continuing {
            i += stride;
            if i % 4 == 0 {
                history++;
            }
            break if i > b % 20;
        }
    }
    return then(history, i);
}

fn collatz_steps(a: u32) -> u32 {
    var n = a % 1000 + 1;
    var steps = 0u;
    while n != 1 {
        n = select(3 * n + 1, n / 2, n % 2 == 0);
        steps++;
    }
    return steps;
}

// The variables change places, so each must be read before any is written.
fn rotating_variables(a: u32, b: u32) -> u32 {
    var first = a;
    var second = b;
    var third = 1u;
    var before = 0u;
    for (var i = a % 7; i > 0; i--) {
        before = first;
        first = second;
        second = third;
        third = before;
    }
    return then(then(then(first, second), third), before);
}

fn first_factor_pair(n: u32) -> u32 {
    for (var i = 2u; i < 12; i++) {
        for (var j = i; ; j++) {
            if i * j == n {
                return i * 100 + j;
            }
            if i * j > n {
                break;
            }
        }
        if i * i > n {
            return 0;
        }
    }
    return 1;
}

fn nested_returns(a: u32, b: u32) -> u32 {
    var history = 0u;
    for (var i = 0u; i < 4; i++) {
        let pair = first_factor_pair(a % 150 + i);
        if pair == 0 {
            continue;
        }
        if first_factor_pair(b % 50 + i) == 0 {
            return then(history, pair);
        }
        history = then(history, pair + 1);
    }
    return history;
}

fn fresh_variables(a: u32) -> u32 {
    var history = 0u;
    for (var i = 0u; i < a % 5; i++) {
        var zeroed: u32;
        var seven = 7u;
        var row: array<u32, 3>;
        zeroed += i;
        seven += i;
        row[(a / 8 + i) % 3] += 1;
        history = then(history, zeroed + seven + row[0] * 100);
    }
    return history;
}

fn note(history: ptr<function, u32>, event: u32) -> u32 {
    *history = then(*history, event);
    return event;
}

fn short_circuits(a: u32, b: u32) -> u32 {
    var history = 1u;
    let both = note(&history, a % 2) == 1 && note(&history, 2 + b % 2) == 3;
    let either = note(&history, a % 3) == 1 || (note(&history, 4 + b % 3) == 5 && note(&history, 7) == 7);
    let eager = (note(&history, a % 2) == 1) & (note(&history, 8) == 8);
    return then(history, u32(both) + 2 * u32(either) + 4 * u32(eager));
}

fn left_to_right(a: u32) -> u32 {
    var history = a;
    let sum = history + note(&history, 1) + history;
    let chosen = select(note(&history, 2), note(&history, 3), note(&history, a % 2) == 1);
    return then(then(history, sum), chosen);
}

fn compound_assignments(a: u32, b: u32) -> u32 {
    var value = a;
    value += b;
    value *= 3;
    value ^= a;
    value >>= b % 4;
    value -= 5;
    value /= b % 3;
    value |= 16;
    value <<= 1;
    value &= ~b;
    value %= 100003;
    var calls = 0u;
    var row = array(1u, 2u);
    row[note(&calls, 1)] += value;
    return then(row[1], calls);
}
