//! An engine that cannot hang, exhaust memory, or reach outside the game.

use quipwright_lang::limits;
use rhai::module_resolvers::DummyModuleResolver;
use rhai::{Dynamic, Engine, OptimizationLevel};

use super::host::{self, Outcome};
use super::{builtins, maths, society};

pub(super) fn engine(game_functions: &[(String, host::Function)]) -> Engine {
    // rhai's hashing seed is left alone: to set it would break any engine that the game has already made.
    let mut engine = Engine::new();
    engine
        .on_progress(|_| host::step().err().map(Dynamic::from))
        .set_max_call_levels(limits::SCRIPT_CALLS)
        .set_max_expr_depths(limits::SCRIPT_NESTING, limits::SCRIPT_NESTING)
        .set_max_string_size(limits::SCRIPT_TEXT_BYTES)
        .set_max_array_size(limits::SCRIPT_ITEMS)
        .set_max_map_size(limits::SCRIPT_ITEMS)
        .set_max_variables(limits::SCRIPT_VARIABLES)
        .set_module_resolver(DummyModuleResolver)
        .set_optimization_level(OptimizationLevel::None)
        .set_strict_variables(true)
        .on_print(|_| {})
        .on_debug(|_, _, _| {});
    // Closures, curried functions, `this` and `global::` can hold data where no limit sees it.
    engine.set_allow_anonymous_fn(false);
    for symbol in ["eval", "import", "export", "curry", "this", "::"] {
        engine.disable_symbol(symbol);
    }
    let refuse = |name: &'static str| move || -> Outcome<()> { Err(format!("a script cannot call `{name}`").into()) };
    engine.register_fn("sleep", move |_: i64| refuse("sleep")());
    engine.register_fn("sleep", move |_: f64| refuse("sleep")());
    // The first would get round the limits, and the second would read the clock.
    engine.register_fn("parse_json", move |_: &str| refuse("parse_json")());
    engine.register_fn("timestamp", refuse("timestamp"));
    // These list functions in the order of their hashes.
    let list = refuse("get_fn_metadata_list");
    engine.register_fn("get_fn_metadata_list", list);
    engine.register_fn("get_fn_metadata_list", move |_: &str| list());
    engine.register_fn("get_fn_metadata_list", move |_: &str, _: i64| list());
    limit_data(&mut engine);
    builtins::register(&mut engine);
    maths::register(&mut engine);
    society::register(&mut engine);
    host::register(&mut engine, game_functions);
    engine
}

/// rhai lets `map[key] = value` grow past its limits, so each use of a variable is charged by size.
fn limit_data(engine: &mut Engine) {
    #[expect(deprecated, reason = "rhai marks `on_var` as volatile in this way; it is not going away")]
    engine.on_var(|name, _, context| context.scope().get(name).map_or(Ok(()), host::charge).map(|()| None));
}
