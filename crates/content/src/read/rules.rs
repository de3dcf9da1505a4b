//! Reads a rule.

use quipwright_lang::facts::{Name, fold};
use quipwright_lang::{Mention, Score, limits, parse_fact, reserved_because, starts_with_fact};
use quipwright_program::{Per, Rule, RuleId, Term};
use smallvec::SmallVec;

use super::Reader;
use super::conditions::Scoring;
use super::fields::Fields;
use super::ids::{generate_line_ids, generated_rule_id};
use super::outline::{Item, List, Section};
use super::state::Check;
use crate::forms::{Form, keys};
use crate::map::{Role, RuleSite, Space};
use crate::yaml::Node;

/// What `priority` and `urgency` can be.
const LEVELS: std::ops::RangeInclusive<f64> = -1e15..=1e15;

impl Reader {
    pub(super) fn read_rules(&mut self, section: &Section<'_>) {
        self.contents.rule_by_id.reserve(section.len());
        let mut copies = quipwright_lang::facts::NameMap::<usize>::default();
        for item in &section.items {
            let position = RuleId::new(self.contents.rules.len());
            self.report.rule = Some(position);
            let first_deck = self.contents.decks.len();
            let Some(mut rule) = self.read_rule(item) else {
                continue;
            };
            if item.name.is_none() {
                let id = Name::from(generated_rule_id(&rule, &self.contents, first_deck).as_str());
                rule.id = id.clone();
                while section.has(rule.id.as_str()) || self.contents.rule_by_id.contains_key(&rule.id) {
                    let copy = copies.entry(id.clone()).and_modify(|copy| *copy += 1).or_insert(2);
                    rule.id = Name::from(format!("{id}~{copy}").as_str());
                }
            }
            // Its lines keep the ids that they had, which saves, translations and recordings know them by.
            let first_name = item.body.get(keys::WAS).and_then(|names| names.items().next()?.text());
            let decks = first_deck..self.contents.decks.len();
            generate_line_ids(&mut self.contents, first_name.map_or(rule.id.as_str(), str::trim), decks);
            self.mark_items(Role::Declared(Space::Rules, "a rule"), item.name.map(|(_, id)| id));
            self.contents.rule_by_id.insert(rule.id.clone(), position);
            self.add_rule(rule, item.body);
        }
        self.report.rule = None;
    }

    pub(super) fn add_rule(&mut self, rule: Rule, body: Node<'_>) {
        self.contents.rules.read.push(rule);
        if let Some(map) = &mut self.map {
            map.rules.push(RuleSite::of(body));
        }
    }

    fn read_rule(&mut self, item: &Item<'_>) -> Option<Rule> {
        let position = self.report.rule.take();
        if item.body.is_null() {
            self.report
                .error("wrong-shape", item.body.place(), "this item has no rule in it")
                .advise("take out the `-`");
            return None;
        }
        item.body.expect_map("a rule", &mut self.report)?;
        self.report.rule = position;
        if item.list == List::Influences {
            let fields = Fields::read(item.body, "an influence", Form::Influence.keys(), &mut self.report)?;
            return Some(self.read_influence(item, &fields));
        }
        let fields = Fields::read(item.body, "a rule", Form::Rule.keys(), &mut self.report)?;
        let place = item.body.place();
        let (errors, variables) = (self.report.errors(), self.read_variables(&fields));
        let mut when = self.trait_term(item).into_iter().chain(self.read_event_part(item, &fields)).collect::<Vec<_>>();
        when.append(&mut self.read_terms(fields.get(keys::WHEN), Scoring::EachConjunct));
        self.link_terms_to_variables(&mut when, variables.as_deref(), &fields, errors);
        when.sort_by_key(|term| self.contents.vocabulary.is_scripted(&term.condition));
        let per = fields.get(keys::PER).and_then(|node| self.read_per(node));
        let commits = [("at_start", false), ("at_end", true)];
        let rule = Rule {
            id: Name::from(item.name.map_or("", |(id, _)| id)),
            number: RuleId::new(self.contents.rules.len()),
            file: place.file,
            line: item.body.source().line_number(place.start as usize) as u32,
            on: if item.list == List::Triggers {
                self.read_trigger_event(&fields)
            } else {
                self.read_answered_events(fields.get(keys::ON))
            },
            who: self.read_speakers(fields.get(keys::WHO)),
            when: when.into(),
            prefer: self.read_terms(fields.get(keys::PREFER), Scoring::WholeItem).into(),
            variables,
            reaction: self.read_reaction(item, &fields),
            bonus: fields.score(keys::BONUS, &mut self.report).unwrap_or_default(),
            priority: fields.number(keys::PRIORITY, LEVELS, &mut self.report).unwrap_or(0.0),
            once: fields.flag(keys::ONCE, &mut self.report),
            cooldown: fields.duration(keys::COOLDOWN, &mut self.report),
            chance: fields.chance(keys::CHANCE, &mut self.report),
            deals_apart: !matches!(per, None | Some(Per::World)),
            per: per.unwrap_or_default(),
            is_watched: false,
            reads_query: true,
            tags: self.read_names(fields.get(keys::TAGS), "a tag").into_boxed_slice(),
            steps: self.read_speech(&fields),
            effects: self.read_effects(&fields),
            commits_at_end: fields.one_of(keys::COMMIT, &commits, &mut self.report) == Some(true),
            urgency: fields.number(keys::URGENCY, LEVELS, &mut self.report).unwrap_or(0.0),
            duration: fields.duration(keys::DURATION, &mut self.report),
            resume: fields.get(keys::RESUME).and_then(|node| self.read_resume(node)),
            choices: fields.get(keys::CHOICES).map(|node| self.read_choices(node)),
            timeout: fields.duration(keys::TIMEOUT, &mut self.report),
        };
        self.variables.clear();
        self.check_rule(&rule, item, &fields);
        Some(rule)
    }

    fn check_rule(&mut self, rule: &Rule, item: &Item<'_>, fields: &Fields<'_>) {
        for (key, is_used) in [(keys::ONCE, rule.once), (keys::COOLDOWN, rule.cooldown.is_some())] {
            if let Some(place) = fields.key_place(key)
                && is_used
                && item.body.verbatim(keys::ID).is_none_or(Node::is_null)
            {
                self.report
                    .error("missing-key", place, format!("a rule with `{key}` needs an `id`"))
                    .advise("a save knows the rule by it, even after its words change");
            }
        }
        if rule.choices.is_none() {
            fields.refuse(keys::TIMEOUT, "is how long `choices` stay open, and this rule has none", &mut self.report);
        }
        let size = |terms: &[Term]| terms.iter().map(|term| term.weight.0.abs()).fold(0, i64::saturating_add);
        if size(&rule.when).saturating_add(size(&rule.prefer)).saturating_add(rule.bonus.0.abs())
            > 2 * Score::from_number(limits::SCORE).0
        {
            self.report.error(
                "limit",
                item.body.place(),
                format!("this rule's weights add up to over {}", 2.0 * limits::SCORE),
            );
        }
        let before = self.listed_pairs;
        self.listed_pairs += rule.on.len().max(1) * rule.who.len().max(1) - 1;
        if before <= limits::LISTED_PAIRS && self.listed_pairs > limits::LISTED_PAIRS {
            let message = format!("the lists under `on` and `who` make over {} pairs in all", limits::LISTED_PAIRS);
            self.report
                .error("limit", item.body.place(), message)
                .advise("give the characters a `kind`, and name that");
        }
    }

    fn read_trigger_event(&mut self, fields: &Fields<'_>) -> SmallVec<[Name; 1]> {
        let because = "is not for a trigger, which is tested after any event";
        fields.refuse_all(&[keys::ON, keys::AS, keys::EXPECT], because, &mut self.report);
        self.contents.minds.iter().map(|minds| minds.terms.aftermath.clone()).collect()
    }

    fn read_answered_events(&mut self, list: Option<Node<'_>>) -> SmallVec<[Name; 1]> {
        let Some(list) = list else { return SmallVec::new() };
        let events = self.read_alternatives(Some(list), "an event");
        self.mark_items(Role::Answered, Some(list));
        for item in list.items() {
            self.check_inner_event(item);
        }
        let is_checked = self.files.is_strict(list.place()) || self.contents.minds.is_some();
        if is_checked && list.items().count() == events.len() {
            for (event, item) in events.iter().zip(list.items()) {
                self.deferred.add(Check::AnsweredEvent, event, item.place(), &self.report);
            }
        }
        events
    }

    pub(super) fn read_speakers(&mut self, list: Option<Node<'_>>) -> SmallVec<[Name; 1]> {
        let speakers = self.read_alternatives(list, "a character or a kind");
        self.mark_items(Role::Speaker, list);
        let unusable = speakers.iter().find(|who| reserved_because(who).is_some() || starts_with_fact(who.as_str()));
        if let Some((list, who)) = list.zip(unusable) {
            self.report
                .error("reserved-name", list.place(), format!("no character can be called `{who}`"))
                .advise("for any speaker, leave out `who`; to compare with a fact, write `when: who == $fact`");
        }
        if let Some((list, who)) = list.zip(speakers.iter().find(|who| self.traits.contains(who))) {
            self.report
                .error("name-clash", list.place(), format!("`{who}` is a trait, and not a character or a kind"))
                .hint(format!("write `when: {who}`"));
        }
        speakers
    }

    fn read_per(&mut self, node: Node<'_>) -> Option<Per> {
        if node.text().is_some_and(|text| starts_with_fact(text) || ["from", "to"].contains(&&*fold(text))) {
            let fact = self.parse(node, "`per`", |text, scope| parse_fact(text, Mention::Read, scope))?;
            return Some(Per::ValueOf(Box::new(fact.into())));
        }
        let is_world =
            node.expect_one_of("`per`", &[("speaker", false), ("world", true), ("$fact", false)], &mut self.report)?;
        Some(if is_world { Per::World } else { Per::Speaker })
    }
}
