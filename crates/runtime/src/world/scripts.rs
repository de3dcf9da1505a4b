//! Plugs scripts into the engine's seams.

use std::cell::{RefCell, RefMut};
use std::cmp::Reverse;

use quipwright_core::changes::{Act, Changes};
use quipwright_core::dialogue::select;
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::{ComputedFacts, CustomEffects};
use quipwright_core::notes::Notes;
use quipwright_core::query::args::check_character_name;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::passed_name;
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef, work_to_name};
use quipwright_lang::{Builtin, CustomId, Entries, FactRef, Facts, Host, ScriptedSuggestion, Vocabulary, limits};
use quipwright_program::{Effects, RngKey, Rule, RuleId};

/// Scripts, as the engine sees them.
pub(super) struct ScriptExtension;

impl ComputedFacts for ScriptExtension {
    fn evaluate(&self, context: &EvalContext<'_>, script: CustomId) -> Result<Option<Value>, String> {
        context.program.scripts.run(script, &ScriptHost { context, effects: None })
    }
}

impl CustomEffects for ScriptExtension {
    fn plan(
        &self,
        context: &EvalContext<'_>,
        effects: &Effects,
        rule: &Rule,
        rng: &mut RngKey,
        changes: &mut Changes,
        _: &Notes,
    ) -> Result<(), String> {
        let Some(script) = effects.script else { return Ok(()) };
        let host = ScriptHost {
            context,
            effects: Some(RefCell::new(ScriptEffects { rule: rule.number, rng, changes, count: 0 })),
        };
        context.program.scripts.run(script, &host).map(drop).map_err(|cause| format!("its script failed: {cause}"))
    }
}

/// The facts that one run of a script can read and, in an effect, write.
struct ScriptHost<'a> {
    context: &'a EvalContext<'a>,
    /// Absent in a condition or in text, which may only read.
    effects: Option<RefCell<ScriptEffects<'a>>>,
}

/// Where a script in an effect puts what it does.
struct ScriptEffects<'a> {
    #[cfg_attr(not(feature = "minds"), expect(dead_code))]
    rule: RuleId,
    rng: &'a mut RngKey,
    changes: &'a mut Changes,
    /// Its writes, events and suggestions so far.
    count: usize,
}

impl ScriptEffects<'_> {
    fn add_one(&mut self) -> Result<&mut Changes, String> {
        self.count += 1;
        if self.count > limits::SCRIPT_WRITES {
            return Err(format!("it wrote over {} facts, events and suggestions", limits::SCRIPT_WRITES));
        }
        Ok(self.changes)
    }
}

impl<'a> ScriptHost<'a> {
    fn with_fact<T>(
        &self,
        key: &str,
        act: impl FnOnce(&Compiled<FactRef>, &EvalContext<'_>) -> T,
    ) -> Result<T, String> {
        let fact = self.context.program.scripts.fact(key, self.context.vocabulary())?;
        let effects = self.effects.as_ref().map(RefCell::borrow);
        let now = self.context.after(effects.as_ref().map_or(self.context.staged, |effects| &effects.changes.writes));
        now.checked(act(&fact, &now))
    }

    fn effects(&self, verb: &str) -> Result<RefMut<'_, ScriptEffects<'a>>, String> {
        self.effects
            .as_ref()
            .map(RefCell::borrow_mut)
            .ok_or_else(|| format!("a script in a condition or in text cannot {verb}"))
    }

    /// A query on `event`, with the facts that a script has given. Among them, `who` and `from` are its names.
    fn query(&self, event: &str, facts: &Entries) -> Result<ResolvedQuery, String> {
        let vocabulary = self.context.vocabulary();
        self.spend(work_to_name(event))?;
        let mut query = ResolvedQuery { on: Some(vocabulary.names.resolve(event)), ..ResolvedQuery::by(None) };
        for (key, value) in facts {
            match vocabulary.builtin(&key.as_str().into()) {
                Some(Builtin::Who) => query.who = character(value.as_ref(), vocabulary)?,
                Some(Builtin::From) => query.from = character(value.as_ref(), vocabulary)?,
                _ => query.facts.push(self.with_fact(key, |fact, now| now.plan_passing(fact, value.clone()))??),
            }
        }
        Ok(query)
    }

    fn require_minds(&self, function: &str) -> Result<(), String> {
        match self.context.program.minds {
            Some(_) => Ok(()),
            None => {
                Err(format!("`{function}` acts on minds, and these rules have none; to ask for a line, use `then`"))
            }
        }
    }
}

impl Host for ScriptHost<'_> {
    fn spend(&self, work: usize) -> Result<(), String> {
        self.context.state.budget.spend(work)
    }

    fn get(&self, key: &str) -> Result<Option<Value>, String> {
        self.with_fact(key, |fact, now| fact.evaluate(now).map(ValueRef::to_value))
    }

    fn has(&self, key: &str) -> Result<bool, String> {
        self.with_fact(key, |fact, now| fact.locate(now).is_some_and(|location| now.given(&location).is_some()))
    }

    fn set(&self, key: &str, value: Option<Value>, lasts: Option<Nanos>) -> Result<(), String> {
        let text = value.as_ref().and_then(Value::as_str).unwrap_or_default();
        self.context.state.budget.count_bytes(key.len() + text.len());
        let (partner, write) = self.with_fact(key, |fact, now| {
            now.plan_write(fact, value, lasts).map(|write| (now.drift_write(&write, false), write))
        })??;
        self.effects("change a fact")?.add_one()?.writes.extend(partner.into_iter().chain([write]));
        Ok(())
    }

    fn random(&self, range: Option<(i64, i64)>) -> Result<f64, String> {
        let rng = self.effects("call `random`; use `chance` or a rolled fact")?.rng.advance();
        Ok(range.map_or(rng.fraction(), |(low, high)| rng.between(low, high) as f64))
    }

    fn cast(&self, kind: Option<&str>) -> Result<Vec<Name>, String> {
        let (cast, kind) = (&self.context.state.cast, kind.map(Name::from));
        self.spend(cast.size())?;
        Ok(cast.names().filter(|who| kind.is_none() || cast.kind_of(Some(who)) == kind.as_ref()).cloned().collect())
    }

    fn matches(&self, event: &str, facts: &Entries) -> Result<Vec<Name>, String> {
        let (program, mut query) = (self.context.program, self.query(event, facts)?);
        query.who = query.who.or(self.context.speaker.cloned());
        let (asked, notes) = (EvalContext::new(program, self.context.state, &query), Notes::default());
        let mut confirm = |rule, bound| select::confirm(&asked, &program.rules[rule], bound, &notes);
        let mut hits = select::search_apart(&program.index, query.on.iter(), &asked, &mut confirm);
        self.spend(hits.len())?;
        hits.sort_unstable_by_key(|(rule, rank)| (Reverse(*rank), *rule));
        Ok(hits.iter().map(|(rule, _)| program.rules[*rule].id.clone()).collect())
    }

    fn raise(&self, event: &str, facts: &Entries) -> Result<(), String> {
        self.require_minds("raise")?;
        let ResolvedQuery { on: Some(on), who: None, from, facts, .. } = self.query(event, facts)? else {
            return Err("an event has no `who`: its doer is `from`, and its target is `to`".to_owned());
        };
        let to = passed_name(&facts, &self.context.program.target_fact).cloned();
        let act = Act { on, from: from.or(self.context.speaker.cloned()), to, facts };
        self.effects("raise an event")?.add_one()?.acts.push(act);
        Ok(())
    }

    #[cfg_attr(not(feature = "minds"), expect(unused_variables))]
    fn suggest(&self, option: &str, given: &ScriptedSuggestion) -> Result<(), String> {
        self.require_minds("suggest")?;
        #[cfg(feature = "minds")]
        {
            let option = ResolvedQuery {
                from: character(given.to.as_ref(), self.context.vocabulary())?,
                ..self.query(option, &given.facts)?
            };
            let mut effects = self.effects("suggest")?;
            let rule = effects.rule;
            quipwright_mind::suggestion::plan_scripted(self.context, option, given, rule, effects.add_one()?)?;
        }
        Ok(())
    }
}

fn character(value: Option<&Value>, vocabulary: &Vocabulary) -> Result<Option<Name>, String> {
    let Some(value) = value else { return Ok(None) };
    let name = value.as_name().ok_or_else(|| format!("`{value}` is not the name of a character"))?;
    check_character_name(name).map_err(|error| error.to_string())?;
    Ok(Some(vocabulary.as_declared(name).clone()))
}
