//! Writes a scene as a writer would type it.

use quipwright_content::yaml::{double_quoted, scalar};
use quipwright_runtime::world::{Response, Silence};

/// A scene file with one scene, which grows a step at a time.
pub(crate) struct SceneText(String);

impl SceneText {
    pub(crate) fn new(name: &str, seed: u64) -> Self {
        Self(format!("- name: {}\n  seed: {seed}\n  steps:\n", scalar(name, false)))
    }

    pub(crate) fn command(&mut self, command: &str) {
        self.0 += &format!("    - {}\n", scalar(command, false));
    }

    /// A rule with no id of its own is not named, since any edit would change that.
    pub(crate) fn expect_line(&mut self, line: &Response, names_rule: bool) {
        let actions: Vec<_> = line.actions().map(|action| scalar(&action.to_string(), true).into_owned()).collect();
        let parts = [
            line.who().map(|who| format!("who: {}", scalar(who, true))),
            names_rule.then(|| format!("rule: {}", scalar(line.rule(), true))),
            line.text().or(actions.is_empty().then_some("")).map(|text| format!("say: {}", double_quoted(text))),
            (!actions.is_empty()).then(|| format!("do: [{}]", actions.join(", "))),
        ];
        self.0 += &format!("    - expect: {{{}}}\n", parts.into_iter().flatten().collect::<Vec<_>>().join(", "));
    }

    pub(crate) fn expect_no_answer(&mut self, silence: &Silence) {
        self.0 += &format!("    - expect: {{reason: {}}}\n", silence.reason());
    }

    pub(crate) fn finish(self) -> String {
        self.0 + "    - expect: silence\n"
    }
}
