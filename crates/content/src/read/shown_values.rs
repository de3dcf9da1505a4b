//! Finds the text that lines show by way of a fact, such as each `weapon` in "With my {weapon}?", so that it can be
//! translated. What only the game or a script gives to a fact cannot be known.

use quipwright_lang::facts::{FactType, Name, NameMap, Value};
use quipwright_lang::{Among, Argument, Change, Expr, Formula, Piece, Template};
use quipwright_program::{Contents, Effects};

use crate::map::ShownValue;

/// For each fact, the values that the rules give to it. Some of those are other facts.
#[derive(Default)]
struct Given(NameMap<Vec<Expr>>);

impl Given {
    fn of(contents: &Contents) -> Self {
        let mut given = Self::default();
        for (fact, declaration) in &contents.vocabulary.facts {
            let options = if let FactType::OneOf(options) = &declaration.holds { &options[..] } else { &[] };
            for value in options.iter().chain(&declaration.default) {
                given.add(fact, Expr::Constant(value.clone()));
            }
            for (_, formula) in contents.vocabulary.derivation(fact).into_iter().flat_map(|own| own.cases.iter()) {
                if let Formula::Value(value) = formula {
                    given.add(fact, value.clone());
                }
            }
        }
        for (fact, value) in contents.characters.iter().flat_map(|character| &character.facts) {
            given.add(&fact.name, Expr::Constant(value.clone()));
        }
        for rule in contents.rules.iter() {
            given.add_effects(&rule.effects);
            for (variable, among) in rule.variables.iter().flat_map(|own| own.names.iter().zip(&own.among)) {
                let Among::Words(words) = among else { continue };
                for word in words {
                    given.add(variable, Expr::Constant(Value::Text(word.clone())));
                }
            }
        }
        for at in contents.all_lines() {
            given.add_effects(&contents.line(at).options().effects);
        }
        given
    }

    fn add(&mut self, fact: &Name, value: Expr) {
        self.0.entry(fact.clone()).or_default().push(value);
    }

    fn add_effects(&mut self, effects: &Effects) {
        for effect in effects.remember.iter() {
            if let Change::Set(value) = &effect.change {
                self.add(&effect.fact.name, value.clone());
            }
        }
        let meant = effects.mind_effects.iter().flat_map(|own| &own.means).flat_map(|(_, facts)| facts);
        for (fact, argument) in effects.then.iter().flat_map(|then| &then.facts).chain(meant) {
            match argument {
                Argument::Value(value) => self.add(&fact.name, value.source().clone()),
                Argument::Text(Template::Plain(text)) => {
                    self.add(&fact.name, Expr::Constant(Value::Text(Name::from(&**text))));
                }
                Argument::Text(Template::Pieces(_)) => {}
            }
        }
    }

    /// Its own, and those of each fact that is copied into it.
    fn texts_of<'a>(&'a self, fact: &'a Name) -> Vec<&'a Name> {
        let (mut facts, mut next, mut texts, mut seen) = (vec![fact], 0, Vec::new(), NameMap::default());
        while let Some(fact) = facts.get(next) {
            for value in self.0.get(*fact).into_iter().flatten() {
                match value {
                    Expr::Constant(Value::Text(text)) if seen.insert(text.clone(), ()).is_none() => texts.push(text),
                    Expr::Fact(other) if !facts.contains(&&other.name) => facts.push(&other.name),
                    _ => {}
                }
            }
            next += 1;
        }
        texts
    }
}

pub(super) fn shown_values(contents: &Contents) -> Vec<ShownValue> {
    let (vocabulary, given) = (&contents.vocabulary, Given::of(contents));
    // A character or a thing is shown by its `name`, which is translated as such.
    let needs_translating = |text: &&Name| {
        text.as_str().contains(char::is_alphabetic)
            && vocabulary.character_index(text).is_none()
            && contents.minds.as_ref().is_none_or(|minds| !minds.agency.things.contains_key(*text))
    };
    let (mut values, mut seen) = (Vec::new(), NameMap::default());
    for line in contents.all_lines() {
        let Some(words) = &contents.line(line).text else { continue };
        words.each_piece(&mut |piece| {
            if let Piece::Value(value) = piece
                && let Expr::Fact(fact) = value.source()
                && vocabulary.builtin(&fact.name).is_none()
                && seen.insert(fact.name.clone(), ()).is_none()
            {
                let texts = given.texts_of(&fact.name).into_iter().filter(needs_translating);
                values.extend(texts.map(|text| ShownValue { fact: fact.name.clone(), value: text.clone(), line }));
            }
        });
    }
    values
}
