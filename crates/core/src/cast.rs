//! The characters that are in the world.

use quipwright_lang::Among;
use quipwright_lang::facts::{Folded, Name, NameMap, Stored};
use quipwright_matcher::{ANY, Row};
use quipwright_program::Program;

use crate::attachment::Attachment;
use crate::blackboard::Blackboard;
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
    pub(crate) fn declared(program: &Program, name_id: u32) -> Option<Self> {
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

/// One character in the cast. The fields that a match reads come first, in one cache line.
#[derive(Clone, Default)]
#[repr(C)]
pub struct Member {
    pub(crate) row: Row,
    /// The number of its kind's name, or `ANY` if no rule can name it.
    kind_id: u32,
    /// A declared character keeps its place when it is removed.
    is_removed: bool,
    pub is_away: bool,
    pub is_muted: bool,
    /// The last that it took part in, which may be over.
    pub conversation: u64,
    kind: Option<Name>,
    /// `None` for the speaker of queries that name none.
    name: Option<Name>,
    /// Who can hear it. `None` is everyone.
    pub earshot: Option<Box<[Name]>>,
    pub blackboard: Blackboard,
    /// What the extension keeps for it.
    pub attachment: Attachment,
    seniority: Seniority,
}

impl Member {
    fn new(name: Option<Name>, kind: Option<Name>, seniority: Seniority, program: &Program) -> Self {
        let mut member = Self { name, seniority, ..Self::default() };
        member.set_kind(kind, program);
        member
    }

    pub fn set_kind(&mut self, kind: Option<Name>, program: &Program) {
        self.kind_id = kind.as_ref().and_then(|kind| program.vocabulary.names.id(kind)).unwrap_or(ANY);
        self.kind = kind;
    }

    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    pub fn kind(&self) -> Option<&Name> {
        self.kind.as_ref()
    }

    #[inline(always)]
    pub(crate) fn kind_id(&self) -> u32 {
        self.kind_id
    }

    pub fn is_removed(&self) -> bool {
        self.is_removed
    }

    pub fn seniority(&self) -> Seniority {
        self.seniority
    }
}

/// Every character in the world: first the nameless speaker, then the declared characters, then those who joined in
/// play.
#[derive(Clone)]
#[repr(C)]
pub struct Cast {
    members: Vec<Member>,
    newcomers: NameMap<CharacterId>,
    pub departed: RemovedCharacters,
    /// How many members there have ever been.
    arrivals: u64,
}

impl Cast {
    pub(crate) fn new(program: &Program) -> Self {
        let declared = program.vocabulary.characters.iter().zip(&program.characters);
        let mut cast = Self {
            members: Vec::new(),
            newcomers: NameMap::default(),
            departed: RemovedCharacters::default(),
            arrivals: 0,
        };
        cast.add(None, None, program);
        for (name, character) in declared {
            cast.add(Some(name.clone()), character.kind.clone(), program);
        }
        cast
    }

    fn add(&mut self, name: Option<Name>, kind: Option<Name>, program: &Program) -> &mut Member {
        self.arrivals += 1;
        self.members.push_mut(Member::new(name, kind, Seniority(self.arrivals), program))
    }

    pub fn seniority(&self, program: &Program, who: Option<&Name>) -> Seniority {
        self.get(program, who).map_or(Seniority::STRANGER, |member| member.seniority)
    }

    #[inline]
    pub fn id_of(&self, program: &Program, who: Option<&Name>) -> Option<CharacterId> {
        let Some(name) = who else { return Some(CharacterId::NAMELESS) };
        let declared = program.vocabulary.names.id(name).and_then(|name| CharacterId::declared(program, name));
        declared.or_else(|| self.newcomers.get(name).copied())
    }

    #[inline]
    pub fn get(&self, program: &Program, who: Option<&Name>) -> Option<&Member> {
        self.id_of(program, who).map(|id| &self.members[id])
    }

    /// A name that nobody declared joins the cast when there is first something to keep for it.
    pub fn get_or_add(&mut self, program: &Program, who: Option<&Name>) -> &mut Member {
        match (self.id_of(program, who), who) {
            (None, Some(name)) => {
                self.newcomers.insert(name.clone(), CharacterId::new(self.members.len()));
                self.add(Some(name.clone()), None, program)
            }
            (id, _) => &mut self.members[id.unwrap_or(CharacterId::NAMELESS)],
        }
    }

    pub fn is_removed(&self, program: &Program, who: Option<&Name>) -> bool {
        self.get(program, who)
            .map_or_else(|| who.is_some_and(|who| self.departed.contains(who)), |member| member.is_removed)
    }

    /// Everyone is, until the game says otherwise.
    pub fn is_present(&self, program: &Program, who: Option<&Name>) -> bool {
        self.get(program, who)
            .map_or_else(|| !self.is_removed(program, who), |member| !member.is_removed && !member.is_away)
    }

    pub fn can_hear(&self, program: &Program, listener: Option<&Name>, speaker: Option<&Name>) -> bool {
        let earshot = self.get(program, speaker).and_then(|speaker| speaker.earshot.as_ref());
        listener == speaker || earshot.is_none_or(|earshot| listener.is_some_and(|listener| earshot.contains(listener)))
    }

    /// Everyone who has not been removed.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.members.iter().filter(|member| !member.is_removed).filter_map(|member| member.name.as_ref())
    }

    /// The characters that a variable ranges over, each with its place in the cast; or else the words.
    pub fn candidates<'b>(&'b self, among: &'b Among) -> impl Iterator<Item = (Option<usize>, &'b Name)> {
        let (members, words) = match among {
            Among::Words(words) => (&[][..], &words[..]),
            _ => (&self.members[..], &[][..]),
        };
        let fitting = members.iter().enumerate().filter(move |(_, member)| {
            !member.is_removed && !matches!(among, Among::Kind(kind) if member.kind.as_ref() != Some(kind))
        });
        fitting
            .filter_map(|(place, member)| Some((Some(place), member.name.as_ref()?)))
            .chain(words.iter().map(|word| (None, word)))
    }

    /// Those who are present and can hear the speaker, apart from the speaker, by seniority.
    pub fn listeners(&self, program: &Program, speaker: Option<&Name>) -> Vec<Name> {
        let near = match self.get(program, speaker).and_then(|speaker| speaker.earshot.as_deref()) {
            Some(earshot) => {
                let mut near = earshot.to_vec();
                near.sort_by_key(|name| self.seniority(program, Some(name)));
                near
            }
            None => self.names().cloned().collect(),
        };
        near.into_iter().filter(|name| Some(name) != speaker && self.is_present(program, Some(name))).collect()
    }

    /// Forgets all about the character.
    pub(crate) fn remove(&mut self, program: &Program, name: &Name) {
        if let Some(index) = program.vocabulary.character_index(name) {
            let kind = program.characters[index].kind.clone();
            let blank = Member::new(Some(name.clone()), kind, self.members[index + 1].seniority, program);
            self.members[index + 1] = Member { is_removed: true, ..blank };
        } else if let Some(id) = self.newcomers.remove(name) {
            self.members.remove(id.index());
            for later in self.newcomers.values_mut().filter(|other| **other > id) {
                later.0 -= 1;
            }
        }
    }

    /// Everyone in the order of their ids, including the nameless speaker and declared characters who have been removed.
    #[inline(always)]
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub(crate) fn members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.members.iter_mut()
    }

    #[inline(always)]
    pub fn member(&self, id: CharacterId) -> &Member {
        &self.members[id]
    }

    #[inline]
    pub fn member_mut(&mut self, id: CharacterId) -> &mut Member {
        &mut self.members[id]
    }

    /// A character who joined in play.
    #[inline]
    pub(crate) fn newcomer_called(&self, name: &str) -> Option<CharacterId> {
        self.newcomers.get(&Folded::new(name)).copied()
    }

    /// Adds a character, or brings back a declared one that was removed.
    pub(crate) fn spawn(&mut self, program: &Program, name: &Name) -> &mut Member {
        let member = self.get_or_add(program, Some(name));
        member.is_removed = false;
        member
    }

    pub fn kind_of(&self, program: &Program, who: Option<&Name>) -> Option<&Name> {
        self.get(program, who)?.kind()
    }

    /// A character's stored facts, in no order.
    pub fn facts_of<'a>(&'a self, program: &Program, who: Option<&Name>) -> impl Iterator<Item = &'a Stored> + use<'a> {
        self.get(program, who).into_iter().flat_map(|member| member.blackboard.facts().iter())
    }

    pub fn by_seniority(&self, seniority: Seniority) -> Option<&Member> {
        Some(&self.members[self.members.binary_search_by_key(&seniority, Member::seniority).ok()?])
    }
}
