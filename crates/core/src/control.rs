//! What the game tells the world about its characters, and its control over cut scenes.

use quipwright_lang::facts::{Name, NameMap, did_you_mean, with_hint};
use quipwright_lang::{Error, Locale};

use crate::cast::{CharacterId, Member};
use crate::dialogue::interrupt;
use crate::engine::events::CastChange;
use crate::plan::speakers::Absence;
use crate::query::args::NameArg;
use crate::typos::NameKind;
use crate::{Engine, commit, departures};

pub fn character(engine: &Engine, who: NameArg<'_>) -> Result<Name, Error> {
    who.to_speaker(&engine.program, &engine.state.cast)?.ok_or_else(|| Error::new("this needs the name of a character"))
}

/// With an `absence`, whatever it is saying stops.
fn member<'a>(engine: &'a mut Engine, who: NameArg<'_>, absence: Option<Absence>) -> Result<&'a mut Member, Error> {
    let name = character(engine, who)?;
    engine.state.cast.require_not_removed(Some(&name))?;
    if let Some(absence) = absence {
        interrupt::silence(engine, &name, absence);
    }
    Ok(engine.state.cast.get_or_add(Some(&name)))
}

/// `restore` puts back what a save had of the character, and lists what of that no longer fits.
pub fn spawn(
    engine: &mut Engine,
    who: NameArg<'_>,
    kind: NameArg<'_>,
    restore: impl FnOnce(&mut Engine, &Name) -> Vec<String>,
) -> Result<(), Error> {
    let name = character(engine, who)?;
    let (program, cast) = (&engine.program, &mut engine.state.cast);
    let declared = program.vocabulary.character_index(&name);
    if program.vocabulary.declaration(&name).is_some() || program.vocabulary.condition_id(&name).is_some() {
        return Err(Error::new(format!("no character can be called `{name}`: a fact or a condition is")));
    }
    if cast
        .get(Some(&name))
        .is_some_and(|member| !member.is_removed() && (member.kind().is_some() || declared.is_some()))
    {
        return Err(Error::new(format!("there is already a character called `{name}`")));
    }
    cast.departed.take_back(&name);
    for loss in restore(engine, &name) {
        engine.notes.remark(format_args!("`{name}` is back from a save, without {loss}"));
    }
    let program = &engine.program;
    engine.state.cast.spawn(&name);
    if let Some(kind) = kind.to_name(program) {
        engine.state.cast.set_kind(Some(&name), Some(Name::clone(&kind)), program);
        if program.vocabulary.names.id(&kind).is_none() {
            engine.state.typos.suspect(NameKind::Kind, kind.as_str());
        }
    }
    if let Some(index) = declared {
        commit::give_starting_facts(program, &mut engine.state, index);
    }
    commit::start_draining(program, &mut engine.state, Some(&name));
    engine.report_cast_change(&name, CastChange::Joined);
    Ok(())
}

/// Returns the name as the world spells it.
pub fn remove(engine: &mut Engine, who: NameArg<'_>) -> Result<Name, Error> {
    let name = character(engine, who)?;
    if !has_character(engine, NameArg::from(&name)) {
        let is_stranger = engine.state.cast.require_not_removed(Some(&name)).is_ok();
        let stranger = NameMap::from_iter([(name.clone(), ())]);
        if is_stranger && departures::forget_facts_about(engine, &stranger) {
            return Ok(name);
        }
        return Err(Error::new(format!("there is no character called `{name}`")));
    }
    interrupt::silence(engine, &name, Absence::Removed);
    interrupt::withdraw_offers_to(engine, &name);
    let kind = engine.state.cast.kind_of(Some(&name)).cloned();
    departures::take_out(engine, &name);
    if engine.program.vocabulary.character_index(&name).is_none() {
        departures::note_departure(engine, &name, kind.as_ref());
    }
    engine.report_cast_change(&name, CastChange::Left);
    Ok(name)
}

pub fn set_present(engine: &mut Engine, who: NameArg<'_>, is_present: bool) -> Result<(), Error> {
    member(engine, who, (!is_present).then_some(Absence::Away))?.is_away = !is_present;
    if !is_present {
        interrupt::withdraw_offers_to(engine, &character(engine, who)?);
    }
    let name = character(engine, who)?;
    engine.report_cast_change(&name, CastChange::Presence);
    Ok(())
}

pub fn set_muted(engine: &mut Engine, who: NameArg<'_>, is_muted: bool) -> Result<(), Error> {
    member(engine, who, is_muted.then_some(Absence::Muted))?.is_muted = is_muted;
    Ok(())
}

pub fn set_earshot(engine: &mut Engine, who: NameArg<'_>, listeners: Option<&[&str]>) -> Result<(), Error> {
    let mut names = listeners
        .unwrap_or_default()
        .iter()
        .map(|name| character(engine, (*name).into()))
        .collect::<Result<Vec<_>, _>>()?;
    let mut seen = NameMap::default();
    names.retain(|name| seen.insert(name.clone(), ()).is_none());
    let name = member(engine, who, None)?.name().cloned();
    engine.state.cast.set_earshot(name.as_ref(), listeners.map(|_| names.into()));
    Ok(())
}

pub fn set_tag_enabled(engine: &mut Engine, tag: &str, is_enabled: bool) -> Result<(), Error> {
    let (tag, tags) = (Name::from(tag), &engine.program.tags);
    if !tags.contains(&tag) {
        let hint = did_you_mean(tag.as_str(), tags.iter().map(Name::as_str));
        return Err(Error::new(with_hint(format!("no rule has the tag `{tag}`"), hint)));
    }
    engine.state.set_tag_enabled(tag, is_enabled);
    Ok(())
}

pub fn set_locale(engine: &mut Engine, locale: &str) -> Result<(), Error> {
    let Locale { tag, lineage, .. } = Locale::of_player(locale).map_err(Error::new)?;
    if !engine.set_locales(lineage) {
        let source = &engine.program.languages.source.tag;
        engine.notes.remark(format_args!("nothing is translated for `{tag}`, so lines stay in `{source}`"));
    }
    Ok(())
}

pub fn has_character(engine: &Engine, who: NameArg<'_>) -> bool {
    let cast = &engine.state.cast;
    who.character_id(&engine.program, cast)
        .is_some_and(|id| id != CharacterId::NAMELESS && !cast.member(id).is_removed())
}
