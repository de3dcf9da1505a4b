//! Works out the type of each variable and function from how it is used, as Yarn does.

use std::collections::BTreeMap;

use quipwright_lang::facts::{Name, NameMap, did_you_mean};

use super::cursor::{Parsed, Slip};
use super::enums::Enum;
use super::project::Project;
use super::syntax::{Expr, ExprKind, File, Guard, Kind, Operator, Statement, Word, all_in, nodes_of};
use crate::expansion::{Expansion, check_expansions};
use crate::report::Report;
use crate::source::Place;

/// What a value can be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    Number,
    Text,
    Flag,
    /// By its position among the enums.
    Enum(usize),
    /// It is a fact of the rules', which fits wherever it is used.
    Any,
}

/// The types that one of Yarn's own functions takes, and the one that it gives.
fn built_in(name: &str) -> Option<(&'static [Type], Type)> {
    use Type::{Any, Flag, Number, Text};
    Some(match name {
        "random" => (&[], Number),
        "dice" | "round" | "floor" | "ceil" | "inc" | "dec" | "decimal" | "int" => (&[Number], Number),
        "random_range" | "random_range_float" | "min" | "max" | "round_places" => (&[Number, Number], Number),
        "visited" | "has_any_content" => (&[Text], Flag),
        "visited_count" => (&[Text], Number),
        "string" => (&[Any], Text),
        "number" => (&[Any], Number),
        "bool" => (&[Any], Flag),
        "format_invariant" => (&[Number], Text),
        "format" => (&[Text, Any], Text),
        "fact" => (&[Text], Any),
        _ => return None,
    })
}

pub(super) fn is_built_in(name: &str) -> bool {
    built_in(name).is_some()
}

fn values(count: usize) -> String {
    if count == 1 { "1 value".to_owned() } else { format!("{count} values") }
}

/// A position among the unknowns.
type Unknown = usize;

/// What is known of one unknown.
#[derive(Clone, Copy)]
enum Finding {
    Nothing,
    Is(Type),
    SameAs(Unknown),
}

/// A variable or a function of the game's, either of which is one fact of the world.
pub(super) struct Symbol<'f> {
    pub(super) name: &'f str,
    /// Its declaration, or else its first use.
    pub(super) place: Place,
    holds: Unknown,
    /// For a function.
    pub(super) parameters: Option<Vec<Unknown>>,
    /// What it is declared with: a first value, or for a smart variable, a formula.
    pub(super) value: Option<&'f Expr>,
    pub(super) is_set: bool,
    pub(super) is_read: bool,
}

/// The types of all that is in the Yarn files.
pub(super) struct Types<'f> {
    project: &'f Project,
    pub(super) enums: Vec<Enum<'f>>,
    pub(super) symbols: Vec<Symbol<'f>>,
    by_name: NameMap<usize>,
    findings: Vec<Finding>,
    /// Each expression, by its place.
    expressions: BTreeMap<Place, (&'f Expr, Unknown)>,
}

impl<'f> Types<'f> {
    pub(super) fn infer(files: &'f [File<'_>], project: &'f Project, report: &mut Report) -> Self {
        let statements: Vec<_> = nodes_of(files).flat_map(|node| all_in(&node.body)).collect();
        let (symbols, by_name, findings, expressions) = Default::default();
        let errors = report.errors();
        let mut types =
            Self { project, enums: Enum::all_in(&statements, report), symbols, by_name, findings, expressions };
        if report.errors() > errors {
            return types;
        }
        // Declarations hold wherever they stand, so a use that goes against one is the slip.
        let (declarations, others): (Vec<_>, Vec<_>) =
            statements.into_iter().partition(|own| matches!(own.kind, Kind::Declare { .. }));
        let mut outcomes: Vec<_> =
            declarations.into_iter().chain(others).map(|statement| types.statement(statement)).collect();
        outcomes.extend(nodes_of(files).flat_map(|node| &node.guards).map(|guard| types.guard(guard)));
        if outcomes.iter().all(Result::is_ok) {
            outcomes = types.settle();
        }
        for slip in outcomes.into_iter().filter_map(Result::err) {
            slip.report(report);
        }
        check_expansions(&types.symbols.iter().map(|symbol| types.expansion(symbol)).collect::<Vec<_>>(), report);
        types
    }

    /// What a smart variable reads. The reader cannot see that in those that become scripts.
    fn expansion(&self, &Symbol { name, place, value, .. }: &Symbol<'f>) -> Expansion<'f> {
        let (mut open, mut refers_to) = (Vec::from_iter(value), Vec::new());
        while let Some(expression) = open.pop() {
            if let ExprKind::Variable(name) = &expression.kind {
                refers_to.extend(self.by_name.get(&Name::from(name.as_str())));
            }
            open.extend(expression.parts());
        }
        Expansion { name, place, size: 1, depth: 1, refers_to }
    }

    pub(super) fn of(&self, expression: &Expr) -> Type {
        self.expressions.get(&expression.place).and_then(|(_, unknown)| self.known(*unknown)).unwrap_or(Type::Any)
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &'f Expr> {
        self.expressions.values().map(|(expression, _)| *expression)
    }

    pub(super) fn of_symbol(&self, symbol: &Symbol<'_>) -> Type {
        self.known(symbol.holds).unwrap_or(Type::Any)
    }

    fn add(&mut self, known: impl Into<Option<Type>>) -> Unknown {
        self.findings.push(known.into().map_or(Finding::Nothing, Finding::Is));
        self.findings.len() - 1
    }

    fn root(&self, mut unknown: Unknown) -> Unknown {
        while let Finding::SameAs(other) = self.findings[unknown] {
            unknown = other;
        }
        unknown
    }

    fn known(&self, unknown: Unknown) -> Option<Type> {
        if let Finding::Is(own) = self.findings[self.root(unknown)] { Some(own) } else { None }
    }

    fn describe(&self, own: Type) -> String {
        match own {
            Type::Number => "a number".to_owned(),
            Type::Text | Type::Any => "text".to_owned(),
            Type::Flag => "true or false".to_owned(),
            Type::Enum(position) => format!("a case of `{}`", self.enums[position].name.text),
        }
    }

    /// Has what is at `place` be of the type that is wanted there.
    fn unify(&mut self, wanted: Unknown, found: Unknown, place: Place) -> Parsed<()> {
        let (wanted, found) = (self.root(wanted), self.root(found));
        match (self.known(wanted), self.known(found)) {
            (Some(Type::Any), _) | (_, Some(Type::Any)) => {}
            (Some(wanted), Some(found)) if wanted != found => {
                let message = format!("this is {}, but {} is needed here", self.describe(found), self.describe(wanted));
                let slip = Slip::new("wrong-type", place, message);
                return Err(if wanted == Type::Text {
                    slip.hint("to make text of it, put it in `string(…)`")
                } else {
                    slip
                });
            }
            (known, other) if wanted != found => {
                // The later is joined to the earlier, which keeps chains short.
                self.findings[wanted.min(found)] = known.or(other).map_or(Finding::Nothing, Finding::Is);
                self.findings[wanted.max(found)] = Finding::SameAs(wanted.min(found));
            }
            _ => {}
        }
        Ok(())
    }

    fn require(&mut self, wanted: Type, expression: &'f Expr) -> Parsed<()> {
        let (wanted, found) = (self.add(wanted), self.expression(expression)?);
        self.unify(wanted, found, expression.place)
    }

    /// The position of the variable of this name, or with a number of `arguments`, of the function.
    fn symbol(&mut self, name: &'f str, arguments: Option<usize>, place: Place) -> Parsed<usize> {
        let Some(position) = self.by_name.get(&Name::from(name)).copied() else {
            let holds = self.add(self.project.fact(name).map(|fact| fact.holds));
            let parameters = arguments.map(|count| (0..count).map(|_| self.add(None)).collect());
            self.symbols.push(Symbol { name, place, holds, parameters, value: None, is_set: false, is_read: false });
            self.by_name.insert(name.into(), self.symbols.len() - 1);
            return Ok(self.symbols.len() - 1);
        };
        let known = &self.symbols[position];
        let count = known.parameters.as_ref().map(Vec::len);
        if known.name != name || count.is_some() != arguments.is_some() {
            let other = if count.is_some() { format!("{}(…)", known.name) } else { format!("${}", known.name) };
            let message = format!(
                "this and `{other}` would both be the fact `world.{name}`, in which letter case does not count"
            );
            return Err(Slip::new("name-clash", place, message).hint(if known.name == name {
                "rename one"
            } else {
                "spell them alike, or rename one"
            }));
        }
        if let Some(count) = count.filter(|_| count != arguments) {
            return Err(Slip::new("wrong-arguments", place, format!("elsewhere, `{name}` is given {}", values(count))));
        }
        Ok(position)
    }

    fn guard(&mut self, guard: &'f Guard) -> Parsed<()> {
        guard.test.iter().try_for_each(|test| self.require(Type::Flag, test))
    }

    fn statement(&mut self, statement: &'f Statement) -> Parsed<()> {
        for line in statement.lines() {
            line.words.values.iter().try_for_each(|value| self.require(Type::Any, value))?;
            line.guard.iter().try_for_each(|guard| self.guard(guard))?;
        }
        match &statement.kind {
            Kind::Branch { guard, .. } => self.guard(guard),
            Kind::Declare { variable, value, type_name } => self.declare(variable, value, type_name.as_ref()),
            Kind::Set { variable, value } => {
                let position = self.symbol(&variable.text, None, variable.place)?;
                // To add to a variable is not to make use of it.
                let (was_read, found) = (self.symbols[position].is_read, self.expression(value)?);
                self.symbols[position].is_read = was_read;
                if self.symbols[position].value.is_some_and(|value| !value.is_constant()) {
                    let message =
                        format!("`${}` is a smart variable, which is worked out and cannot be set", variable.text);
                    return Err(Slip::new("conflict", variable.place, message));
                }
                self.symbols[position].is_set = true;
                self.unify(self.symbols[position].holds, found, value.place)
            }
            Kind::Jump { to, .. } => self.argument(Type::Text, to),
            Kind::Wait(seconds) => self.require(Type::Number, seconds),
            Kind::Call(call) => self.require(Type::Any, call),
            Kind::Command(words) => words.values.iter().try_for_each(|value| self.require(Type::Any, value)),
            _ => Ok(()),
        }
    }

    fn declare(&mut self, variable: &'f Word, value: &'f Expr, type_name: Option<&Word>) -> Parsed<()> {
        let position = self.symbol(&variable.text, None, variable.place)?;
        let symbol = &mut self.symbols[position];
        if symbol.value.replace(value).is_some() {
            return Err(Slip::new("duplicate-name", variable.place, format!("`${}` is declared twice", variable.text)));
        }
        symbol.place = variable.place;
        let holds = symbol.holds;
        if let Some(Word { text, place }) = type_name {
            let named = match text.to_lowercase().as_str() {
                "number" => Type::Number,
                "string" => Type::Text,
                "bool" => Type::Flag,
                _ => Type::Enum(self.enum_called(text, *place)?),
            };
            let named = self.add(named);
            self.unify(holds, named, *place)?;
        }
        let found = self.expression(value)?;
        self.unify(holds, found, value.place)
    }

    fn enum_called(&self, name: &str, place: Place) -> Parsed<usize> {
        self.enums.iter().position(|own| own.name.text == name).ok_or_else(|| {
            let known = self.enums.iter().map(|own| own.name.text.as_str()).chain(["number", "string", "bool"]);
            let hint = did_you_mean(name, known).unwrap_or_else(|| format!("declare it with `<<enum {name}>>`"));
            Slip::new("bad-value", place, format!("there is no enum called `{name}`")).hint(hint)
        })
    }

    /// As [`Self::require`], except that a case of an enum passes for its raw value.
    fn argument(&mut self, wanted: Type, expression: &'f Expr) -> Parsed<()> {
        let (own, found) = (self.add(wanted), self.expression(expression)?);
        match self.known(found) {
            Some(Type::Enum(position)) if self.enums[position].raw_type() == wanted => Ok(()),
            _ => self.unify(own, found, expression.place),
        }
    }

    fn expression(&mut self, expression: &'f Expr) -> Parsed<Unknown> {
        let place = expression.place;
        let own = match &expression.kind {
            ExprKind::Number(_) => self.add(Type::Number),
            ExprKind::Text(_) => self.add(Type::Text),
            ExprKind::Flag(_) => self.add(Type::Flag),
            ExprKind::Variable(name) => {
                let position = self.symbol(name, None, place)?;
                self.symbols[position].is_read = true;
                self.symbols[position].holds
            }
            ExprKind::Case { of: Some(name), .. } => {
                self.enum_called(name, place).map(|own| self.add(Type::Enum(own)))?
            }
            ExprKind::Case { of: None, .. } => self.add(None),
            ExprKind::Call(name, args) => self.call(name, args, place)?,
            ExprKind::Not(inner) => self.require(Type::Flag, inner).map(|()| self.add(Type::Flag))?,
            ExprKind::Negate(inner) => self.require(Type::Number, inner).map(|()| self.add(Type::Number))?,
            ExprKind::Binary(operator, sides) => self.binary(*operator, sides)?,
        };
        self.expressions.insert(place, (expression, own));
        Ok(own)
    }

    fn binary(&mut self, operator: Operator, sides @ [left, right]: &'f [Expr; 2]) -> Parsed<Unknown> {
        if !matches!(operator, Operator::Equal | Operator::NotEqual | Operator::Add) {
            let each = if operator.is_logical() { Type::Flag } else { Type::Number };
            sides.iter().try_for_each(|side| self.require(each, side))?;
            return Ok(self.add(if operator.is_arithmetic() { Type::Number } else { Type::Flag }));
        }
        let (first, second) = (self.expression(left)?, self.expression(right)?);
        self.unify(first, second, right.place)?;
        Ok(match operator {
            Operator::Add if self.known(first) == Some(Type::Any) => second,
            Operator::Add => first,
            _ => self.add(Type::Flag),
        })
    }

    fn call(&mut self, name: &'f str, args: &'f [Expr], place: Place) -> Parsed<Unknown> {
        if let ("fact", [Expr { kind: ExprKind::Case { of: Some(owner), name }, place }]) = (name, args)
            && self.enum_called(owner, *place).is_err()
        {
            let slip = Slip::new("bad-value", *place, "the name of a fact needs quotes");
            return Err(slip.hint(format!("write `fact(\"{owner}.{name}\")`")));
        }
        if let Some((wanted, given)) = built_in(name) {
            if wanted.len() != args.len() {
                return Err(Slip::new("wrong-arguments", place, format!("`{name}` takes {}", values(wanted.len()))));
            }
            wanted.iter().zip(args).try_for_each(|(wanted, arg)| self.argument(*wanted, arg))?;
            return Ok(self.add(given));
        }
        let position = self.symbol(name, Some(args.len()), place)?;
        for (parameter, arg) in self.symbols[position].parameters.clone().into_iter().flatten().zip(args) {
            let mut found = self.expression(arg)?;
            if matches!(self.known(found), Some(Type::Enum(own)) if self.enums[own].raw_type() == Type::Text) {
                found = self.add(Type::Text);
            }
            if self.project.fact(name).is_none() {
                let hint = format!("if it takes either, declare `world.{name}` under `facts`, with `set_by: function`");
                self.unify(parameter, found, arg.place).map_err(|slip| slip.hint(hint))?;
            }
        }
        Ok(self.symbols[position].holds)
    }

    /// Makes the checks that have to wait until all uses have been seen.
    fn settle(&mut self) -> Vec<Parsed<()>> {
        let expressions: Vec<_> = self.expressions.values().copied().collect();
        let mut outcomes: Vec<_> = expressions.iter().map(|(own, unknown)| self.settle_case(own, *unknown)).collect();
        for (own, unknown) in expressions {
            if let (ExprKind::Binary(Operator::Add, _), Some(found @ (Type::Flag | Type::Enum(_)))) =
                (&own.kind, self.known(unknown))
            {
                let message = format!("`+` is for numbers and for text, and each of these is {}", self.describe(found));
                outcomes.push(Err(Slip::new("wrong-type", own.place, message)));
            }
        }
        if outcomes.iter().all(Result::is_ok) {
            let untyped = self.symbols.iter().filter(|own| own.parameters.is_none() && self.known(own.holds).is_none());
            outcomes.extend(untyped.map(|Symbol { name, place, .. }| {
                let others = self
                    .symbols
                    .iter()
                    .filter(|other| other.name.len() > 2 && self.known(other.holds).is_some())
                    .map(|other| other.name);
                let hint = did_you_mean(name, others).unwrap_or_else(|| {
                    format!("declare it, as in `<<declare ${name} = 0>>` or `<<declare ${name} = \"\">>`")
                });
                Err(Slip::new("wrong-type", *place, format!("nothing shows what `${name}` holds")).hint(hint))
            }));
        }
        outcomes
    }

    /// Finds the enum of a case, if its uses have not shown that, and checks that it has such a case.
    fn settle_case(&mut self, expression: &Expr, unknown: Unknown) -> Parsed<()> {
        let (ExprKind::Case { name, .. }, place) = (&expression.kind, expression.place) else { return Ok(()) };
        let candidates = match self.known(unknown) {
            Some(Type::Enum(own)) => own..own + 1,
            _ => 0..self.enums.len(),
        };
        match candidates.clone().filter(|own| self.enums[*own].position_of(name).is_some()).take(2).collect::<Vec<_>>()
            [..]
        {
            [only] => {
                let found = self.add(Type::Enum(only));
                self.unify(unknown, found, place)
            }
            [first, second] => {
                let [first, second] = [first, second].map(|own| &self.enums[own].name.text);
                Err(Slip::new("bad-value", place, format!("both `{first}` and `{second}` have a case `{name}`"))
                    .hint(format!("write `{first}.{name}`")))
            }
            _ => {
                let slip = Slip::new("bad-value", place, format!("no enum that fits here has a case `{name}`"));
                let hint = did_you_mean(name, self.enums[candidates].iter().flat_map(Enum::case_names));
                Err(hint.into_iter().fold(slip, Slip::hint))
            }
        }
    }
}
