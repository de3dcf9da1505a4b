//! `quip ask`

use std::path::{Path, PathBuf};

use quipwright_lang::Error;
use quipwright_lang::facts::Value;
use quipwright_runtime::analysis::{Explanation, Verdict};
use quipwright_runtime::protocol::{self, Answer, Command, OwnedQuery, Reply};
use quipwright_runtime::world::{Happening, Tracer, World};
use serde::Serialize;
use serde_json::json;

use super::console::{Console, Failure};
use super::queries::Lines;
use super::{Rules, WorldOptions};
use crate::scene::{Recorder, to_event};
use crate::unknown::unknown_in;

/// The arguments of `quip ask`.
#[derive(clap::Args)]
pub(super) struct Ask {
    #[command(flatten)]
    rules: Rules,
    /// What happened
    #[arg(required_unless_present_any = ["batch", "who"])]
    event: Option<String>,
    /// Facts for this query, such as health=20 or world.alarm=true
    #[arg(value_name = "FACT=VALUE")]
    facts: Vec<String>,
    /// Who would speak
    #[arg(long, value_name = "NAME")]
    who: Option<String>,
    /// Who prompted it
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    /// Make it an event that was done to these characters, and show what everyone feels and does
    #[arg(long, value_name = "NAME,...", conflicts_with_all = ["who", "batch"])]
    to: Option<String>,
    /// Answer a JSON query on each line of FILE (- for standard input), each from the starting state
    #[arg(long, value_name = "FILE", conflicts_with_all = ["event", "facts", "who", "from"])]
    batch: Option<PathBuf>,
    /// Show the winner, the runners-up, and why each near miss failed
    #[arg(long)]
    explain: bool,
    /// Show how this one rule fares
    #[arg(long, value_name = "RULE")]
    why_not: Option<String>,
}

/// The answer to one query, with the explanations that were asked for.
#[derive(Serialize)]
struct ExplainedAnswer {
    #[serde(flatten)]
    answer: Answer,
    #[serde(skip_serializing_if = "Option::is_none")]
    explain: Option<Explanation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why_not: Option<Verdict>,
}

impl Ask {
    pub(super) fn run(self, world_options: &WorldOptions, console: &mut Console) -> Result<(), Failure> {
        let mut world = world_options.world(&self.rules.load(console)?, console)?;
        if let Some(rule) = &self.why_not {
            world.rulebook.program.find_rule_or_owner(rule).map_err(Failure::WrongCall)?;
        }
        match &self.batch {
            Some(path) => self.batch(path, &mut world, console),
            None if self.to.is_some() => self.event(Recorder::of(world), console),
            None => self.single(&mut world, console),
        }
    }

    fn answer(&self, given: &OwnedQuery, world: &mut World, console: &Console) -> Result<ExplainedAnswer, Error> {
        let is_batch = self.batch.is_some();
        let query = &if is_batch { given.as_query().without_chance() } else { given.as_query() };
        let answer = Answer::new(world.peek(query), given)?;
        for note in world.take_notes() {
            if note.is_fault() || (!is_batch && !note.is_typo()) {
                console.remark(format_args!("warning: {note}"));
            }
        }
        Ok(ExplainedAnswer {
            answer,
            explain: if self.explain { Some(world.explain(query)?) } else { None },
            why_not: self.why_not.as_ref().map(|rule| world.why_not(query, rule)).transpose()?,
        })
    }

    fn typed_query(&self, world: &World) -> Result<OwnedQuery, Error> {
        // With no event, the first word is a fact like the rest.
        let (first_fact, event): (Vec<_>, Vec<_>) = self.event.iter().partition(|word| word.contains('='));
        let on = event.first().copied().cloned();
        let mut query = OwnedQuery { on, who: self.who.clone(), from: self.from.clone(), facts: Vec::new() };
        for typed in first_fact.into_iter().chain(&self.facts) {
            query.add_typed(typed, world.rulebook())?;
        }
        Ok(query)
    }

    fn event(&self, mut recorder: Recorder, console: &mut Console) -> Result<(), Failure> {
        let mut query = self.typed_query(&recorder.world)?;
        query.facts.push(("to".to_owned(), self.to.as_deref().map(|names| Value::Text(names.into()))));
        recorder.world.engine.trace = Some(Tracer::default());
        recorder.perform(&Command::Event(to_event(query)))?;
        let rule = self.why_not.as_ref().and_then(|id| recorder.world.rulebook.program.find_rule_or_owner(id).ok());
        let fared = rule.map(|rule| recorder.how_it_fared(rule, None)).unwrap_or_default();
        if console.is_json {
            let happenings: Vec<_> = recorder.log.lines.iter().cloned().map(Happening::Line).collect();
            let traces: Vec<_> =
                recorder.log.thoughts.iter().map(|(who, trace)| json!({ "who": who, "trace": trace })).collect();
            let faults = &recorder.log.faults;
            return console
                .json(&json!({ "happenings": happenings, "traces": traces, "why_not": fared, "faults": faults }));
        }
        for entry in &recorder.log.transcript {
            console.text(entry.kind.to_string().trim_start())?;
        }
        if recorder.log.transcript.is_empty() {
            console.text("(nobody feels or does anything)")?;
        }
        let reasons = if self.explain { recorder.event_effects().chain(fared).collect() } else { fared };
        if !reasons.is_empty() {
            console.text(format_args!("\n{}", reasons.join("\n")))?;
        }
        Ok(())
    }

    fn single(&self, world: &mut World, console: &mut Console) -> Result<(), Failure> {
        let query = self.typed_query(world)?;
        for unknown in unknown_in(world, &query.as_query())? {
            console.remark(format_args!("warning: {}", unknown.text));
        }
        let reply = self.answer(&query, world, console)?;
        if console.is_json {
            return console.json(&reply);
        }
        let advice = if self.explain || self.why_not.is_some() { "" } else { "; --explain says why" };
        match &reply.answer.result {
            Ok(response) => console.text(response)?,
            Err(silence) => console.text(format_args!("(silence: {silence}{advice})"))?,
        }
        if let Some(explanation) = reply.explain {
            console.text(format_args!("\n{}", explanation.to_string().trim_end()))?;
        }
        if let Some(verdict) = reply.why_not {
            console.text(format_args!("\n{verdict}"))?;
        }
        Ok(())
    }

    /// A bad line gets an error in its place, so that answers stay in step with queries.
    fn batch(&self, path: &Path, world: &mut World, console: &mut Console) -> Result<(), Failure> {
        let mut lines = Lines::open(path)?;
        let mut outcome = Ok(());
        while let Some((number, line)) = lines.next()? {
            let answered = line
                .and_then(|line| protocol::parse::<OwnedQuery>(&line))
                .and_then(|query| self.answer(&query, world, console).map_err(|error| error.to_string()));
            match answered {
                Ok(reply) => console.json(&reply)?,
                Err(cause) => {
                    console.remark(format_args!("error: {}:{number}: {cause}", path.display()));
                    console.json(&Reply::error(format_args!("line {number}: {cause}")))?;
                    outcome = Err(Failure::Reported);
                }
            }
            console.flush()?;
        }
        outcome
    }
}
