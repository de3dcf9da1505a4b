//! Names and facts as a save spells them.

use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Nanos, Value};

use super::format;
use super::format::U64AsString;

pub(super) fn text(name: Option<&Name>) -> Option<String> {
    name.map(Name::to_string)
}

pub(super) fn fact(name: &Name, args: &[Value], value: Option<&Value>, expires: Nanos) -> format::Fact {
    let until = (expires != Nanos::MAX).then_some(U64AsString(expires));
    format::Fact { name: name.to_string(), args: args.to_vec(), value: value.cloned(), until, since: None, of: None }
}

pub(super) fn passed(writes: &[Write]) -> Vec<format::Fact> {
    writes
        .iter()
        .map(|write| format::Fact {
            of: text(write.whose.name()),
            ..fact(&write.name, &write.args, write.value.as_ref(), Nanos::MAX)
        })
        .collect()
}
