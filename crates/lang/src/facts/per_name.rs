//! Keeps what has been worked out from the text of a name, so that a running world does not read that text again.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::{Name, Names};

/// At most one value for each of a rulebook's names. Each is made when it is first asked for.
pub struct PerName<T>(OnceLock<Box<[OnceLock<Box<T>>]>>);

impl<T> Default for PerName<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T: Clone> PerName<T> {
    /// For a name that the rules do not have, or spell another way, the value is made anew each time.
    pub fn get(&self, name: &Name, names: &Names, make: impl FnOnce() -> T) -> Cow<'_, T> {
        let Some(id) = names.id(name).filter(|id| names.all()[id.index()].is_spelled_as(name)) else {
            return Cow::Owned(make());
        };
        let values = self.0.get_or_init(|| names.all().iter().map(|_| OnceLock::new()).collect());
        Cow::Borrowed(values[id.index()].get_or_init(|| Box::new(make())))
    }
}
