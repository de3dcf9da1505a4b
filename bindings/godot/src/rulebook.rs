//! Rules, from a folder or from a compiled pack.

use godot::prelude::*;
use quipwright::{Diagnostic, LoadError, Loader, Rulebook};

/// Loads rules. It is internal: use [QuipRules].
#[derive(GodotClass)]
#[class(init, tool)]
pub(crate) struct QuipNativeRulebook {
    /// The latest that loaded with no errors.
    pub(crate) rulebook: Option<Rulebook>,
    diagnostics: Vec<Diagnostic>,
    /// The names and the bytes of the files, as they were last read.
    files: Vec<(String, Result<Vec<u8>, String>)>,
}

#[godot_api]
impl QuipNativeRulebook {
    /// Loads a folder, unless it is as it was the last time. Returns whether it had changed.
    #[func]
    fn load_folder(&mut self, path: String) -> bool {
        let loader = Loader::new().path(path);
        let files = loader.contents();
        let has_changed = files != self.files;
        if has_changed {
            self.files = files;
            self.load(&loader);
        }
        has_changed
    }

    /// Loads a compiled pack.
    #[func]
    fn load_pack(&mut self, name: String, bytes: PackedByteArray) {
        self.load(&Loader::new().files([(name, bytes.to_vec())]));
    }

    /// The errors and warnings of the latest load, each as `quip check --json` prints it, and with its `text`.
    #[func]
    fn diagnostics(&self) -> String {
        let with_text = |diagnostic: &Diagnostic| {
            let mut json = serde_json::json!(diagnostic);
            json["text"] = diagnostic.to_string().into();
            json
        };
        self.diagnostics.iter().map(with_text).collect::<serde_json::Value>().to_string()
    }

    /// Whether any load has succeeded.
    #[func]
    fn has_rules(&self) -> bool {
        self.rulebook.is_some()
    }

    /// The bytes of a compiled pack, or else text that says why there is none.
    #[func]
    fn compile(&self) -> Variant {
        match self.rulebook.as_ref().map(Rulebook::compile) {
            Some(Ok(pack)) => PackedByteArray::from(pack).to_variant(),
            Some(Err(error)) => error.to_string().to_variant(),
            None => "the rules have not loaded".to_variant(),
        }
    }
}

impl QuipNativeRulebook {
    fn load(&mut self, loader: &Loader) {
        let loaded = loader.load();
        self.diagnostics = loaded.as_ref().map_or_else(LoadError::diagnostics, Rulebook::warnings).to_vec();
        self.rulebook = loaded.ok().or(self.rulebook.take());
    }
}
