//! All that a rulebook holds, with its index.

use std::fmt;
use std::path::Path;

use quipwright_lang::facts::{Name, NameId, NameMap, Nanos, Value, did_you_mean, fold, with_hint};
use quipwright_lang::{Builtin, Condition, FactRef, Locale, Owner, Score, Scripts, Template, Vocabulary};
use quipwright_matcher::{Builder, Index, LaneId, Lanes, Rank, Survey, prefetch_bytes};
use serde::{Deserialize, Serialize};

use super::{
    Cooldown, Deck, DeckId, IndexKind, Languages, Lazy, LazyVec, Lexicon, Line, LineRef, Per, Rule, Say, Step, lazy,
};
use crate::language::LanguageId;
use crate::mind::{Minds, Purposes};
use crate::{RuleId, Term};

/// A declared character, with the facts that it starts with.
#[derive(Serialize, Deserialize)]
pub struct Character {
    /// What a line shows for it.
    pub shown_as: Option<Box<str>>,
    pub kind: Option<Name>,
    pub facts: Vec<(FactRef, Value)>,
}

/// What loading produces.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub vocabulary: Vocabulary,
    #[serde(serialize_with = "without_private_paths")]
    pub files: Vec<Box<str>>,
    /// In the order of the vocabulary's characters.
    pub characters: Vec<Character>,
    // A compiled pack has these four apart from the rest.
    #[serde(skip)]
    pub rules: LazyVec<RuleId, Rule>,
    #[serde(skip, default = "Contents::no_ids")]
    pub rule_by_id: Lazy<NameMap<RuleId>>,
    #[serde(skip)]
    pub decks: LazyVec<DeckId, Deck>,
    #[serde(skip)]
    pub scripts: Scripts,
    pub languages: Languages,
    /// The facts that conditions, effects and text read.
    pub facts_read: NameMap<()>,
    pub lexicon: Lexicon,
    pub minds: Option<Box<Minds>>,
    pub purposes: Purposes,
    /// Files from this number on are the packs that come with the engine.
    pub first_pack: u32,
}

/// A compiled pack is shipped, so of an absolute path it holds only the part below the folder that all such paths share.
fn without_private_paths<S: serde::Serializer>(files: &[Box<str>], serializer: S) -> Result<S::Ok, S::Error> {
    let absolute: Vec<_> = files.iter().map(|file| Path::new(&**file)).filter(|path| path.has_root()).collect();
    let is_shared = |folder: &&Path| absolute.iter().all(|path| path.starts_with(folder));
    let shared = absolute.first().and_then(|first| first.ancestors().skip(1).find(is_shared));
    let shorten = |file: &str| {
        let path = Path::new(file);
        match shared.and_then(|shared| path.strip_prefix(shared).ok()) {
            _ if !path.has_root() => file.to_owned(),
            // Layers in far-apart folders share little, and the rest would still show the way to them.
            Some(below) if below.components().count() <= 2 => below.to_string_lossy().replace('\\', "/"),
            _ => {
                let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                format!("{}/{}", path.parent().map(name_of).unwrap_or_default(), name_of(path))
            }
        }
    };
    serializer.collect_seq(files.iter().map(|file| shorten(file)))
}

impl Contents {
    pub fn no_ids() -> Lazy<NameMap<RuleId>> {
        lazy(NameMap::default)
    }

    /// Declares the fact, if it is not declared yet.
    #[cfg(feature = "minds")]
    pub fn set_purpose(&mut self, fact: &Name, purpose: crate::mind::Purpose) {
        self.purposes.set(fact, purpose, &mut self.vocabulary);
    }

    pub fn line(&self, at: LineRef) -> &Line {
        &self.decks[at.deck].lines[at.line as usize]
    }

    pub fn all_lines(&self) -> impl Iterator<Item = LineRef> {
        DeckId::all().take(self.decks.len()).flat_map(|deck| self.lines_in(deck))
    }

    pub fn lines_of(&self, rule: &Rule) -> impl Iterator<Item = LineRef> {
        rule.decks().flat_map(|deck| self.lines_in(deck))
    }

    pub fn lines_in(&self, deck: DeckId) -> impl Iterator<Item = LineRef> {
        (0..self.decks[deck].lines.len() as u32).map(move |line| LineRef { deck, line })
    }

    pub fn id_of(&self, rule: RuleId) -> Option<String> {
        Some(self.rules.get(rule)?.id.to_string())
    }
}

/// A fact that is drawn for each query, and that the index tests.
pub struct RolledLane {
    pub lane: LaneId,
    pub salt: u64,
    pub range: (i64, i64),
}

/// A rulebook as the engine runs it: its [`Contents`], and the indexes over them. It never changes.
pub struct Program {
    pub contents: Contents,
    pub lanes: Lanes,
    pub index: Index,
    /// The feelings and the norms, on the same lanes.
    pub reactions: Index,
    /// The influences, by the terms that are about the speaker alone.
    pub influences: Index,
    /// Actions and goals, by the gates that are about the speaker alone.
    pub tasks: Index,
    /// For `on`, `who` and `from`, where conditions test them.
    pub builtin_lanes: [Option<LaneId>; 3],
    pub rolled_lanes: Vec<RolledLane>,
    pub tags: Vec<Name>,
    /// The fact `to`, which says whom a line is said to.
    pub target_fact: Name,
    /// The fact by which a game says how many removed characters of each kind are remembered.
    pub departed_size: Name,
}

impl std::ops::Deref for Program {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.contents
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("rules", &self.rules.len()).finish_non_exhaustive()
    }
}

/// Whether something other than the terms that the index settles can keep a rule from playing.
fn needs_confirming(rule: &Rule, decks: &LazyVec<DeckId, Deck>) -> bool {
    rule.has_open_terms
        || rule.variables.is_some()
        || rule.once
        || rule.cooldown.is_some()
        || rule.follows.is_some()
        || rule.chance.is_some()
        || rule.fresh_for.is_some()
        || rule.penalty.is_some()
        || rule.says().any(|step| decks[step.deck].can_pass || !matches!(*step.who, Owner::Speaker))
}

/// Whether reading the fact runs a formula, or a function of the game's.
fn can_fail(fact: &Name, vocabulary: &Vocabulary) -> bool {
    let own = vocabulary.declaration_or_any(Some(fact));
    own.derivation.is_some()
        || vocabulary.functions.contains(fact)
        || own.drain.as_ref().is_some_and(|rate| vocabulary.derivation(rate).is_some())
}

/// Whether a term of an action or a goal has no variable, and reads the same whatever the character believes.
fn is_open_gate(term: &Term, vocabulary: &Vocabulary) -> bool {
    fn is_open(condition: &Condition, vocabulary: &Vocabulary) -> bool {
        let mut are_facts_open = true;
        condition.each_fact(&mut |fact| {
            are_facts_open &= fact.is_plain()
                && vocabulary.can_be_indexed(&fact.name)
                && !vocabulary.declaration_or_any(Some(&fact.name)).heeds_overlays;
        });
        match condition {
            Condition::Named(_, id) => is_open(&vocabulary.conditions[*id].condition, vocabulary),
            _ => are_facts_open && condition.parts().iter().all(|part| is_open(part, vocabulary)),
        }
    }
    is_open(&term.condition, vocabulary)
}

/// A rank holds the place of the rule's priority above this many bits of score.
const SCORE_BITS: u32 = 42;

/// No priority and score come to less.
const LEAST_RANK: Rank = -(1 << SCORE_BITS);

impl Program {
    pub fn new(mut contents: Contents) -> Self {
        let Contents { vocabulary, rules, decks, minds, purposes, .. } = &mut contents;
        let mut survey = Survey::new(vocabulary);
        for rule in rules.iter() {
            for term in rule.when.iter().chain(&rule.prefer) {
                if !rule.is_task() || is_open_gate(term, vocabulary) {
                    survey.add(&term.condition);
                }
            }
        }
        let lanes = survey.finish(|fact| {
            can_fail(fact, vocabulary) || minds.as_ref().is_some_and(|minds| minds.can_fail(fact, purposes))
        });

        let mut priorities: Vec<f64> = rules.iter().map(|rule| rule.priority).collect();
        priorities.sort_unstable_by(f64::total_cmp);
        priorities.dedup();

        let ids = |names: &[Name]| -> smallvec::SmallVec<[NameId; 4]> {
            names.iter().filter_map(|name| vocabulary.names.id(name)).collect()
        };
        let mut builders = IndexKind::ALL
            .map(|kind| Builder::new(&lanes, vocabulary, matches!(kind, IndexKind::Dialogue | IndexKind::Reactions)));
        for rule in rules.read.iter_mut().filter(|rule| !rule.is_only_jumped_to()) {
            let kind = rule.index_kind();
            if kind == IndexKind::Tasks {
                // A planner tests gates in imagined states too, so the index only narrows the field and settles no term.
                let Some(topic) = minds.as_ref().and_then(|minds| minds.topic_of_task(rule)) else { continue };
                let mut draft = builders[kind as usize].draft(&ids(std::slice::from_ref(topic)), &ids(&rule.who));
                for term in rule.when.iter().filter(|term| is_open_gate(term, vocabulary)) {
                    draft.require(&term.condition);
                }
                draft.finish(rule.number, 0, false);
                continue;
            }
            let mut draft = builders[kind as usize].draft(&ids(&rule.on), &ids(&rule.who));
            if let (IndexKind::Influences, Some(minds)) = (kind, minds.as_mut()) {
                minds.index_influence(rule, &mut draft);
            } else {
                for term in rule.when.iter_mut() {
                    term.is_indexed = draft.require(&term.condition);
                }
                // With variables, `prefer` also picks the binding.
                if rule.variables.is_none() {
                    for term in &mut rule.prefer {
                        term.is_indexed = draft.prefer(&term.condition, term.weight.0);
                    }
                }
            }
            rule.has_open_terms = rule.when.iter().chain(&rule.prefer).any(|term| !term.is_indexed);
            let needs_confirming = needs_confirming(rule, decks);
            let is_fixed =
                |step: &Say| matches!(*step.who, Owner::Speaker) && decks[step.deck].lines.iter().all(Line::is_fixed);
            rule.reads_query = rule.outlasts_query()
                || minds.is_some()
                || rule.variables.is_some()
                || matches!(rule.per, Per::ValueOf(_))
                || matches!(rule.cooldown, Some(Cooldown::Count(..)))
                || rule.follows.is_some()
                || rule.fresh_for.is_some()
                || rule.penalty.is_some()
                || !rule.effects.are_fixed()
                || !rule.says().all(is_fixed);
            rule.level = priorities.partition_point(|priority| *priority < rule.priority) as u32;
            draft.finish(rule.number, Self::rank_bound(rule), needs_confirming);
        }
        if let Some(minds) = minds {
            minds.put_in_order(&rules.read);
        }
        let indexes = builders.map(Builder::build);
        let of_lines = contents.decks.iter().flat_map(|deck| &deck.lines).flat_map(|line| &line.options().tags);
        let mut tags: Vec<_> = contents.rules.iter().flat_map(|rule| &rule.tags).chain(of_lines).cloned().collect();
        tags.sort_by(|left, right| left.folded().cmp(right.folded()));
        tags.dedup();
        Self::indexed(contents, lanes, indexes, tags)
    }

    /// The indexes are in the order of [`IndexKind::ALL`].
    pub fn indexed(
        contents: Contents,
        lanes: Lanes,
        [index, reactions, influences, tasks]: [Index; 4],
        tags: Vec<Name>,
    ) -> Self {
        let vocabulary = &contents.vocabulary;

        let lane_of = |name: &Name| lanes.of(vocabulary.names.id(name));
        let builtin_lanes =
            [Builtin::On, Builtin::Who, Builtin::From].map(|builtin| lane_of(vocabulary.builtin_name(builtin)));
        let rolled = vocabulary.facts.iter().filter_map(|(name, declaration)| {
            let (range, lane) = (declaration.roll?, lane_of(name)?);
            Some(RolledLane { lane, salt: name.stable_hash(), range })
        });
        let rolled_lanes = rolled.collect();
        let [target_fact, departed_size] = ["to", "world.departed.size"].map(|text| vocabulary.names.resolve(text));
        Self {
            contents,
            lanes,
            index,
            reactions,
            influences,
            tasks,
            builtin_lanes,
            rolled_lanes,
            tags,
            target_fact,
            departed_size,
        }
    }

    /// What the rules say about minds. Where they say nothing, it has no emotions, no goals and no reactions.
    #[cfg(feature = "minds")]
    #[inline]
    pub fn minds(&self) -> &Minds {
        self.minds.as_deref().unwrap_or_else(|| Minds::none())
    }

    #[cfg(feature = "minds")]
    #[inline]
    pub fn has_goals(&self) -> bool {
        !self.minds().agency.goals.is_empty()
    }

    pub fn score_of(rank: Rank) -> Score {
        Score((rank << (64 - SCORE_BITS)) >> (64 - SCORE_BITS))
    }

    /// The rank of a `fresh` rule that could only repeat what was said at this time. It is below every
    /// other, and the longer ago, the higher.
    pub fn rank_of_repeat(said_at: Nanos) -> Rank {
        LEAST_RANK - 1 - (said_at / 4) as Rank
    }

    /// As [`Self::score_of`], for a rule of dialogue, whose rank may be that of a repeat.
    #[inline]
    pub fn score_of_line(&self, rule: RuleId, rank: Rank) -> Score {
        if rank < LEAST_RANK { self.rules[rule].base_score() } else { Self::score_of(rank) }
    }

    /// The most that a rule can rank, apart from the terms under `prefer` that the index settles.
    pub fn rank_bound(rule: &Rule) -> Rank {
        (Rank::from(rule.level) << SCORE_BITS) + rule.base_score().0 + rule.most_left_to_prefer()
    }

    #[inline]
    pub fn lane_of(&self, fact: &Name) -> Option<LaneId> {
        self.lanes.of(self.vocabulary.names.id(fact))
    }

    /// Starts a winner on its way from memory, while its query is resolved.
    #[inline]
    pub fn prefetch_rule(&self, rule: RuleId) {
        prefetch_bytes(std::ptr::from_ref(&self.rules[rule]).cast(), size_of::<Rule>());
    }

    /// Does the same for a winner's lines and effects. Planning would wait for each in turn, and here the waits overlap.
    #[inline]
    pub fn prefetch_parts(&self, rule: &Rule) {
        let (effects, then) = (&*rule.effects.remember, &*rule.effects.then);
        prefetch_bytes(effects.as_ptr().cast(), size_of_val(effects).min(256));
        prefetch_bytes(then.as_ptr().cast(), size_of_val(then).min(128));
        if let Some(Step::Say(step)) = rule.steps.first() {
            let lines = &*self.decks[step.deck].lines;
            prefetch_bytes(lines.as_ptr().cast(), size_of_val(lines).min(768));
        }
        for effect in effects.iter().take(2) {
            prefetch_bytes(effect.code_address(), 128);
        }
    }

    /// The first rule and step that can deal this line.
    pub fn owner_of(&self, line: LineRef) -> Option<(RuleId, usize)> {
        RuleId::all().zip(self.rules.iter()).find_map(|(index, rule)| {
            let deals_it = |step: &Step| step.as_say().is_some_and(|say| self.leads_to(say.deck, line.deck));
            Some((index, rule.steps.iter().position(deals_it)?))
        })
    }

    /// Who takes over when a jump leads to this rule: its `who`, if that is one declared character.
    pub fn own_speaker(&self, rule: &Rule) -> Option<&Name> {
        let [who] = &rule.who[..] else { return None };
        Some(&self.vocabulary.characters[self.vocabulary.character_index(who)?])
    }

    pub fn leads_to(&self, deck: DeckId, other: DeckId) -> bool {
        deck == other
            || self.decks[deck]
                .lines
                .iter()
                .any(|line| line.options().group.as_ref().is_some_and(|(_, group)| self.leads_to(*group, other)))
    }

    pub fn line_called(&self, id: &str) -> Option<LineRef> {
        let id = fold(id);
        self.all_lines().find(|at| self.line(*at).options().group.is_none() && fold(&self.line(*at).id) == id)
    }

    pub fn find_line(&self, id: &str) -> Option<(RuleId, usize, LineRef)> {
        let line = self.line_called(id)?;
        self.owner_of(line).map(|(rule, step)| (rule, step, line))
    }

    pub fn knows_fact(&self, name: &Name) -> bool {
        self.vocabulary.declaration(name).is_some() || self.facts_read.contains_key(name)
    }

    /// As [`Self::knows_fact`], or some script has its name in it.
    pub fn may_use_fact(&self, name: &Name) -> bool {
        self.knows_fact(name) || self.scripts.sources().any(|script| fold(script).contains(name.folded()))
    }

    pub fn find_rule(&self, id: &str) -> Result<RuleId, String> {
        self.rule_by_id.get(&Name::from(id)).copied().ok_or_else(|| {
            let hint = did_you_mean(id, self.rules.iter().map(|rule| rule.id.as_str()));
            with_hint(format!("no rule has the id `{id}`"), hint)
        })
    }

    /// The rule with this id, or else the first that has a line or a choice with it.
    pub fn find_rule_or_owner(&self, id: &str) -> Result<RuleId, String> {
        self.find_rule(id).or_else(|error| {
            let line = self.line_called(id);
            let has_it =
                |rule: &&Rule| rule.decks().any(|deck| line.is_some_and(|line| self.leads_to(deck, line.deck)));
            line.and_then(|_| self.rules.iter().find(has_it)).map(|rule| rule.number).ok_or(error)
        })
    }

    /// The rule and its place, to start a message with.
    pub fn describe(&self, rule: &Rule) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "rule `{}` ({}:{})", rule.id, self.files[rule.file as usize], rule.line))
    }

    /// The words of a line, and the locale that they are in.
    #[inline]
    pub fn words_of(&self, line: LineRef, language: LanguageId) -> Option<(&Template, &Locale)> {
        let own = self.line(line).text.as_ref()?;
        let translated =
            self.languages.lineage(language).find_map(|other| Some((other.lines.get(&line)?, &other.locale)));
        translated.or(Some((own, &self.languages.source)))
    }

    /// Whether a character or a thing has exactly this name, letter case and all.
    pub fn is_spelled_as_declared(&self, text: &Name) -> bool {
        let character = self.vocabulary.character_index(text).map(|index| &self.vocabulary.characters[index]);
        let thing = || Some(self.minds.as_ref()?.thing(text)?.0);
        character.or_else(thing).is_some_and(|declared| declared.is_spelled_as(text))
    }

    /// What a line shows for this text: the `name` of a character or a thing, or else the text.
    pub fn shown<'a>(&'a self, text: &'a Name, language: LanguageId) -> &'a str {
        if let Some(translated) = self.languages.lineage(language).find_map(|other| other.names.get(text)) {
            return translated;
        }
        match self.vocabulary.character_index(text) {
            Some(index) => {
                self.characters[index].shown_as.as_deref().unwrap_or(self.vocabulary.characters[index].as_str())
            }
            None => self.minds.as_ref().and_then(|minds| minds.thing(text)?.1).unwrap_or(text.as_str()),
        }
    }
}
