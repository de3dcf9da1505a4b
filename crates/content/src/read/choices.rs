//! Reads `choices`, and the branch of each.

use quipwright_lang::Owner;
use quipwright_program::{Deck, Line, Menu, MenuOption, Order, Step};

use super::fields::Fields;
use super::flow::FlowReader;
use super::{Reader, lines};
use crate::forms::{Form, keys};

/// Reads the `choices` of a step, or with `follows_speech`, those of a rule.
pub(super) fn read_menu<'t>(reader: &mut Reader, flow: &mut FlowReader<'t>, fields: &Fields<'t>, follows_speech: bool) {
    let Some(list) = fields.get(keys::CHOICES) else { return };
    lines::check_list(reader, list);
    let (lines, choices): (Vec<_>, Vec<_>) =
        list.items().map(|item| lines::read_line(reader, item, Form::Choice)).unzip();
    let mut defaults =
        list.items().zip(&lines).filter(|(_, line)| line.options().is_default).map(|(item, _)| item.place());
    if let Some((first, second)) = defaults.next().zip(defaults.next()) {
        reader.error("conflict", second, "only one choice can be the `default`").first_at(first);
    }
    // The player does the dealing, so there is no round to keep.
    let deck = lines::add_deck(reader, Deck { lines: lines.into(), order: Order::Random, ..Deck::default() });
    let mut options: Box<[_]> = choices.iter().map(|choice| read_option(reader, choice.as_ref())).collect();
    let timeout = fields.duration(keys::TIMEOUT, &mut reader.report);
    let has_branch = |choice: &Fields<'_>| choice.first_of(&[keys::STEPS, keys::CHOICE_SAY, keys::GOTO]).is_some();
    let count = if choices.iter().flatten().any(has_branch) { choices.len() } else { 0 };
    let read = |flow: &mut FlowReader<'t>, branch: usize| {
        if let Some(choice) = &choices[branch] {
            read_branch(reader, flow, choice);
        }
    };
    flow.add_branching(list, count, read, |starts, end| {
        for (branch, option) in options.iter_mut().enumerate() {
            option.branch = starts.get(branch).copied().unwrap_or(end);
        }
        Step::Choices(Box::new(Menu { deck, options, timeout, end, follows_speech }))
    });
}

/// A choice that is text alone has no `fields`.
fn read_option(reader: &mut Reader, fields: Option<&Fields<'_>>) -> MenuOption {
    let plain = MenuOption { branch: 0, label: None, is_voiced: false, is_always_shown: false };
    let Some(fields) = fields else { return plain };
    if let Some(key) = fields.first_of(&[keys::CHOICE_LABEL, keys::STEPS, keys::CHOICE_SAY, keys::GOTO])
        && fields.verbatim(keys::TEXT).is_none()
        && fields.is_read_whole(&reader.report)
    {
        let hint =
            "if this belongs to the choice above, take out its `-`; for a choice with no words, write `text: \"\"`";
        reader.error("missing-key", fields.node, format!("this choice has `{key}`, but no `text`")).advise(hint);
    }
    let label = fields.verbatim(keys::CHOICE_LABEL).map(|node| {
        let line: Line = lines::read_line(reader, node, Form::ChoiceLabel).0;
        lines::add_deck(reader, Deck { lines: [line].into(), ..Deck::default() })
    });
    let is_voiced = match fields.get(keys::VOICED) {
        Some(_) => fields.flag(keys::VOICED, &mut reader.report),
        None => fields.first_of(&[keys::AUDIO, keys::DURATION, keys::CHOICE_LABEL]).is_some(),
    };
    let shows = [("always", true), ("available", false)];
    let is_always_shown = fields.one_of(keys::SHOW, &shows, &mut reader.report) == Some(true);
    MenuOption { label, is_voiced, is_always_shown, ..plain }
}

fn read_branch<'t>(reader: &mut Reader, flow: &mut FlowReader<'t>, choice: &Fields<'t>) {
    if let Some(reply) = choice.verbatim(keys::CHOICE_SAY) {
        choice.refuse(keys::STEPS, "does not go with `say`; make that reply the first step", &mut reader.report);
        let deck = lines::read_lines(reader, reply, Form::Line);
        flow.add_say(reader, Owner::Speaker, deck, reply);
    } else {
        flow.read_steps(reader, choice.get(keys::STEPS));
    }
    if let Some(target) = choice.get(keys::GOTO) {
        flow.read_jump(reader, target, keys::GOTO, None);
    }
}
