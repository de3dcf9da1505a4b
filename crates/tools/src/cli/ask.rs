//! `quip ask`

use std::path::{Path, PathBuf};

use quipwright_lang::Error;
use quipwright_lang::facts::Value;
use quipwright_runtime::analysis::{Explanation, Verdict};
use quipwright_runtime::protocol::{self, Answer, OwnedQuery};
use quipwright_runtime::world::{Happening, Query, Response, Silence, Tracer, World};
use serde::Serialize;
use serde_json::json;

use super::console::{Console, Failure};
use super::queries::Lines;
use super::{Outset, Rules};
use crate::scene::{Command, Stage, to_event};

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

struct Reply {
    result: Result<Response, Silence>,
    explanation: Option<Explanation>,
    verdict: Option<Verdict>,
}

impl Reply {
    fn to_json<'a>(&'a self, query: &'a OwnedQuery) -> impl Serialize {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            answer: Answer<'a>,
            #[serde(skip_serializing_if = "Option::is_none")]
            explain: Option<&'a Explanation>,
            #[serde(skip_serializing_if = "Option::is_none")]
            why_not: Option<&'a Verdict>,
        }
        Json {
            answer: Answer::new(&self.result, query.who.as_deref()),
            explain: self.explanation.as_ref(),
            why_not: self.verdict.as_ref(),
        }
    }
}

impl Ask {
    pub(super) fn run(self, outset: &Outset, console: &mut Console) -> Result<(), Failure> {
        let mut world = outset.world(&self.rules.load(console)?, console)?;
        if let Some(rule) = &self.why_not {
            world.rulebook.program.find_rule_or_owner(rule).map_err(Failure::WrongCall)?;
        }
        match &self.batch {
            Some(path) => self.batch(path, &mut world, console),
            None if self.to.is_some() => self.event(Stage::of(world), console),
            None => self.single(&mut world, console),
        }
    }

    fn reply(&self, query: &Query<'_>, world: &mut World, console: &Console) -> Result<Reply, Error> {
        let result = world.peek(query);
        if let Err(Silence::BadQuery(error)) = result {
            return Err(error);
        }
        world
            .take_notes()
            .iter()
            .filter(|note| note.is_fault() || (self.batch.is_none() && !note.is_typo()))
            .for_each(|note| console.remark(format_args!("warning: {note}")));
        Ok(Reply {
            result,
            explanation: self.explain.then(|| world.explain(query)).transpose()?,
            verdict: self.why_not.as_ref().map(|rule| world.why_not(query, rule)).transpose()?,
        })
    }

    fn typed_query(&self, world: &World) -> Result<OwnedQuery, Error> {
        // With no event, the first word is a fact like the rest.
        let (first_fact, event): (Vec<_>, Vec<_>) = self.event.iter().partition(|word| word.contains('='));
        let mut query = OwnedQuery {
            on: event.first().copied().cloned(),
            who: self.who.clone(),
            from: self.from.clone(),
            facts: Vec::new(),
        };
        for typed in first_fact.into_iter().chain(&self.facts) {
            query.add_typed(typed, world.rulebook())?;
        }
        Ok(query)
    }

    fn event(&self, mut stage: Stage, console: &mut Console) -> Result<(), Failure> {
        let mut query = self.typed_query(&stage.world)?;
        query.facts.push(("to".to_owned(), self.to.as_deref().map(|names| Value::Text(names.into()))));
        stage.world.trace = Some(Tracer::default());
        stage.perform(&Command::Event(to_event(query)))?;
        let rule = self.why_not.as_ref().and_then(|id| stage.world.rulebook.program.find_rule_or_owner(id).ok());
        let fared = rule.map(|rule| stage.how_it_fared(rule, None)).unwrap_or_default();
        if console.is_json {
            let happenings: Vec<_> =
                stage.lines.iter().cloned().map(|line| protocol::happening(&Happening::Line(line))).collect();
            let traces: Vec<_> =
                stage.thoughts.iter().map(|(who, trace)| json!({ "who": who, "trace": trace })).collect();
            return Ok(console.json(
                &json!({ "happenings": happenings, "traces": traces, "why_not": fared, "faults": stage.faults }),
            )?);
        }
        let nothing = stage.transcript.is_empty().then(|| "(nobody feels or does anything)".to_owned());
        let lines = stage.transcript.iter().map(|beat| beat.what.to_string().trim_start().to_owned());
        let reasons: Vec<_> = stage.aftermath().filter(|_| self.explain).chain(fared).collect();
        let gap = (!reasons.is_empty()).then(String::new);
        Ok(lines.chain(nothing).chain(gap).chain(reasons).try_for_each(|line| console.text(line))?)
    }

    fn single(&self, world: &mut World, console: &mut Console) -> Result<(), Failure> {
        let query = self.typed_query(world)?;
        crate::unknown::unknown_in(&world, query.as_query())?
            .iter()
            .for_each(|slip| console.remark(format_args!("warning: {}", slip.text)));
        let reply = self.reply(&query.as_query(), world, console)?;
        if console.is_json {
            return Ok(console.json(&reply.to_json(&query))?);
        }
        match &reply.result {
            Ok(response) => console.text(response)?,
            Err(silence) if self.explain || self.why_not.is_some() => {
                console.text(format_args!("(silence: {silence})"))?
            }
            Err(silence) => console.text(format_args!("(silence: {silence}; --explain says why)"))?,
        }
        if let Some(explanation) = reply.explanation {
            console.text(format_args!("\n{}", explanation.to_string().trim_end()))?;
        }
        if let Some(verdict) = reply.verdict {
            console.text(format_args!("\n{verdict}"))?;
        }
        Ok(())
    }

    /// A bad line gets an error in its place, so that answers stay in step with queries.
    fn batch(&self, path: &Path, world: &mut World, console: &mut Console) -> Result<(), Failure> {
        let mut lines = Lines::open(path)?;
        let mut outcome = Ok(());
        while let Some((number, line)) = lines.next()? {
            let answered = line.and_then(|line| protocol::parse::<OwnedQuery>(&line)).and_then(|query| {
                let reply = self.reply(&query.as_query().without_chance(), world, console);
                Ok((reply.map_err(|error| error.to_string())?, query))
            });
            match answered {
                Ok((reply, query)) => console.json(&reply.to_json(&query))?,
                Err(cause) => {
                    console.remark(format_args!("error: {}:{number}: {cause}", path.display()));
                    console.json(&protocol::error(format_args!("line {number}: {cause}")))?;
                    outcome = Err(Failure::Reported);
                }
            }
            console.flush()?;
        }
        outcome
    }
}
