//! Answers an editor's questions about the text at a position.

use std::collections::BTreeMap;
use std::path::Path;

use quipwright_content::source::{Place, Source};
use quipwright_lang::facts::fold;
use serde_json::{Value as Json, json};

use super::client::Client;
use super::complete::{self, Icon};
use super::context::Context;
use super::server::Server;
use super::symbols::Symbols;
use super::text::{offset_of, path_of, range_in, range_of};

pub(super) const METHODS: [&str; 6] = ["completion", "hover", "definition", "references", "prepareRename", "rename"];

pub(super) fn capabilities(client: &Client) -> Json {
    json!({
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": ["$", ">", "{", "(", "."] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": if client.can_prepare_rename { json!({ "prepareProvider": true }) } else { json!(true) },
    })
}

/// The first parameter that is missing, or of the wrong type.
pub(super) fn lacks(method: &str, params: &Json) -> Option<&'static str> {
    let needs = [
        ("textDocument.uri", params["textDocument"]["uri"].is_string()),
        ("position", ["line", "character"].iter().all(|key| params["position"][key].is_u64())),
        ("newName", method != "rename" || params["newName"].is_string()),
    ];
    needs.into_iter().find(|(_, is_there)| !is_there).map(|(key, _)| key)
}

/// The meaning of the key that the cursor is on, if it is on one.
fn describe_key(source: &Source, offset: usize, client: &Client) -> Option<Json> {
    let rest = source.text[offset..].trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    let context = Context::at(&source.text, source.text.len() - rest.len()).filter(|_| rest.starts_with(':'))?;
    let key = complete::keys_at(&context).find(|key| key.name.eq_ignore_ascii_case(context.typed))?;
    Some(json!({ "contents": client.markup(key.meaning) }))
}

impl Server {
    /// `method` is one of [`METHODS`].
    pub(super) fn answer(&mut self, method: &str, params: &Json) -> Result<Json, String> {
        let path = path_of(params["textDocument"]["uri"].as_str().unwrap_or_default());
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
                "hover" => Ok(describe_key(source, offset, &self.client).unwrap_or_default()),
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
                let text = symbols.describe(&symbol, self.client.shows_markdown);
                json!({ "contents": self.client.markup(&text), "range": range_of(source, symbol.place) })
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
        let range = range_in(text, offset - stem.len()..offset);
        let has_colon = text[offset..].lines().next().is_some_and(|rest| {
            rest.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_').starts_with(':')
        });
        let items = offers.into_values().take(MOST_ITEMS).map(|(label, icon, detail)| {
            let inserted = if icon == Icon::Key && !has_colon { format!("{label}: ") } else { label.clone() };
            json!({ "label": label, "kind": self.client.icon(icon), "detail": detail, "textEdit": { "range": range, "newText": inserted } })
        });
        Some(json!({ "isIncomplete": is_long, "items": items.collect::<Vec<_>>() }))
    }
}
