//! The functions through which a script reads and changes the world.

use std::any::TypeId;
use std::cell::Cell;
use std::sync::Arc;

use quipwright_lang::facts::{Name, Value, ValueRef, work_to_name};
use quipwright_lang::{GameFunction, Host, key_of, limits, to_nanos};
use rhai::{Array, Dynamic, Engine, EvalAltResult, Map, Position};

use super::faults::UNSET_HINT;

/// One run of a script, and what it has used so far.
struct Run<'a> {
    host: &'a dyn Host,
    data_left: &'a Cell<usize>,
    /// rhai's own count leaves out what is done in a function that `map` or the like calls.
    operations: Cell<u64>,
    /// How many runs this one is inside: a script can read a fact whose formula is a script.
    depth: usize,
    /// Where the stack stood when the outermost run began.
    stack_start: usize,
}

/// What things take from a call's budget of work.
const WORK_OF_A_RUN: usize = 20;
const WORK_OF_AN_OPERATION: usize = 3;
const BYTES_IN_A_UNIT_OF_WORK: usize = 32;

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

// rhai's functions cannot borrow, so the host is lent to them for the length of one run.
scoped_tls_hkt::scoped_thread_local!(static RUN: for<'a> &'a Run<'a>);

/// What a function that rhai calls returns.
pub(super) type Outcome<T> = Result<T, Box<EvalAltResult>>;

pub(super) fn within<T>(host: &dyn Host, run: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    host.spend(WORK_OF_A_RUN)?;
    if !RUN.is_set() {
        let data_left = &Cell::new(limits::SCRIPT_DATA_BYTES);
        return RUN
            .set(&Run { host, data_left, operations: Cell::new(0), depth: 0, stack_start: stack_position() }, run);
    }
    RUN.with(|outer| {
        if outer.depth >= limits::SCRIPTS_IN_SCRIPTS
            || !outer.take_data(limits::SCRIPT_DATA_BYTES / limits::INNER_SCRIPT_RUNS)
        {
            return Err("it reads too many facts whose formulas are scripts, and may be reading its own".into());
        }
        RUN.set(&Run { host, operations: Cell::new(0), depth: outer.depth + 1, ..*outer }, run)
    })
}

impl Run<'_> {
    fn take_data(&self, bytes: usize) -> bool {
        self.data_left.replace(self.data_left.get().saturating_sub(bytes)) >= bytes
    }
}

/// Takes `bytes` from what this run may handle, and says whether there was that much.
pub(super) fn spend(bytes: usize) -> bool {
    RUN.with(|run| {
        // If this passes the call's budget, the next operation says so.
        _ = run.host.spend(bytes / BYTES_IN_A_UNIT_OF_WORK);
        run.take_data(bytes)
    })
}

/// Counts one operation. The error says why this run may not make it.
pub(super) fn step() -> Result<(), String> {
    RUN.with(|run| {
        if run.operations.replace(run.operations.get() + 1) >= limits::SCRIPT_OPERATIONS {
            return Err("it ran too long, and may loop for ever".to_owned());
        }
        if run.stack_start.abs_diff(stack_position()) > limits::SCRIPT_STACK_BYTES {
            return Err("its functions and the formulas that it reads call one another too deeply".to_owned());
        }
        run.host.spend(WORK_OF_AN_OPERATION)
    })
}

/// As [`with_host`], for a call that may have to parse a key and make a name of any text in `value`.
fn with_key<T>(key: &str, value: &Dynamic, call: impl FnOnce(&dyn Host) -> Result<T, String>) -> Outcome<T> {
    with_host(|host| {
        let of_value = value.as_immutable_string_ref().map_or(0, |text| work_to_name(&text));
        host.spend(2 * work_to_name(key) + of_value)?;
        call(host)
    })
}

fn get(key: &str) -> Outcome<Dynamic> {
    let value = with_key(key, &Dynamic::UNIT, |host| host.get(key).map(to_dynamic))?;
    charge(&value)?;
    Ok(value)
}

pub(super) fn with_host<T>(call: impl FnOnce(&dyn Host) -> Result<T, String>) -> Outcome<T> {
    RUN.with(|run| call(run.host)).map_err(Into::into)
}

/// Numbers are always floats, so that `/` means what it does in a condition.
fn to_dynamic(value: Option<Value>) -> Dynamic {
    match value.as_ref().map(Value::by_ref) {
        None => Dynamic::UNIT,
        Some(ValueRef::Flag(flag)) => flag.into(),
        Some(ValueRef::Number(number)) => number.into(),
        Some(ValueRef::Text(text)) => text.as_str().into(),
    }
}

pub(super) fn to_number(value: &Dynamic) -> Result<f64, String> {
    value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)).map_err(|_| match value.is_unit() {
        true => format!("it needed a number, but had an unset value{UNSET_HINT}"),
        false => format!("`{value}` is not a number"),
    })
}

pub(super) fn to_value(value: &Dynamic) -> Result<Option<Value>, String> {
    Ok(match to_number(value) {
        Ok(number) if number.is_finite() => Some(Value::Number(number)),
        Ok(number) => return Err(format!("`{number}` is not a finite number")),
        Err(_) if value.is_unit() => None,
        Err(_) if value.is_bool() => value.as_bool().ok().map(Value::Flag),
        Err(_) if value.is_string() || value.is_char() => Some(Value::Text(value.to_string().as_str().into())),
        Err(_) => return Err("it gave something other than a number, true, false or text".to_owned()),
    })
}

/// A function of the game's, as a script calls it.
pub(super) type Function = Arc<dyn Fn(&[Value]) -> Outcome<Dynamic> + Send + Sync>;

/// One that the rules do not declare is simply called.
pub(super) fn calling(function: GameFunction) -> Function {
    Arc::new(move |args| Ok(to_dynamic(Some(function(args)?))))
}

/// One that they declare is read as its fact, so that a value can stand in for it.
pub(super) fn reading(fact: Name) -> Function {
    Arc::new(move |args| get(&key_of(&fact, args)))
}

pub(super) fn register(engine: &mut Engine, game_functions: &[(String, Function)]) {
    const MOST_ARGUMENTS: usize = 8;
    engine.register_fn("get", get);
    engine.register_fn("has", |key: &str| with_key(key, &Dynamic::UNIT, |host| host.has(key)));
    engine.register_fn("forget", |key: &str| with_key(key, &Dynamic::UNIT, |host| host.set(key, None, None)));
    engine.register_fn("set", |key: &str, value: Dynamic| {
        with_key(key, &value, |host| host.set(key, to_value(&value)?, None))
    });
    engine.register_fn("set", |key: &str, value: Dynamic, seconds: Dynamic| {
        with_key(key, &value, |host| {
            let lasts = to_nanos(to_number(&seconds)?).map_err(|cause| format!("`{seconds}` {cause}"))?;
            host.set(key, to_value(&value)?, Some(lasts))
        })
    });
    engine.register_fn("random", || with_host(|host| host.random(None)));
    engine.register_fn("random", |low: Dynamic, high: Dynamic| {
        with_host(|host| match (to_number(&low)? as i64, to_number(&high)? as i64) {
            (low, high) if low <= high => host.random(Some((low, high))).map(|whole| whole as i64),
            _ => Err(format!("`random({low}, {high})` runs backwards")),
        })
    });
    for (name, function) in game_functions {
        for count in 0..=MOST_ARGUMENTS {
            let function = Arc::clone(function);
            engine.register_raw_fn(name.as_str(), vec![TypeId::of::<Dynamic>(); count], move |_, args| {
                let values = args
                    .iter()
                    .map(|arg| to_value(arg)?.ok_or_else(|| format!("an argument has no value{UNSET_HINT}")));
                function(&values.collect::<Result<Vec<_>, _>>()?)
            });
        }
    }
}

pub(crate) fn charge(value: &Dynamic) -> Outcome<()> {
    if bulk(value, 0).is_some_and(spend) { Ok(()) } else { Err(too_large()) }
}

pub(crate) fn too_large() -> Box<EvalAltResult> {
    EvalAltResult::ErrorDataTooLarge(String::new(), Position::NONE).into()
}

/// About how many bytes a value takes. `None` if it is nested too deeply to be dropped safely.
fn bulk(value: &Dynamic, depth: usize) -> Option<usize> {
    const MAP_ENTRY_BYTES: usize = 64;
    if depth > limits::NESTING {
        None
    } else if let Some(items) = value.read_lock::<Array>() {
        items.iter().map(|item| Some(size_of::<Dynamic>() + bulk(item, depth + 1)?)).sum()
    } else if let Some(map) = value.read_lock::<Map>() {
        map.iter().map(|(key, item)| Some(MAP_ENTRY_BYTES + key.len() + bulk(item, depth + 1)?)).sum()
    } else if value.is_variant() && value.type_name().ends_with("CharsStream") {
        // What `chars` gives holds a copy of the text, and does not show how long it is.
        Some(limits::SCRIPT_TEXT_BYTES * size_of::<char>())
    } else {
        Some(value.as_immutable_string_ref().map_or(0, |text| text.len()))
    }
}
