//! A saved memory, which is facts and plays, fitted to today's rules.

use quipwright_core::blackboard::Play;
use quipwright_core::commit;
use quipwright_core::write::{FactOwner, Write, Writes};
use quipwright_lang::facts::{Args, Custom, Name, Nanos, Value, did_you_mean, with_hint};
use quipwright_lang::{Expr, FactRef};
use quipwright_program::{Per, Rule};

use super::format;
use super::restore::Restorer;

fn of(whose: &FactOwner) -> String {
    whose.name().map_or(String::new(), |who| format!(" of `{who}`"))
}

impl Restorer<'_> {
    /// The error says why the fact can no longer be as it is saved.
    fn write(&self, fact: &format::Fact, owner: &FactOwner) -> Result<Write, String> {
        let vocabulary = &self.program.vocabulary;
        let name = self.resolve(&fact.name);
        let value = match &fact.value {
            Some(value) => Some(vocabulary.admit(&name, self.value(value).by_ref())?.to_value()),
            None => None,
        };
        let whose = if name.is_world_fact() { FactOwner::World } else { FactOwner::of(owner.name()) };
        let args = fact.args.iter().map(|arg| self.value(arg)).collect();
        Ok(Write { whose, name, args, value, expires: fact.until.map_or(Nanos::MAX, |until| until.0) })
    }

    /// The facts that came with a query.
    pub(super) fn passed(&mut self, facts: &[format::Fact]) -> Writes {
        let mut writes = Writes::new();
        for fact in facts {
            let whose = FactOwner::of(self.optional(fact.of.as_ref()).as_ref());
            match self.write(fact, &whose) {
                Ok(write) => writes.push(write),
                Err(cause) => self.report(format!("the fact `{}`{}: {cause}", fact.name, of(&whose))),
            }
        }
        writes
    }

    pub(super) fn memory(&mut self, saved: &format::Memory, whose: &FactOwner) {
        for fact in &saved.facts {
            if let Err(cause) = self.fact(fact, whose) {
                self.report(format!("the fact `{}`{}: {cause}", fact.name, of(whose)));
                self.set_aside.of_mut(whose).memory.facts.push(fact.clone());
            }
        }
        for play in &saved.rules_played {
            if let Err(cause) = self.rule_play(play, whose) {
                self.report(format!("that the rule `{}` has played: {cause}", play.name));
                self.set_aside.of_mut(whose).memory.rules_played.push(play.clone());
            }
        }
        for play in &saved.lines_played {
            if let Err(cause) = self.line_play(play, whose) {
                self.report(format!("that the line `{}` has played: {cause}", play.name));
                self.set_aside.of_mut(whose).memory.lines_played.push(play.clone());
            }
        }
    }

    fn fact(&mut self, fact: &format::Fact, whose: &FactOwner) -> Result<(), String> {
        let (program, mut write) = (self.program, self.write(fact, whose)?);
        let declaration = program.vocabulary.declaration(&write.name);
        // What is saved is the value that it was fading from, which would be wrong to show now.
        if fact.since.is_some() && !declaration.is_some_and(|own| own.half_life.is_some() || own.drain.is_some()) {
            return Err("it was fading, and now has no `half_life`, `drifts` or `drains`".to_owned());
        }
        let (Some(declared), Some(value)) = (declaration, &write.value) else {
            commit::assign(&self.engine.program, &mut self.engine.state, &write);
            return Ok(());
        };
        if declared.arguments.as_ref().is_some_and(|wanted| !wanted.contains(&write.args.len())) {
            let args = write.args.iter().cloned().map(Expr::Constant).collect();
            program.vocabulary.check_arguments(&FactRef { args, ..FactRef::plain(write.name.clone()) })?;
        }
        let within_range = declared.clamp(value.by_ref()).to_value();
        if let Err(cause) = declared.check_range(&write.name, value) {
            self.report(format!(
                "part of the fact `{}`{}, which is now {within_range}: {cause}",
                write.name,
                of(whose)
            ));
        }
        write.value = Some(within_range);
        let since = fact.since.map_or(self.engine.state.now(), |since| since.0);
        match declared.custom {
            // To write a belief as a rule does would start its age again.
            #[cfg(feature = "minds")]
            _ if program.purposes.of(&write.name).is_kept_of_a_belief() => {
                self.engine.state.store(program, &write, declaration, since)
            }
            // It did not drift when it was saved, so it rests where it was left.
            _ if declared.resting_point().is_some() && fact.since.is_none() => {
                commit::assign(&self.engine.program, &mut self.engine.state, &write)
            }
            Some(Custom::Computed) => self.engine.write(&write),
            Some(Custom::Stored)
                if commit::is_kept_by_extension(&self.engine.program, &mut self.engine.state, &write, declared) => {}
            Some(Custom::Deadline) => self.engine.state.store_overdue(program, &write, declared),
            // What writing it led to at the time is in the save as well.
            _ => self.engine.state.store(program, &write, declaration, since),
        }
        Ok(())
    }

    /// Lists the facts that counted under the save's rules, and that today's do not know. They stay in the world.
    pub(super) fn report_unknown_facts(&mut self, saved: &format::World) {
        let (program, vocabulary) = (self.program, &self.program.vocabulary);
        let mut names = saved.known_facts.clone();
        // Version 1 does not say which were known, but `strict` rules know all that matter.
        if saved.known_facts.is_empty() && program.lexicon.is_strict && self.version == 1 {
            let memories = saved.characters.iter().map(|character| &character.memory).chain([&saved.memory]);
            names.extend(memories.flat_map(|memory| &memory.facts).map(|fact| fact.name.clone()));
            names.sort_unstable();
            names.dedup();
        }
        for name in names.into_iter().map(|name| Name::from(name.as_str())) {
            let own = name.folded().trim_start_matches("believed.");
            let is_renamed = [own, own.trim_end_matches(".rest")]
                .iter()
                .any(|old| program.lexicon.former.facts.contains_key(&Name::from(*old)));
            if !is_renamed && !program.may_use_fact(&name) {
                let near = did_you_mean(name.as_str(), vocabulary.facts.iter().map(|(known, _)| known.as_str()));
                let loss = format!("the fact `{name}`, which no rule knows; if it was renamed, add `was: {name}`");
                self.report(with_hint(loss, near));
            }
        }
    }

    fn rule_play(&mut self, saved: &format::Fact, whose: &FactOwner) -> Result<(), String> {
        let rule = &self.program.rules[self.ids.rule(&saved.name).ok_or("it is gone")?];
        let play = self.play(saved, whose, rule.id.clone(), false);
        let earlier = self.counted_per.get(saved.name.as_str()).copied();
        let play =
            self.counted_as_today(Play { matters_after_rest: rule.remembers_playing(), ..play }, rule, earlier)?;
        self.engine.state.record_play(&play, saved.since.map_or(self.engine.state.now(), |since| since.0));
        Ok(())
    }

    fn line_play(&mut self, saved: &format::Fact, whose: &FactOwner) -> Result<(), String> {
        let guess = || if self.version == 1 { self.ids.only_once_line_beside(&saved.name) } else { None };
        let at = self.ids.line(&saved.name).or_else(guess).ok_or("it is gone")?;
        let mut play = self.play(saved, whose, Name::from(&*self.program.line(at).id), true);
        // One with two values is that a speaker has said it to a listener, whatever its rule's `per`.
        if play.per.len() == 2 {
            play.matters_after_rest = false;
        } else if let Some(rule) = self.rule_with_deck(at.deck) {
            play = self.counted_as_today(play, rule, None)?;
        }
        self.engine.state.record_play(&play, saved.since.map_or(self.engine.state.now(), |since| since.0));
        Ok(())
    }

    fn play(&self, saved: &format::Fact, whose: &FactOwner, id: Name, is_line: bool) -> Play {
        let (per, rests_until) =
            (saved.args.iter().cloned().collect(), saved.until.map_or(Nanos::MAX, |until| until.0));
        let count = if let Some(Value::Number(count)) = saved.value { Some(count) } else { None };
        Play { whose: whose.clone(), is_line, id, per, rests_until, count, matters_after_rest: true }
    }

    /// `earlier` is the `per` that it was counted by, if the save says. Whoever played it, the world has.
    fn counted_as_today(&mut self, play: Play, rule: &Rule, earlier: Option<&str>) -> Result<Play, String> {
        let is_worlds = play.whose == FactOwner::World;
        let is_unchanged = match rule.per {
            Per::Speaker | Per::Earshot => !is_worlds,
            Per::World => is_worlds && play.per.is_empty(),
            Per::ValueOf(_) => is_worlds && earlier.is_none_or(|per| self.is_same_per(per, &rule.per)),
        };
        if is_unchanged {
            return Ok(play);
        }
        let change = format!("`{}` now has `per: {}`", rule.id, rule.per);
        if !matches!(rule.per, Per::World) {
            return Err(change);
        }
        self.report(format!("for whom `{}` has played: {change}, so it has played for everyone", play.id));
        Ok(Play { whose: FactOwner::World, per: Args::default(), ..play })
    }

    fn is_same_per(&self, earlier: &str, today: &Per) -> bool {
        let earlier = Name::from(earlier.trim_start_matches('$'));
        let earlier = self.program.lexicon.former.facts.get(&earlier).unwrap_or(&earlier);
        *earlier == Name::from(today.to_string().trim_start_matches('$'))
    }
}
