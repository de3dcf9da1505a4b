//! The rule format as data. A *form* is a YAML map with known keys, such as a rule or a line.
//!
//! `keys.rs` states every form and key. The check for unknown keys, the JSON Schema and the editor's completion all
//! come from it, and the readers name keys by its constants, so a misspelt or undeclared key does not compile.

/// Makes the enum [`Form`], and a constant for each key. `Form = "name" extends Other` starts with the other's keys.
macro_rules! forms {
    ($(
        #[doc = $about:literal]
        $form:ident = $form_name:literal $(extends $base:ident)? {
            $($(#[doc = $meaning:literal])? $key:ident $(= $name:literal: $holds:expr)?,)*
        }
    )*) => {
        /// A kind of YAML map whose keys are all known.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Form {
            $(#[doc = $about] $form,)*
        }

        impl Form {
            pub const ALL: &[Self] = &[$(Self::$form),*];

            /// Its name in the JSON Schema.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$form => $form_name,)*
                }
            }

            /// Every key that the reader knows in this form.
            pub(crate) fn keys(self) -> &'static [Key] {
                match self {
                    $(Self::$form => {
                        static KEYS: LazyLock<Vec<Key>> =
                            LazyLock::new(|| [$(Form::$base.keys(),)? &[$($key),*][..]].concat());
                        &KEYS
                    })*
                }
            }
        }

        $($($(
            #[doc = $meaning]
            pub const $key: Key =
                Key { name: $name, quoted: concat!("`", $name, "`"), holds: &$holds, meaning: $meaning.trim_ascii() };
        )?)*)*
    };
}

mod codes;
pub(crate) mod keys;
pub mod sorts;

pub use codes::ALLOWABLE;
pub use keys::Form;

/// What can be written under a key.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueShape {
    /// Text of one of the [`sorts`].
    Text(&'static str),
    /// One of these words.
    OneOf(&'static [&'static str]),
    /// A map with known keys.
    Form(Form),
    /// One of these, or a list of them.
    List(&'static ValueShape),
    /// A map from names of one of the [`sorts`] to these.
    Map(&'static str, &'static ValueShape),
    /// Any one of these alternatives.
    Either(&'static [ValueShape]),
}

/// One key of the rule format. Only `keys.rs` makes these.
#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    /// The name in backticks, as messages show it.
    pub(crate) quoted: &'static str,
    pub holds: &'static ValueShape,
    /// One line, for editors to show.
    pub meaning: &'static str,
}

impl AsRef<str> for Key {
    fn as_ref(&self) -> &str {
        self.name
    }
}

/// Keys are equal if they are spelt alike, so that code which serves several forms need not tell their senses apart.
impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

/// The keys that a writer can use in a form. It leaves out those that the reader knows only to refuse them.
pub fn keys_of(form: Form) -> impl Iterator<Item = Key> {
    form.keys().iter().copied().filter(move |key| match form {
        Form::Rule => !keys::REACTION_ONLY.contains(key),
        Form::Reaction => !keys::SPEECH_ONLY.contains(key) && !keys::SPEECH_OPTIONS.contains(key),
        _ => true,
    })
}

/// What can be written under this path of keys, from the top of a file. None of it is a `List` or an `Either`.
pub fn under(path: &[String]) -> Vec<ValueShape> {
    let mut found = vec![ValueShape::Form(Form::File)];
    for name in path {
        let (mut under_keys, mut under_names) = (Vec::new(), Vec::new());
        for holds in found {
            match holds {
                ValueShape::Form(form) => {
                    if let Some(key) = keys_of(form).find(|key| key.name.eq_ignore_ascii_case(name)) {
                        flatten(key.holds, &mut under_keys);
                    }
                }
                ValueShape::Map(_, values) => flatten(values, &mut under_names),
                _ => {}
            }
        }
        found = if under_keys.is_empty() { under_names } else { under_keys };
    }
    found
}

/// Adds each alternative, looking inside lists.
fn flatten(holds: &ValueShape, into: &mut Vec<ValueShape>) {
    match *holds {
        ValueShape::List(item) => flatten(item, into),
        ValueShape::Either(alternatives) => {
            for alternative in alternatives {
                flatten(alternative, into);
            }
        }
        single => into.push(single),
    }
}
