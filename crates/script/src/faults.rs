//! Says why a script failed, in a writer's words. rhai's own are the names of Rust types.

use rhai::EvalAltResult;

pub(super) const UNSET_HINT: &str = "; if a fact may be unset, give it a default, or write `get(\"name\") ?? 0`";
const WHOLE_HINT: &str = "; `.to_int()` gives a whole number";

pub(super) fn describe(error: &EvalAltResult) -> String {
    let cause = match error.unwrap_inner() {
        EvalAltResult::ErrorTerminated(cause, _) => cause.to_string(),
        EvalAltResult::ErrorStackOverflow(_) => "its functions call one another too deeply".to_owned(),
        EvalAltResult::ErrorDataTooLarge(..) => "it used too much memory".to_owned(),
        EvalAltResult::ErrorRuntime(thrown, _) if thrown.is_unit() => "it reached a `throw`".to_owned(),
        EvalAltResult::ErrorRuntime(thrown, _) => thrown.to_string(),
        EvalAltResult::ErrorFunctionNotFound(call, _) => wrong_call(call),
        EvalAltResult::ErrorMismatchDataType(wanted, given, _) => {
            let hint = if (wanted.as_str(), given.as_str()) == ("i64", "f64") { WHOLE_HINT } else { hint(&[given]) };
            format!("it needed {}, but had {}{hint}", kind(wanted), kind(given))
        }
        EvalAltResult::ErrorIndexingType(types, _) => {
            let (indexed, rest) = types.split_once(" [").unwrap_or((types, ""));
            let index = rest.split(']').next().unwrap_or_default();
            format!("`[...]` cannot look in {} for {}{}", kind(indexed), kind(index), hint(&[indexed, index]))
        }
        EvalAltResult::ErrorDotExpr(message, _) => match message.split('\'').collect::<Vec<_>>()[..] {
            [_, property, _, owner, _] => format!("{} has no `.{property}`{}", kind(owner), hint(&[owner])),
            [_, property, _, owner, ..] => format!("`.{property}` cannot be set on {}{}", kind(owner), hint(&[owner])),
            _ => message.clone(),
        },
        EvalAltResult::ErrorFor(_) => "`for` needs a list, text, or a range such as `0..3`".to_owned(),
        other => {
            let mut message = other.to_string().replace(&format!(" ({})", other.position()), "").replace('\'', "`");
            if let Some(first) = message.get_mut(..1) {
                first.make_ascii_lowercase();
            }
            message
        }
    };
    match (error, error.position().line()) {
        (EvalAltResult::ErrorInFunctionCall(function, ..), Some(line)) => {
            format!("{cause} (in `{function}`, from line {line} of the script)")
        }
        (_, Some(line)) => format!("{cause} (line {line} of the script)"),
        (_, None) => cause,
    }
}

/// `call` is as in `max (f64, ())`.
fn wrong_call(call: &str) -> String {
    let Some((name, types)) = call.strip_suffix(')').and_then(|call| call.split_once(" (")) else {
        return format!("there is no function `{call}`");
    };
    if types.is_empty() {
        return format!("there is no function `{name}` that takes no arguments");
    }
    let types: Vec<_> = types.split(", ").collect();
    let given = types.iter().map(|name| kind(name)).collect::<Vec<_>>().join(" and ");
    let hint = if name.starts_with("..") && types.contains(&"f64") { WHOLE_HINT } else { hint(&types) };
    if name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        format!("there is no function `{name}` that takes {given}{hint}")
    } else {
        format!("`{name}` cannot take {given}{hint}")
    }
}

fn hint(types: &[&str]) -> &'static str {
    if types.contains(&"()") { UNSET_HINT } else { "" }
}

fn kind(type_name: &str) -> &'static str {
    match type_name {
        "()" => "an unset value",
        "bool" => "true or false",
        "i64" => "a whole number",
        "f64" => "a decimal number",
        "char" => "a letter",
        "array" => "a list",
        "map" => "a map",
        "Fn" => "a function",
        "range" | "range=" => "a range",
        _ if type_name == "string" || type_name.contains("String") => "text",
        _ => "another kind of value",
    }
}
