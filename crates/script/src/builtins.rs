//! Replaces those of rhai's functions for lists and text that can hang, panic, or hide a failure.

use std::cmp::Ordering;

use quipwright_lang::limits;
use rhai::{Array, Dynamic, Engine, FnPtr, FuncRegistration, ImmutableString, NativeCallContext};

use super::host::{Outcome, charge, to_number, too_large};

pub(super) fn register(engine: &mut Engine) {
    // This keeps them from changing a constant.
    let changing = |name: &str| FuncRegistration::new(name).with_purity(false);
    changing("pad").register_into_engine(engine, pad_list);
    changing("pad").register_into_engine(engine, pad_text);
    changing("replace").register_into_engine(engine, replace);
    changing("replace").register_into_engine(engine, |text: &mut ImmutableString, old: char, new: &str| {
        replace(text, &old.to_string(), new)
    });
    for (in_place, copying, is_rising) in [("sort", "order", true), ("sort_desc", "order_desc", false)] {
        let order = move |list: &mut Array| sorted(list, |a, b| if is_rising { compare(a, b) } else { compare(b, a) });
        changing(in_place).register_into_engine(engine, move |list: &mut Array| order(list).map(|new| *list = new));
        engine.register_fn(copying, order);
    }
    for (in_place, copying) in [("sort", "order"), ("sort_by", "order_by")] {
        changing(in_place).register_into_engine(engine, sort_by);
        engine.register_fn(copying, order_by);
    }
    changing("dedup").register_into_engine(engine, dedup_by);
    // rhai also takes a function's name as text.
    for (name, function) in [("sort", sort_by as fn(NativeCallContext, &mut Array, FnPtr) -> _), ("dedup", dedup_by)] {
        changing(name).register_into_engine(engine, move |context: NativeCallContext, list: &mut Array, by: &str| {
            function(context, list, FnPtr::new(by)?)
        });
    }
}

/// rhai's overflows as it works out the size.
fn pad_list(list: &mut Array, length: i64, item: Dynamic) -> Outcome<()> {
    for _ in list.len()..length_within(length, limits::SCRIPT_ITEMS)? {
        charge(&item)?;
        list.push(item.clone());
    }
    Ok(())
}

/// rhai's never ends if the padding is empty.
fn pad_text(text: &mut ImmutableString, length: i64, padding: &str) -> Outcome<()> {
    let missing = length_within(length, limits::SCRIPT_TEXT_BYTES)?.saturating_sub(text.chars().count());
    if missing > 0 && padding.is_empty() {
        return Err("`pad` was given empty text to pad with".into());
    }
    text.make_mut().extend(padding.chars().cycle().take(missing));
    Ok(())
}

fn length_within(length: i64, most: usize) -> Outcome<usize> {
    usize::try_from(length.max(0)).ok().filter(|length| *length <= most).ok_or_else(too_large)
}

/// rhai's builds the whole result before it looks at the size.
fn replace(text: &mut ImmutableString, old: &str, new: &str) -> Outcome<()> {
    if text.matches(old).count().saturating_mul(new.len()) > limits::SCRIPT_TEXT_BYTES {
        return Err(too_large());
    }
    if !text.is_empty() {
        *text = text.replace(old, new).into();
    }
    Ok(())
}

/// By insertion, since the standard sort panics on an order that contradicts itself, and cannot stop at an error.
fn sorted(list: &Array, compare: impl Fn(&Dynamic, &Dynamic) -> Outcome<Ordering>) -> Outcome<Array> {
    let mut sorted = Array::with_capacity(list.len());
    for item in list {
        let (mut low, mut high) = (0, sorted.len());
        while low < high {
            let middle = low.midpoint(high);
            if compare(item, &sorted[middle])?.is_lt() { high = middle } else { low = middle + 1 }
        }
        sorted.insert(low, item.clone());
    }
    Ok(sorted)
}

fn compare(a: &Dynamic, b: &Dynamic) -> Outcome<Ordering> {
    let whole = || Some(a.as_int().ok()?.cmp(&b.as_int().ok()?));
    let text = || Some(a.as_immutable_string_ref().ok()?.as_str().cmp(b.as_immutable_string_ref().ok()?.as_str()));
    let letter = || Some(a.as_char().ok()?.cmp(&b.as_char().ok()?));
    let flag = || Some(a.as_bool().ok()?.cmp(&b.as_bool().ok()?));
    let number = || to_number(a).ok()?.partial_cmp(&to_number(b).ok()?);
    let order = whole().or_else(text).or_else(letter).or_else(flag).or_else(number);
    order.ok_or_else(|| format!("`{a:?}` and `{b:?}` cannot be put in order").into())
}

fn ask(context: &NativeCallContext, function: &FnPtr, a: &Dynamic, b: &Dynamic) -> Outcome<Dynamic> {
    charge(a)?;
    charge(b)?;
    function.call_raw(context, None, [a.clone(), b.clone()])
}

fn order_by(context: NativeCallContext, list: &mut Array, function: FnPtr) -> Outcome<Array> {
    sorted(list, |a, b| {
        let answer = ask(&context, &function, a, b)?;
        let order = match answer.as_bool() {
            Ok(is_first) => Some(if is_first { Ordering::Less } else { Ordering::Greater }),
            Err(_) => to_number(&answer).ok().and_then(|number| number.partial_cmp(&0.0)),
        };
        order.ok_or_else(|| format!("to sort by, `{}` has to give a number, true or false", function.fn_name()).into())
    })
}

fn sort_by(context: NativeCallContext, list: &mut Array, function: FnPtr) -> Outcome<()> {
    order_by(context, list, function).map(|new| *list = new)
}

/// rhai's takes a function that failed to have said no.
fn dedup_by(context: NativeCallContext, list: &mut Array, function: FnPtr) -> Outcome<()> {
    let mut kept = Array::new();
    for item in &*list {
        let is_same = kept.last().map(|last| ask(&context, &function, last, item)).transpose()?;
        if is_same.is_none_or(|is_same| is_same.as_bool() != Ok(true)) {
            kept.push(item.clone());
        }
    }
    *list = kept;
    Ok(())
}
