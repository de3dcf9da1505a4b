//! The one place where a command becomes a call on the world.

use quipwright_core::facts;
use quipwright_lang::Error;

use super::reply::CastMember;
use super::{Answer, Command, Reply, seconds};
use crate::world::World;

impl Command {
    /// Does it. A command that is refused changes nothing. The world's notes are left for the caller to take.
    pub fn execute(&self, world: &mut World) -> Result<Reply, Error> {
        let done = |()| Reply::Done {};
        let happened = |happenings| Reply::Happenings { happenings, behind: None };
        match self {
            Self::Set { who, facts } => facts::set_all(&mut world.engine, who.as_deref(), facts).map(done),
            Self::Get { who, fact } => Ok(Reply::Value { value: world.get(who.as_deref(), fact)? }),
            Self::Respond(query) => Answer::new(world.try_respond(query.as_query()), query).map(Reply::Answer),
            Self::Peek(query) => Answer::new(world.peek(query.as_query()), query).map(Reply::Answer),
            Self::Facts { who } => Ok(Reply::Facts { facts: world.facts_of(who)? }),
            #[cfg(feature = "minds")]
            Self::Event(event) => world.event(event.as_event()).map(done),
            #[cfg(feature = "minds")]
            Self::Plan { who, goal } => world.plan(who, goal).map(Reply::Plan),
            #[cfg(feature = "minds")]
            Self::Report { who, action, outcome } => {
                world.report(who, action, outcome.as_deref().unwrap_or("done")).map(done)
            }
            #[cfg(feature = "minds")]
            Self::Intents { who } => Ok(Reply::Intents { intents: world.intents(who.as_deref())? }),
            #[cfg(feature = "minds")]
            Self::ExplainMind { who, fact } => Ok(match fact {
                None => {
                    Reply::Mind { decisions: Some(world.explain_decisions(who)?), traces: world.explain_mind(who)? }
                }
                Some(fact) => Reply::Mind { decisions: None, traces: world.explain_fact(who, fact)? },
            }),
            #[cfg(not(feature = "minds"))]
            Self::Event(_)
            | Self::Plan { .. }
            | Self::Report { .. }
            | Self::Intents { .. }
            | Self::ExplainMind { .. } => {
                Err(Error::new("this request is about minds, so the game needs Quipwright's feature `minds`"))
            }
            Self::Explain { rule: None, query } => world.explain(query.as_query()).map(Reply::Explanation),
            Self::Explain { rule: Some(rule), query } => world.why_not(query.as_query(), rule).map(Reply::Verdict),
            Self::Force { id, query } => world.force(id, query.as_query()).map(Reply::Line),
            Self::Tick { seconds: elapsed, most_steps } => {
                let happenings = world.tick_at_most(elapsed.duration()?, most_steps.map_or(usize::MAX, |most| most.0));
                Ok(Reply::Happenings { happenings, behind: most_steps.map(|_| seconds(world.behind())) })
            }
            Self::Finished { who, line: None } => world.finished(who.as_deref()).map(done),
            Self::Finished { who, line: Some(line) } => world.finished_line(who.as_deref(), line).map(done),
            Self::Advance { who } => world.advance(who.as_deref()).map(happened),
            Self::Skip { who } => world.skip(who.as_deref()).map(happened),
            Self::UnderWay {} => Ok(Reply::UnderWay(world.under_way())),
            Self::Characters {} => Ok(Reply::Characters { characters: CastMember::all_in(world) }),
            Self::Locales {} => Ok(Reply::Locales { locales: world.rulebook().locales().map(str::to_owned).collect() }),
            Self::Stop { who } => world.stop(who.as_deref()).map(done),
            Self::Choices { who } => Ok(Reply::Choices { choices: world.choices(who.as_deref())? }),
            Self::Choose { who, id } => world.choose(who.as_deref(), id).map(Reply::Line),
            Self::Spawn { who, kind } => world.spawn(who, kind.as_deref()).map(done),
            Self::Remove { who } => world.remove(who).map(done),
            Self::Present { who, value } => world.set_present(who, *value).map(done),
            Self::Mute { who, value } => world.set_muted(who, *value).map(done),
            Self::Earshot { who, listeners } => {
                let listeners: Option<Vec<_>> =
                    listeners.as_ref().map(|names| names.iter().map(String::as_str).collect());
                world.set_earshot(who, listeners.as_deref()).map(done)
            }
            Self::Tag { tag, value } => world.set_tag_enabled(tag, *value).map(done),
            Self::WaitForFinished { value, action } => {
                match action {
                    Some(action) => world.set_waits_for_action(action, *value),
                    None => world.set_waits_for_finished(*value),
                }
                Ok(Reply::Done {})
            }
            Self::Locale { locale } => world.set_locale(locale).map(done),
            Self::Save {} => Ok(Reply::Save { save: world.save() }),
            Self::Load { save } => Ok(Reply::Loaded { dropped: world.load(save)? }),
        }
    }
}
