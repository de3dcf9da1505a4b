//! The rhai sandbox. A script reaches the world through a [`Host`] and in no other way.

mod builtins;
mod faults;
mod host;
mod maths;
mod sandbox;
mod society;

use quipwright_lang::facts::{Name, Value, work_to_name};
use quipwright_lang::{CustomId, GAME_FUNCTION_PREFIX, GameFunction, Host, Problem, ScriptEngine, function_name};
use rhai::{AST, Engine, ParseError, ParseErrorType};

/// The compiled scripts of one rulebook. rhai's engine is built at the first script, so a rulebook with none pays nothing.
#[derive(Default)]
pub struct Rhai {
    game_functions: Vec<(String, host::Function)>,
    engine: Option<Engine>,
    compiled: Vec<AST>,
    /// The shared functions, with how many parameters each takes and the layer that it is from.
    shared: Vec<(String, usize, usize)>,
}

impl Rhai {
    pub fn new(game_functions: Vec<(String, GameFunction)>) -> Self {
        let game_functions = game_functions.into_iter().map(|(name, own)| (name, host::calling(own))).collect();
        Self { game_functions, ..Self::default() }
    }

    fn engine(&mut self) -> &mut Engine {
        self.engine.get_or_insert_with(|| sandbox::engine(&self.game_functions))
    }
}

impl ScriptEngine for Rhai {
    fn compile(&mut self, source: &str) -> Result<CustomId, Problem> {
        let ast = self.engine().compile(source).map_err(|error| syntax_problem(&error, source))?;
        self.compiled.push(ast);
        Ok(CustomId(self.compiled.len() as u32 - 1))
    }

    fn share(&mut self, source: &str, layer: usize) -> Result<(), Problem> {
        let ast = self.engine().compile(source).map_err(|error| syntax_problem(&error, source))?;
        if let Some(statement) = ast.statements().iter().find(|statement| !statement.is_noop()) {
            return Err(Problem::new("script", span_at(statement.position(), source), "this would never run")
                .hint("a shared script holds only functions, as in `fn price() { get(\"gold\") * 2 }`"));
        }
        // rhai keeps them in the order of their hashes.
        let mut functions: Vec<_> = ast.iter_fn_def().collect();
        functions.sort_by_key(|function| &function.name);
        for function in functions {
            let signature = (function.name.to_string(), function.params.len(), layer);
            if self.shared.contains(&signature) {
                let message = format!("the function `{}` is defined in another script too", function.name);
                let at = source.find(&format!("fn {}", function.name)).unwrap_or(0);
                return Err(Problem::new("duplicate-name", at..at + 1, message)
                    .hint("rename one; only a later layer can replace a function"));
            }
            self.shared.push(signature);
        }
        self.engine().register_global_module(ast.shared_lib().clone());
        Ok(())
    }

    fn declare_function(&mut self, fact: &Name) {
        for prefix in ["", GAME_FUNCTION_PREFIX] {
            self.game_functions.push((format!("{prefix}{}", function_name(fact)), host::reading(fact.clone())));
        }
    }

    fn has_function(&self, name: &str) -> bool {
        self.shared.iter().any(|(own, ..)| own == name) || self.game_functions.iter().any(|(own, _)| own == name)
    }

    fn run(&self, script: CustomId, host: &dyn Host) -> Result<Option<Value>, String> {
        let engine = self.engine.as_ref().ok_or("there is no such script")?;
        let result = host::within(host, || engine.eval_ast(&self.compiled[script.0 as usize]));
        let value: rhai::Dynamic = result.map_err(|error| faults::describe(&error))?;
        if let Ok(text) = value.as_immutable_string_ref() {
            host.spend(work_to_name(&text))?;
        }
        host::to_value(&value)
    }
}

fn span_at(position: rhai::Position, source: &str) -> std::ops::Range<usize> {
    let line_start: usize = source.split_inclusive('\n').take(position.line().unwrap_or(1) - 1).map(str::len).sum();
    let column = source[line_start..].char_indices().nth(position.position().unwrap_or(1) - 1);
    let start = column.map_or(source.len(), |(offset, _)| line_start + offset).min(source.trim_end().len());
    start..source.ceil_char_boundary(start + 1)
}

fn syntax_problem(error: &ParseError, source: &str) -> Problem {
    let span = span_at(error.position(), source);
    let hint = match error.err_type() {
        ParseErrorType::VariableUndefined(name) => Some(format!("to read the fact, write `get(\"{name}\")`")),
        _ if source[span.start..].starts_with("**") => Some("write `pow(x, y)`".to_owned()),
        _ if source[span.start..].starts_with("::") || source[span.start..].starts_with("global::") => {
            Some("a function sees only its arguments, so pass it the value".to_owned())
        }
        _ => None,
    };
    Problem { hint, ..Problem::new("script", span, format!("this script does not compile: {}", error.err_type())) }
}
