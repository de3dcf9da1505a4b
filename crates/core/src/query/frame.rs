//! Loads a query into the frame that the index reads.

use quipwright_lang::facts::{Name, NameId, Value, ValueRef};
use quipwright_matcher::{Frame, LaneId, Roots, Row};
use quipwright_program::{Program, RngKey};

use super::args::{FactArg, PlainName, RawValue, ValueArg, check_character_name};
use super::{EncodedQuery, Query};
use crate::cast::{Cast, CharacterId};
use crate::eval::EvalContext;
use crate::eval::seams::LinkedProgram;
use crate::resolved_query::ResolvedQuery;
use crate::state::State;
use crate::typos::{NameKind, Typos};
use crate::write::FactOwner;

static NO_FACTS: Row = Row::Sparse(Vec::new());

/// Where the search of the index starts, and the ids of the speaker's name and kind.
pub struct SearchKeys<'b> {
    pub(crate) roots: Roots<'b>,
    pub name: NameId,
    pub kind: NameId,
}

/// The ids of `on`, `who` and `from`, as in an [`EncodedQuery`], and the speaker, if it is in the cast.
struct QueryNames([NameId; 3], Option<CharacterId>);

impl QueryNames {
    fn of(names: [Option<&Name>; 3], program: &Program, cast: &Cast) -> Self {
        let number = |name: &Name| program.vocabulary.names.id(name).unwrap_or(NameId::UNKNOWN);
        Self(names.map(|name| name.map_or(NameId::NONE, number)), cast.id_of(names[1]))
    }

    /// From the numbers alone, if they are all there and any speaker is a declared one.
    #[inline(always)]
    fn from_encoded(encoded: &EncodedQuery, program: &Program) -> Option<Self> {
        let [on, who, from] = encoded.names;
        let speaker = if who == NameId::NONE { CharacterId::NAMELESS } else { CharacterId::declared(program, who)? };
        (on != NameId::UNKNOWN && from != NameId::UNKNOWN).then_some(Self(encoded.names, Some(speaker)))
    }

    #[inline(never)]
    fn look_up(query: &Query<'_>, program: &Program, state: &State) -> Option<Self> {
        let [on, who, from] = query.names;
        let numbers = [on.number(program), who.number(program), from.number(program)];
        if numbers[0] == NameId::UNKNOWN {
            state.typos.suspect(NameKind::Event, on.as_str());
        }
        let speaker = CharacterId::declared(program, numbers[1]).or_else(|| who.character_id(program, &state.cast));
        if speaker.is_some() {
            return Some(Self(numbers, speaker));
        }
        if numbers[1] == NameId::UNKNOWN {
            state.typos.suspect(NameKind::Character, who.as_str());
        }
        who.to_name(program).is_none_or(|who| check_character_name(&who).is_ok()).then_some(Self(numbers, None))
    }

    /// Brings in the speaker, the built-in facts and the rolled ones. With no `rng`, nothing is rolled.
    #[inline(always)]
    fn load<'b>(&self, rng: Option<RngKey>, program: &'b Program, cast: &Cast, frame: &mut Frame) -> SearchKeys<'b> {
        let Self(names, speaker) = self;
        // Each read from memory is started a step before it is needed.
        program.index.expect(names[0], names[1]);
        let speaker = speaker.map(|id| cast.member(id));
        let (row, kind) = speaker.map_or((&NO_FACTS, NameId::NONE), |speaker| (&speaker.row, speaker.kind_id()));
        program.index.expect(names[0], kind);
        frame.begin(row, &program.lanes);
        let roots = program.index.roots(names[0], names[1], kind);
        for (name, lane) in [
            (names[0], program.builtin_lanes[0]),
            (names[1], program.builtin_lanes[1]),
            (names[2], program.builtin_lanes[2]),
        ] {
            if let Some(lane) = lane
                && name != NameId::NONE
            {
                load_text(lane, name, program, frame);
            }
        }
        if !program.rolled_lanes.is_empty()
            && let Some(rng) = rng
        {
            load_rolls(rng, program, frame);
        }
        SearchKeys { roots, name: names[1], kind }
    }
}

#[inline(never)]
fn load_text(lane: LaneId, name_id: NameId, program: &Program, frame: &mut Frame) {
    frame.lay(lane, program.lanes.code_of_text(lane, Some(name_id)));
}

#[inline(never)]
fn load_rolls(rng: RngKey, program: &Program, frame: &mut Frame) {
    for rolled in &program.rolled_lanes {
        let number = rng.of(rolled.salt).between(rolled.range.0, rolled.range.1) as f64;
        frame.lay_if_unset(rolled.lane, program.lanes.code_of_number(rolled.lane, number));
    }
}

/// The quick path. It gives up on anything unusual, which [`ResolvedQuery::new`] then works out or refuses.
#[inline(always)]
pub(crate) fn load_plain_query<'b>(
    query: &Query<'_>,
    program: &'b Program,
    state: &mut State,
) -> Option<SearchKeys<'b>> {
    let encoded = &query.encoded;
    let is_ours = encoded.stamp == program.vocabulary.names.stamp();
    let rng = if encoded.ignores_chance { None } else { Some(state.rng) };
    // Two calls, so that the quick one keeps its numbers in registers.
    let keys = match QueryNames::from_encoded(encoded, program) {
        Some(names) if is_ours => names.load(rng, program, &state.cast, &mut state.frame),
        _ => QueryNames::look_up(query, program, state)?.load(rng, program, &state.cast, &mut state.frame),
    };
    let coded = if is_ours { encoded.codes_from(0) } else { &[] };
    state.frame.lay_all(coded);
    if coded.len() < usize::from(encoded.facts) {
        load_remaining_facts(query, coded.len(), program, &mut state.frame, &state.typos)?;
    }
    Some(keys)
}

#[inline(never)]
fn load_remaining_facts(
    query: &Query<'_>,
    mut position: usize,
    program: &Program,
    frame: &mut Frame,
    typos: &Typos,
) -> Option<()> {
    let is_ours = query.encoded.stamp == program.vocabulary.names.stamp();
    query.prefetch_facts();
    while let Some(fact) = query.fact_at(position) {
        match fact.0.look_up_code(fact.1, program) {
            Some((lane, code)) => frame.lay(lane, code),
            None => load_plain_fact(fact, program, frame, typos)?,
        }
        let coded = if is_ours { query.encoded.codes_from(position + 1) } else { &[] };
        frame.lay_all(coded);
        position += 1 + coded.len();
    }
    Some(())
}

#[inline(never)]
fn load_plain_fact(
    (key, value): &(FactArg<'_>, ValueArg<'_>),
    program: &Program,
    frame: &mut Frame,
    typos: &Typos,
) -> Option<()> {
    let name = match key.plain_name(program) {
        PlainName::Known(name) => Some(name),
        PlainName::Unknown => None,
        PlainName::NotPlain => return None,
    };
    if name.and_then(Name::numbering).is_none() {
        typos.suspect(NameKind::Fact, key.as_str());
    }
    let fact = program.vocabulary.declaration_or_any(name);
    let lane = name.and_then(|name| program.lane_of(name));
    let value = match value.0 {
        RawValue::Unset => None,
        RawValue::Flag(flag) => Some(ValueRef::Flag(flag)),
        RawValue::Number(number) => Some(ValueRef::Number(number)),
        RawValue::Handle(text) => Some(ValueRef::Text(text)),
        RawValue::Text(text) if let Some(known) = program.vocabulary.names.get(text) => Some(ValueRef::Text(known)),
        RawValue::Text(_) => {
            if let Some(lane) = lane {
                frame.lay(lane, program.lanes.code_of_text(lane, None));
            }
            return fact.holds.takes_any_text().then_some(());
        }
    };
    if let Some(lane) = lane {
        frame.lay(lane, program.lanes.code(lane, value, &program.vocabulary));
    }
    value.is_none_or(|value| fact.accept(value).is_some()).then_some(())
}

#[inline(never)]
pub fn load_resolved_query<'b>(resolved: &ResolvedQuery, program: &'b Program, state: &mut State) -> SearchKeys<'b> {
    load_into(&mut state.frame, resolved, program, &state.cast)
}

pub(crate) fn load_into<'b>(
    frame: &mut Frame,
    resolved: &ResolvedQuery,
    program: &'b Program,
    cast: &Cast,
) -> SearchKeys<'b> {
    let names = QueryNames::of([resolved.on.as_ref(), resolved.who.as_ref(), resolved.from.as_ref()], program, cast);
    let keys = names.load(if resolved.uses_chance { Some(resolved.rng) } else { None }, program, cast, frame);
    for passed in &resolved.facts {
        let is_at_hand = !matches!(&passed.whose, FactOwner::Character(name) if Some(name) != resolved.who.as_ref());
        if let Some(lane) = program.lanes.of_key(&passed.name, &passed.args, &program.vocabulary)
            && is_at_hand
        {
            frame.lay(lane, program.lanes.code(lane, passed.value.as_ref().map(Value::by_ref), &program.vocabulary));
        }
    }
    keys
}

/// Reads these probed lanes as the query sees them, for the next search.
#[inline(never)]
pub fn load_probes(
    lanes: impl Iterator<Item = LaneId>,
    query: &ResolvedQuery,
    program: &LinkedProgram,
    state: &mut State,
) {
    for lane in lanes {
        let code = program.lanes.probe(lane, &EvalContext::new(program, state, query));
        state.frame.lay(lane, code);
    }
}
