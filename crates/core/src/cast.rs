//! The characters that are in the world.

use std::collections::HashMap;
use std::ops::Range;

use quipwright_lang::facts::{Folded, Name, NameId, NameMap, Stored, Value, parse_number};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Among, Error};
use quipwright_matcher::Row;
use quipwright_program::Program;
use smallvec::SmallVec;

use crate::attachment::Attachment;
use crate::blackboard::Blackboard;
use crate::mentions::{Mentions, Table};
use crate::removed::RemovedCharacters;

quipwright_lang::id_type! {
    /// A place in the [`Cast`]. It holds until somebody who joined in play is removed.
    CharacterId for Member
}

impl CharacterId {
    /// The speaker of queries that name none.
    pub const NAMELESS: Self = Self(0);

    /// By the number of its name, if that is a declared character's.
    #[inline(always)]
    pub(crate) fn declared(program: &Program, name_id: NameId) -> Option<Self> {
        program.vocabulary.character_numbered(name_id).map(|index| Self::new(index + 1))
    }
}

/// Who goes first among characters that act at one moment: those declared, in order, and then the rest as they came.
/// Unlike a place in the cast, it does not change when somebody is removed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seniority(u64);

impl Seniority {
    pub(crate) const STRANGER: Self = Self(u64::MAX);
}

impl From<Seniority> for u64 {
    fn from(seniority: Seniority) -> Self {
        seniority.0
    }
}

/// One character in the cast. The fields that a match reads come first, in one cache line.
#[derive(Clone, Default)]
#[repr(C)]
pub struct Member {
    pub(crate) row: Row,
    /// The number of its kind's name, or `NameId::NONE` if no rule can name it.
    kind_id: NameId,
    /// A declared character keeps its place when it is removed.
    is_removed: bool,

    pub is_away: bool,
    pub is_muted: bool,
    /// The last that it took part in, which may be over.
    pub conversation: u64,
    kind: Option<Name>,
    /// `None` for the speaker of queries that name none.
    name: Option<Name>,
    earshot: Option<Box<[Name]>>,
    pub blackboard: Blackboard,
    /// What the extension keeps for it.
    pub attachment: Attachment,
    seniority: Seniority,
}

impl Member {
    fn new(name: Option<Name>, seniority: Seniority) -> Self {
        Self { name, seniority, kind_id: NameId::NONE, ..Self::default() }
    }

    /// Who can hear it. `None` is everyone.
    pub fn earshot(&self) -> Option<&[Name]> {
        self.earshot.as_deref()
    }

    fn set_kind(&mut self, kind: Option<Name>, program: &Program) {
        self.kind_id = kind.as_ref().and_then(|kind| program.vocabulary.names.id(kind)).unwrap_or(NameId::NONE);
        self.kind = kind;
    }

    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    pub fn kind(&self) -> Option<&Name> {
        self.kind.as_ref()
    }

    #[inline(always)]
    pub(crate) fn kind_id(&self) -> NameId {
        self.kind_id
    }

    pub fn is_removed(&self) -> bool {
        self.is_removed
    }

    /// This is only the place of one who joined in play and was removed. Such places are cleared away together.
    fn is_vacant(&self) -> bool {
        self.is_removed && self.name.is_none()
    }

    pub fn seniority(&self) -> Seniority {
        self.seniority
    }
}

/// The bits of the number that is written as this name, if one is. `17` is such a name, and `007` is not.
fn number_spelled(name: &Name) -> Option<u64> {
    let number = parse_number(name.as_str())?;
    if Value::Number(number).to_string() == name.as_str() { Some(number.to_bits()) } else { None }
}

/// Every character in the world: first the nameless speaker, then the declared characters, then those who joined in
/// play.
#[derive(Clone)]
#[repr(C)]
pub struct Cast {
    members: Vec<Member>,
    /// The stamp of the rulebook's names, and the ids of those that are declared characters.
    declared: (u32, Range<NameId>),
    by_name: NameMap<CharacterId>,
    /// The names that are numbers, as they are where a game names characters by their ids, under the bits of each.
    numeric_names: HashMap<u64, Name, foldhash::fast::RandomState>,
    pub departed: RemovedCharacters,
    /// The characters who have a name in a fact or in their earshot.
    pub(crate) mentions: Mentions<Seniority>,
    /// The characters of each kind.
    kinds: Mentions<Seniority>,
    /// How many members there have ever been.
    arrivals: u64,
    vacancies: usize,
    /// The facts that are declared with `limits_earshot`, each with its default.
    place_facts: Vec<(Name, Option<Value>)>,
}

impl Cast {
    pub(crate) fn new(program: &Program) -> Self {
        let declared = program.vocabulary.characters.iter().zip(&program.characters);
        let mut cast = Self {
            members: Vec::new(),
            declared: (program.vocabulary.names.stamp(), program.vocabulary.character_ids()),
            by_name: NameMap::default(),
            numeric_names: HashMap::default(),
            departed: RemovedCharacters::default(),
            mentions: Mentions::default(),
            kinds: Mentions::default(),
            arrivals: 0,
            vacancies: 0,
            place_facts: Vec::new(),
        };
        for (fact, declaration) in &program.vocabulary.facts {
            if declaration.limits_earshot {
                cast.place_facts.push((fact.clone(), declaration.default.clone()));
            }
        }
        cast.add(None);
        for (name, character) in declared {
            cast.add(Some(name)).set_kind(character.kind.clone(), program);
        }
        cast
    }

    fn add(&mut self, name: Option<&Name>) -> &mut Member {
        if let Some(name) = name {
            self.by_name.insert(name.clone(), CharacterId::new(self.members.len()));
            self.numeric_names.extend(number_spelled(name).map(|bits| (bits, name.clone())));
        }
        self.arrivals += 1;
        self.members.push_mut(Member::new(name.cloned(), Seniority(self.arrivals)))
    }

    /// The name of the character who is called by this number.
    pub(crate) fn name_numbered(&self, number: f64) -> Option<&Name> {
        self.numeric_names.get(&(number + 0.0).to_bits())
    }

    pub fn seniority(&self, who: Option<&Name>) -> Seniority {
        self.get(who).map_or(Seniority::STRANGER, |member| member.seniority)
    }

    /// Puts any names in order: the cast by seniority, and after them the rest, which have nothing but the alphabet to go by.
    pub fn sort_key<'n>(&self, name: &'n Name) -> (Seniority, Option<&'n str>) {
        match self.get(Some(name)) {
            Some(member) => (member.seniority, None),
            None => (Seniority::STRANGER, Some(name.folded())),
        }
    }

    #[inline]
    pub fn id_of(&self, who: Option<&Name>) -> Option<CharacterId> {
        let Some(name) = who else { return Some(CharacterId::NAMELESS) };
        let (stamp, declared) = &self.declared;
        match name.numbering() {
            Some((own, id)) if own == *stamp && declared.contains(&id) => {
                Some(CharacterId::new(id.index() - declared.start.index() + 1))
            }
            _ => self.by_name.get(name).copied(),
        }
    }

    #[inline]
    pub fn get(&self, who: Option<&Name>) -> Option<&Member> {
        self.id_of(who).map(|id| &self.members[id])
    }

    /// A name that nobody declared joins the cast when there is first something to keep for it.
    pub fn get_or_add(&mut self, who: Option<&Name>) -> &mut Member {
        match self.id_of(who) {
            Some(id) => &mut self.members[id],
            None => self.add(who),
        }
    }

    /// Adds the character, if need be.
    pub fn set_kind(&mut self, who: Option<&Name>, kind: Option<Name>, program: &Program) {
        let member = self.get_or_add(who);
        member.set_kind(kind.clone(), program);
        let character = member.seniority;
        self.kinds.add(character, &kind);
    }

    /// Adds the character, if need be.
    pub fn set_earshot(&mut self, who: Option<&Name>, earshot: Option<Box<[Name]>>) {
        let character = self.get_or_add(who).seniority;
        self.mentions.add(character, earshot.iter().flatten());
        self.get_or_add(who).earshot = earshot;
    }

    /// Takes everyone out of a conversation, apart from those who `stay`.
    pub(crate) fn release(&mut self, conversation: u64, stay: impl Fn(Option<&Name>) -> bool) {
        for member in &mut self.members {
            if member.conversation == conversation && !stay(member.name.as_ref()) {
                member.conversation = 0;
            }
        }
    }

    /// Call it when facts have been stored with no write.
    pub fn recount_mentions(&mut self) {
        self.mentions = Mentions::default();
    }

    /// The character of this name, and those of this kind.
    pub fn called_or_of_kind(&self, name: &Name) -> PooledVec<Seniority> {
        let list_all = |table: &mut Table<Seniority>| {
            for member in &self.members {
                table.list(member.seniority, member.kind());
            }
        };
        let is_of_kind = |character| self.by_seniority(character).is_some_and(|member| member.kind() == Some(name));
        let mut characters = self.kinds.find(name, list_all, is_of_kind);
        characters.extend(self.get(Some(name)).map(Member::seniority));
        characters
    }

    #[inline]
    pub fn is_removed(&self, who: Option<&Name>) -> bool {
        self.get(who).map_or_else(|| who.is_some_and(|who| self.departed.contains(who)), |member| member.is_removed)
    }

    pub fn require_not_removed(&self, who: Option<&Name>) -> Result<(), Error> {
        match who {
            Some(name) if self.is_removed(who) => {
                Err(Error::new(format!("`{name}` has been removed; spawn it again first")))
            }
            _ => Ok(()),
        }
    }

    /// Everyone is, until the game says otherwise.
    #[inline]
    pub fn is_present(&self, who: Option<&Name>) -> bool {
        self.get(who).map_or_else(|| !self.is_removed(who), |member| !member.is_removed && !member.is_away)
    }

    pub fn can_hear(&self, listener: Option<&Name>, speaker: Option<&Name>) -> bool {
        let earshot = self.get(speaker).and_then(Member::earshot);
        let is_listed = || earshot.is_none_or(|earshot| listener.is_some_and(|listener| earshot.contains(listener)));
        listener == speaker || (is_listed() && !self.are_in_different_places(listener, speaker))
    }

    /// Whether nothing can keep the speaker from being heard by all who are present.
    pub fn is_heard_everywhere(&self, speaker: Option<&Name>) -> bool {
        self.place_facts.is_empty() && self.get(speaker).and_then(Member::earshot).is_none()
    }

    /// Lets everyone hear one another wherever they are. It is for a copy of the world in which things are only supposed.
    pub(crate) fn ignore_places(&mut self) {
        self.place_facts.clear();
    }

    /// Someone with no value for such a fact, as a narrator has none, is in every place.
    fn are_in_different_places(&self, one: Option<&Name>, other: Option<&Name>) -> bool {
        self.place_facts.iter().any(|(fact, default)| {
            let place_of = |who| {
                let stored = self.get(who).and_then(|member| member.blackboard.facts().get(fact, &[]));
                stored.map(|stored| &stored.value).or(default.as_ref())
            };
            matches!((place_of(one), place_of(other)), (Some(here), Some(there)) if here != there)
        })
    }

    /// Everyone who has not been removed.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.members.iter().filter(|member| !member.is_removed).filter_map(|member| member.name.as_ref())
    }

    /// The characters other than the speaker that a variable ranges over, each with its place in the cast; or else the words.
    pub fn candidates<'b>(
        &'b self,
        among: &'b Among,
        speaker: Option<&Name>,
    ) -> impl Iterator<Item = (Option<usize>, &'b Name)> {
        let (members, words) = match among {
            Among::Words(words) => (&[][..], &words[..]),
            Among::ArgumentsOf(_) => (&[][..], &[][..]),
            Among::Cast | Among::Kind(_) => (&self.members[..], &[][..]),
        };
        let mut arguments = SmallVec::<[&Name; 8]>::new();
        if let Among::ArgumentsOf(name) = among {
            let facts = self.get(speaker).into_iter().flat_map(|member| member.blackboard.facts().iter());
            arguments.extend(facts.filter(|fact| fact.name == *name).filter_map(|fact| fact.args.first()?.as_name()));
            arguments.sort_unstable_by_key(|argument| argument.folded());
        }
        let fitting = members.iter().enumerate().filter(move |(_, member)| {
            !member.is_removed
                && member.name.as_ref() != speaker
                && !matches!(among, Among::Kind(kind) if member.kind.as_ref() != Some(kind))
        });
        fitting
            .filter_map(|(place, member)| Some((Some(place), member.name.as_ref()?)))
            .chain(words.iter().chain(arguments).map(|word| (None, word)))
    }

    /// Those who are present and can hear the speaker, apart from the speaker, by seniority.
    pub fn listeners(&self, speaker: Option<&Name>) -> PooledVec<Name> {
        let listens = |name: &&Name| {
            Some(*name) != speaker && self.is_present(Some(name)) && !self.are_in_different_places(Some(name), speaker)
        };
        let Some(earshot) = self.get(speaker).and_then(Member::earshot) else {
            return self.names().filter(listens).cloned().collect();
        };
        let mut near: PooledVec<Name> = earshot.iter().filter(listens).cloned().collect();
        near.sort_unstable_by_key(|name| self.seniority(Some(name)));
        near
    }

    /// Forgets all about the character.
    pub(crate) fn remove(&mut self, program: &Program, name: &Name) {
        if let Some(index) = program.vocabulary.character_index(name) {
            let member = &mut self.members[index + 1];
            *member = Member { is_removed: true, ..Member::new(Some(name.clone()), member.seniority) };
            self.set_kind(Some(name), program.characters[index].kind.clone(), program);
        } else if let Some(id) = self.by_name.remove(name) {
            let member = &mut self.members[id];
            *member = Member { is_removed: true, ..Member::new(None, member.seniority) };
            if let Some(bits) = number_spelled(name) {
                self.numeric_names.remove(&bits);
            }
            self.vacancies += 1;
            if self.vacancies > self.members.len() / 4 {
                self.close_ranks();
            }
        }
    }

    fn close_ranks(&mut self) {
        self.members.retain(|member| !member.is_vacant());
        self.vacancies = 0;
        for (place, member) in self.members.iter().enumerate() {
            if let Some(id) = member.name().and_then(|name| self.by_name.get_mut(name)) {
                *id = CharacterId::new(place);
            }
        }
    }

    /// Everyone in the order of their ids, including the nameless speaker and declared characters who have been removed.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| !member.is_vacant())
    }

    /// Those of the [members](Self::members) who came later than this one.
    pub fn members_after(&self, seniority: Seniority) -> impl Iterator<Item = &Member> + use<'_> {
        // Every event asks, and nearly always nobody has come, so that case needs no search.
        let is_anyone_later = seniority < self.newest();
        let earlier = if is_anyone_later {
            self.members.partition_point(|member| member.seniority <= seniority)
        } else {
            self.members.len()
        };
        self.members[earlier..].iter().filter(|member| !member.is_vacant())
    }

    /// The seniority of the last to come.
    pub fn newest(&self) -> Seniority {
        Seniority(self.arrivals)
    }

    /// How many [members](Self::members) there are.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.members.len() - self.vacancies
    }

    #[inline(always)]
    pub fn member(&self, id: CharacterId) -> &Member {
        &self.members[id]
    }

    #[inline]
    pub fn member_mut(&mut self, id: CharacterId) -> &mut Member {
        &mut self.members[id]
    }

    #[inline]
    pub(crate) fn id_called(&self, name: &str) -> Option<CharacterId> {
        self.by_name.get(&Folded::new(name)).copied()
    }

    /// Adds a character, or brings back a declared one that was removed.
    pub(crate) fn spawn(&mut self, name: &Name) {
        self.get_or_add(Some(name)).is_removed = false;
    }

    pub fn kind_of(&self, who: Option<&Name>) -> Option<&Name> {
        self.get(who)?.kind()
    }

    /// A character's stored facts, in no order.
    pub fn facts_of<'a>(&'a self, who: Option<&Name>) -> impl Iterator<Item = &'a Stored> + use<'a> {
        self.get(who).into_iter().flat_map(|member| member.blackboard.facts().iter())
    }

    pub fn by_seniority(&self, seniority: Seniority) -> Option<&Member> {
        // A place is its seniority, less one for each who has been cleared away before it.
        let latest = (seniority.0.checked_sub(1)?.min(self.arrivals - 1)) as usize;
        let earliest = latest.saturating_sub(self.arrivals as usize - self.members.len());
        let within = &self.members[earliest..self.members.len().min(latest + 1)];
        let place = earliest + within.binary_search_by_key(&seniority, Member::seniority).ok()?;
        Some(&self.members[place]).filter(|member| !member.is_vacant())
    }
}
