//! Answers an editor's questions about the text at a position.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::Server;
use super::complete::{self, Icon};
use super::context::Context;
use super::symbols::Symbols;
use super::text::{offset_of, path_of, range_of};
use crate::content::source::{Place, Source};
use crate::facts::fold;

pub(super) const METHODS: [&str; 6] = ["completion", "hover", "definition", "references", "prepareRename", "rename"];

pub(super) fn capabilities() -> Json {
    json!({
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": ["$", ">", "{", "(", "."] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
    })
}

/// The meaning of the key that the cursor is on, if it is on one.
fn describe_key(source: &Source, offset: usize) -> Option<Json> {
    let rest = source.text[offset..].trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    let context = Context::at(&source.text, source.text.len() - rest.len()).filter(|_| rest.starts_with(':'))?;
    let key = complete::keys_at(&context).find(|key| key.name.eq_ignore_ascii_case(context.typed))?;
    Some(json!({ "contents": { "kind": "markdown", "value": key.meaning } }))
}

impl Server {
    /// `method` is one of [`METHODS`].
    pub(super) fn answer(&mut self, method: &str, params: &Json) -> Result<Json, String> {
        let path = path_of(params["textDocument"]["uri"].as_str().ok_or("the request names no document")?);
        let Some(project) = self.project_of(&path) else { return Ok(Json::Null) };
        if method == "completion" {
            return Ok(self.complete(project, &path, &params["position"]).unwrap_or_default());
        }
        let survey = self.projects[project].survey(&self.documents);
        let symbols = Symbols::new(
            &survey.inspection,
            self.projects[project].scenes(&self.documents, survey.inspection.sources.len()),
        );
        let Some(source) = symbols.sources().find(|source| Path::new(&source.name) == path) else {
            return Ok(Json::Null);
        };
        let offset = offset_of(&source.text, &params["position"]);
        let Some(symbol) = symbols.at(source.number, offset) else {
            return match method {
                "hover" => Ok(describe_key(source, offset).unwrap_or_default()),
                "rename" => Err("there is no name here to change".to_owned()),
                _ => Ok(Json::Null),
            };
        };
        let located = |place: Place| {
            (self.uri_of(Path::new(&symbols.source(place).name)), range_of(symbols.source(place), place))
        };
        let locations = |places: Vec<Place>| {
            places.into_iter().map(located).map(|(uri, range)| json!({ "uri": uri, "range": range })).collect()
        };
        Ok(match method {
            "hover" => {
                json!({ "contents": { "kind": "markdown", "value": symbols.describe(&symbol) }, "range": range_of(source, symbol.place) })
            }
            "definition" => locations(symbols.definitions(&symbol)),
            "references" => locations(symbols.references(&symbol, params["context"]["includeDeclaration"] != false)),
            "prepareRename" => symbols.require_own(&symbol).map(|()| range_of(source, symbol.place))?,
            _ => {
                let (new, mut changes) =
                    (params["newName"].as_str().unwrap_or_default().trim(), BTreeMap::<_, Vec<_>>::new());
                for (uri, range) in symbols
                    .rename(&symbol, new, &self.projects[project].loader(&self.documents)())?
                    .into_iter()
                    .map(located)
                {
                    changes.entry(uri).or_default().push(json!({ "range": range, "newText": new }));
                }
                json!({ "changes": changes })
            }
        })
    }

    fn complete(&self, project: usize, path: &Path, position: &Json) -> Option<Json> {
        const MOST_ITEMS: usize = 500;
        let text = &self.documents.get(path)?.text;
        let offset = offset_of(text, position);
        let context = Context::at(text, offset)?;
        let (stem, mut offers) = (
            complete::stem(&context),
            complete::offers(&context, &self.projects[project].recent().collect::<Vec<_>>()).0,
        );
        // The editor narrows a short list itself, and asks again about a long one.
        let is_long = offers.len() > MOST_ITEMS;
        offers.retain(|folded, _| !is_long || folded.contains(&*fold(stem)));
        let start = position["character"].as_u64()?.saturating_sub(stem.encode_utf16().count() as u64);
        let range = json!({ "start": { "line": position["line"], "character": start }, "end": position });
        let has_colon = text[offset..].lines().next().is_some_and(|rest| {
            rest.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_').starts_with(':')
        });
        let items = offers.into_values().take(MOST_ITEMS).map(|(label, icon, detail)| {
            let inserted = if icon == Icon::Key && !has_colon { format!("{label}: ") } else { label.clone() };
            json!({ "label": label, "kind": icon as u8, "detail": detail, "textEdit": { "range": range, "newText": inserted } })
        });
        Some(json!({ "isIncomplete": is_long, "items": items.collect::<Vec<_>>() }))
    }
}
