//! Settles where each `goto` and `call` leads: to a label of its own rule, or else to the rule with that id.

use quipwright_lang::facts::{Name, NameMap};
use quipwright_program::{Rule, RuleId, Step, Target};

use super::Reader;
use super::outline::Section;
use crate::map::{Role, Space};
use crate::yaml::Node;

/// The jumps that name no label, and so wait for all rules to be read. Each has its rule, its position there, and its name.
#[derive(Default)]
pub(super) struct Jumps<'t>(Vec<(RuleId, usize, Node<'t>)>);

impl<'t> Jumps<'t> {
    /// `nodes` has one for each of the rule's steps.
    pub(super) fn add(&mut self, reader: &mut Reader, rule: &mut Rule, nodes: &[Node<'t>]) {
        let mut labels = NameMap::<usize>::default();
        for (position, step) in rule.steps.iter().enumerate() {
            if let Step::Label(name) = step
                && let Some(first) = labels.insert(name.clone(), position)
            {
                let message = format!("this rule already has a label called `{name}`");
                reader.error("duplicate-name", nodes[position], message).first_at(nodes[first].place());
            }
        }
        for (position, step) in rule.steps.iter_mut().enumerate() {
            let (Step::Goto(jump) | Step::Call(jump)) = step else { continue };
            if let Target::Best = jump.to {
                continue;
            }
            if let Some(label) = labels.get(&jump.name) {
                if jump.unwinds || jump.releases {
                    let key = if jump.unwinds { "unwind" } else { "release" };
                    let message = format!("`{key}` is for a jump to another rule, and this is a label");
                    reader
                        .error("conflict", nodes[position], message)
                        .advise("move the steps after the label into a rule of their own, and jump to that");
                }
                jump.to = Target::Label(*label);
                reader.mark_node(Role::Named(Space::Labels(rule.number)), nodes[position]);
            } else {
                self.0.push((rule.number, position, nodes[position]));
            }
        }
    }

    pub(super) fn resolve(self, reader: &mut Reader, rules: &Section<'_>) {
        for (rule, position, node) in self.0 {
            reader.report.rule = Some(rule);
            reader.mark_node(Role::Named(Space::Rules), node);
            let all = &mut reader.contents;
            let Some(name) = all.rules[rule].steps[position].as_jump().map(|jump| jump.name.clone()) else { continue };
            let Some(&target) = all.rule_by_id.get(&name) else {
                report_nowhere(reader, rule, &name, node, rules);
                continue;
            };
            if let Step::Goto(jump) | Step::Call(jump) = &mut all.rules[rule].steps[position] {
                jump.to = Target::Rule(target);
            }
            let target = &mut all.rules[target];
            target.is_jumped_to = true;
            if !target.is_dialogue() {
                reader.error("conflict", node, format!("`{name}` is not dialogue, so no step can lead to it"));
            }
        }
    }
}

fn report_nowhere(reader: &mut Reader, rule: RuleId, name: &Name, node: Node<'_>, rules: &Section<'_>) {
    if reader.files.is_incomplete() || rules.has(name.as_str()) {
        return;
    }
    fn labels(rule: &Rule) -> impl Iterator<Item = &Name> {
        rule.steps.iter().filter_map(|step| if let Step::Label(label) = step { Some(label) } else { None })
    }
    let all = &reader.contents.rules;
    let hint = if matches!(name.folded(), "end" | "return") {
        format!("to stop here, write the step `- {}: true`", name.folded())
    } else if let Some(other) =
        all.iter().take_while(|_| reader.report.wants_hints()).find(|other| labels(other).any(|label| label == name))
    {
        format!(
            "`{}` has that label, which only its own steps can go to; have it `call` this rule, and go on from there",
            other.id
        )
    } else {
        let known = labels(&all[rule]).map(Name::as_str).chain(rules.named().map(|(id, ..)| id));
        let add_it = || format!("put `- label: {name}` among this rule's steps, where it should go on");
        reader.report.suggest_name(name, known).unwrap_or_else(add_it)
    };
    let message = format!("`{name}` is neither a label in this rule nor the id of a rule");
    reader.error("unknown-rule", node, message).hint(hint);
}
