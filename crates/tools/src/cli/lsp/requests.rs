//! Answers the editor's requests: completion, hover, going to a definition, finding references and renaming.

use std::collections::HashMap;
use std::path::Path;

use gen_lsp_types::{
    CompletionItem, CompletionList, CompletionParams, DefinitionParams, Hover, HoverParams, Location, LspRequestMethod,
    PrepareRenameParams, Range, ReferenceParams, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use lsp_server::{ErrorCode, Request, Response};
use quipwright_content::source::Place;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::completion::{Completion, skip_key};
use super::convert::IndexedText;
use super::cursor::CursorContext;
use super::server::{Lifecycle, Server};
use super::symbols::{Symbol, Symbols};
use super::{completion, params, uri};

/// Why a request has no result: the protocol's code, and a message that the editor may show.
struct RequestError(ErrorCode, String);

fn read<P: DeserializeOwned>(params: Json) -> Result<P, RequestError> {
    params::read(params).map_err(|error| RequestError(ErrorCode::InvalidParams, error.to_string()))
}

/// A request's cursor, resolved against the files of its project as they are now.
struct Target<'a> {
    server: &'a Server,
    project: usize,
    symbols: &'a Symbols<'a>,
    /// The text of the cursor's file.
    text: &'a str,
    offset: usize,
    /// The name under the cursor.
    symbol: Option<Symbol<'a>>,
}

fn to_json(result: impl Serialize) -> Result<Json, RequestError> {
    serde_json::to_value(result).map_err(|error| RequestError(ErrorCode::InternalError, error.to_string()))
}

impl Server {
    pub(super) fn handle_request(&mut self, Request { id, method, params }: Request) -> Response {
        match self.dispatch(&method, params) {
            Ok(result) => Response::new_ok(id, result),
            Err(RequestError(code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn dispatch(&mut self, method: &str, params: Json) -> Result<Json, RequestError> {
        let error = |code, message: &str| Err(RequestError(code, message.to_owned()));
        match LspRequestMethod::from(method) {
            _ if self.lifecycle == Lifecycle::ShutDown => error(ErrorCode::InvalidRequest, "the server has shut down"),
            LspRequestMethod::Initialize if self.lifecycle == Lifecycle::Starting => to_json(self.initialize(&params)),
            LspRequestMethod::Initialize => error(ErrorCode::InvalidRequest, "`initialize` has been sent already"),
            _ if self.lifecycle == Lifecycle::Starting => {
                error(ErrorCode::ServerNotInitialized, "`initialize` has to come first")
            }
            LspRequestMethod::Shutdown => {
                self.shut_down();
                Ok(Json::Null)
            }
            LspRequestMethod::TextDocumentCompletion => {
                let params: CompletionParams = read(params)?;
                to_json(self.complete(&params.text_document_position_params))
            }
            LspRequestMethod::TextDocumentHover => {
                let params: HoverParams = read(params)?;
                self.answer_at(&params.text_document_position_params, |target| Ok(target.hover()))
            }
            LspRequestMethod::TextDocumentDefinition => {
                let params: DefinitionParams = read(params)?;
                self.answer_at(&params.text_document_position_params, |target| Ok(target.definitions()))
            }
            LspRequestMethod::TextDocumentReferences => {
                let ReferenceParams { text_document_position_params: cursor, context, .. } = read(params)?;
                self.answer_at(&cursor, |target| Ok(target.references(context.include_declaration)))
            }
            LspRequestMethod::TextDocumentPrepareRename => {
                let params: PrepareRenameParams = read(params)?;
                self.answer_at(&params.text_document_position_params, |target| target.prepare_rename())
            }
            LspRequestMethod::TextDocumentRename => {
                let RenameParams { text_document_position_params: cursor, new_name, .. } = read(params)?;
                self.answer_at(&cursor, |target| target.rename(new_name.trim()))
            }
            _ => error(ErrorCode::MethodNotFound, &format!("`{method}` is not supported")),
        }
    }

    /// Resolves the cursor and runs `handler` on it. The result is null in a file that no project has.
    fn answer_at<T: Serialize>(
        &mut self,
        cursor: &TextDocumentPositionParams,
        handler: impl FnOnce(&Target<'_>) -> Result<T, String>,
    ) -> Result<Json, RequestError> {
        let path = uri::to_path(&cursor.text_document.uri);
        let Some(project) = self.project_of(&path) else { return Ok(Json::Null) };
        let analysis = self.projects[project].current_analysis(&self.documents);
        let scenes = self.projects[project].scenes(&self.documents, analysis.inspection.sources.len());
        let symbols = Symbols::new(&analysis.inspection, scenes);
        let Some(source) = symbols.sources().find(|source| Path::new(&source.name) == path) else {
            return Ok(Json::Null);
        };
        let offset = IndexedText::new(&source.text).offset(cursor.position);
        let symbol = symbols.at(source.number, offset);
        let target = Target { server: self, project, symbols: &symbols, text: &source.text, offset, symbol };
        to_json(handler(&target).map_err(|message| RequestError(ErrorCode::RequestFailed, message))?)
    }

    /// Completion never waits for a load: it takes names from the last check.
    fn complete(&self, cursor: &TextDocumentPositionParams) -> Option<CompletionList> {
        let path = uri::to_path(&cursor.text_document.uri);
        let project = &self.projects[self.project_of(&path)?];
        let text = &self.documents.get(&path)?.text;
        let indexed = IndexedText::new(text);
        let offset = indexed.offset(cursor.position);
        let completion = Completion::at(text, offset, &path, &project.recent_inspections())?;
        let (range, is_incomplete) =
            (indexed.range(offset - completion.prefix.len()..offset), completion.is_incomplete);
        let items = completion.candidates.iter().map(|candidate| CompletionItem {
            label: candidate.label.clone(),
            kind: Some(self.client.completion_kind(candidate.kind)),
            detail: Some(candidate.detail.to_owned()),
            text_edit: Some(TextEdit { range, new_text: completion.text_to_insert(candidate) }.into()),
            ..Default::default()
        });
        Some(CompletionList { is_incomplete, items: items.collect(), ..Default::default() })
    }
}

impl Target<'_> {
    fn hover(&self) -> Option<Hover> {
        let client = &self.server.client;
        let (text, range) = match &self.symbol {
            Some(symbol) => (self.symbols.describe(symbol, client.shows_markdown), Some(self.range_of(symbol))),
            None => (self.describe_key()?.to_owned(), None),
        };
        Some(Hover { contents: client.markup(text).into(), range })
    }

    /// The meaning of the key that the cursor is on, if it is on one.
    fn describe_key(&self) -> Option<&'static str> {
        let key_end = self.text.len() - skip_key(&self.text[self.offset..])?.len();
        let context = CursorContext::at(self.text, key_end)?;
        completion::keys_at(&context).find(|key| key.name.eq_ignore_ascii_case(context.typed)).map(|key| key.meaning)
    }

    fn definitions(&self) -> Option<Vec<Location>> {
        Some(self.locations(self.symbols.definitions(self.symbol.as_ref()?)))
    }

    fn references(&self, with_declarations: bool) -> Option<Vec<Location>> {
        Some(self.locations(self.symbols.references(self.symbol.as_ref()?, with_declarations)))
    }

    fn prepare_rename(&self) -> Result<Option<Range>, String> {
        let Some(symbol) = &self.symbol else { return Ok(None) };
        self.symbols.check_renameable(symbol)?;
        Ok(Some(self.range_of(symbol)))
    }

    fn rename(&self, new_name: &str) -> Result<WorkspaceEdit, String> {
        let symbol = self.symbol.as_ref().ok_or("there is no name here to change")?;
        let loader = self.server.projects[self.project].loader(&self.server.documents)();
        let mut changes = HashMap::<_, Vec<_>>::new();
        for Location { uri, range } in self.locations(self.symbols.rename(symbol, new_name, &loader)?) {
            changes.entry(uri).or_default().push(TextEdit { range, new_text: new_name.to_owned() });
        }
        Ok(WorkspaceEdit { changes: Some(changes), ..Default::default() })
    }

    /// The range of a symbol that is in the cursor's file.
    fn range_of(&self, symbol: &Symbol<'_>) -> Range {
        IndexedText::new(self.text).range(symbol.place.range())
    }

    fn locations(&self, places: Vec<Place>) -> Vec<Location> {
        let mut indexed_files = HashMap::new();
        let locate = |place: Place| {
            let source = self.symbols.source(place);
            let text = indexed_files.entry(place.file).or_insert_with(|| IndexedText::new(&source.text));
            Location { uri: self.server.uri_of(Path::new(&source.name)), range: text.range(place.range()) }
        };
        places.into_iter().map(locate).collect()
    }
}
