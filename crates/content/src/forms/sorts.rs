//! The sorts of text that a key can hold. The schema checks values by sort, and an editor completes them by sort.

/// Any text.
pub const ANY_TEXT: &str = "text";
/// Any YAML value.
pub const ANYTHING: &str = "any";
/// `true` or `false`.
pub const FLAG: &str = "flag";
/// A plain number.
pub const NUMBER: &str = "number";
/// A length of time, such as `30s`.
pub const TIME: &str = "time";
/// `30%` or `0.3`.
pub const PROBABILITY: &str = "chance";
/// A constant, or a formula of facts.
pub const EXPRESSION: &str = "value";
/// A condition, such as `health < 30`.
pub const CONDITION: &str = "condition";
/// A change to a fact, such as `met += 1`.
pub const EFFECT: &str = "effect";
/// Words to say, with `{fact}` to fill in.
pub const WORDS: &str = "words";
/// A rhai script.
pub const RHAI: &str = "script";
/// One of [`ALLOWABLE`](super::ALLOWABLE).
pub const DIAGNOSTIC_CODE: &str = "code";
/// A character or a kind of character.
pub const SPEAKER: &str = "who";
/// The name of an event.
pub const EVENT_NAME: &str = "event";
/// The name of a fact.
pub const FACT_NAME: &str = "fact";
/// The name of an action or a goal.
pub const TASK_NAME: &str = "task";
/// The name of a shared group of lines.
pub const GROUP_NAME: &str = "group";
/// A label in the same rule, or the id of a rule.
pub const JUMP_TARGET: &str = "target";
/// The name of a pack.
pub const PACK_NAME: &str = "pack";
/// The name of an emotion.
pub const EMOTION_NAME: &str = "emotion";
/// The name of a trait.
pub const TRAIT_NAME: &str = "trait";
/// The name of a role.
pub const ROLE_NAME: &str = "role";
