// Those of Yarn's own functions that conditions cannot say.

fn yarn_string(value) {
    switch type_of(value) {
        "bool" => if value { "True" } else { "False" },
        "f64" => {
            let digits = yarn_fixed(value, 6);
            while digits.ends_with("0") { digits.pop(); }
            if digits.ends_with(".") { digits.pop(); }
            digits
        }
        _ => "" + value,
    }
}

fn yarn_number(value) {
    switch type_of(value) {
        "bool" => if value { 1.0 } else { 0.0 },
        "string" => parse_float(value),
        _ => value,
    }
}

fn yarn_bool(value) {
    switch type_of(value) {
        "bool" => value,
        "f64" => value != 0.0,
        "string" if value.to_lower() == "true" => true,
        "string" if value.to_lower() == "false" => false,
        "string" => throw "`" + value + "` is neither true nor false",
        _ => false,
    }
}

// A half goes to the even number, as it does in .NET.
fn yarn_round(number) {
    if number - number.floor() == 0.5 { 2.0 * (number / 2.0).round() } else { number.round() }
}

fn yarn_round_places(number, places) {
    yarn_round(number * pow(10.0, places)) / pow(10.0, places)
}

fn yarn_inc(number) { number.floor() + 1.0 }

fn yarn_dec(number) { number.ceiling() - 1.0 }

fn yarn_int(number) { number.int() }

fn yarn_decimal(number) { number - number.int() }

fn yarn_format_invariant(number) { yarn_string(number) }

// The number with so many digits after its point.
fn yarn_fixed(number, places) {
    let digits = "" + (number.abs() * pow(10.0, places.to_float())).round().to_int();
    let sign = if number < 0.0 && digits != "0" { "-" } else { "" };
    while digits.len() <= places { digits = "0" + digits; }
    let point = digits.len() - places;
    sign + digits.sub_string(0, point) + if places > 0 { "." + digits.sub_string(point) } else { "" }
}

// Of .NET's formats, it has `{0}` and `{0:F2}`.
fn yarn_format(pattern, value) {
    for places in 0..10 {
        let mark = "{0:F" + places + "}";
        if pattern.contains(mark) { pattern.replace(mark, yarn_fixed(value, places)); }
    }
    if pattern.contains("{0:") { throw "`format` has only `{0}`, and `{0:F0}` to `{0:F9}`"; }
    pattern.replace("{0}", yarn_string(value));
    pattern
}

fn yarn_visited_count(title) {
    title.replace("\\", "\\\\");
    title.replace("\"", "\\\"");
    get("world.yarn.visits(\"" + title + "\")")
}

fn yarn_visited(title) { yarn_visited_count(title) > 0.0 }
