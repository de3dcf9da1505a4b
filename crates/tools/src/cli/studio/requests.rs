//! What the page can ask, besides the requests of the protocol.

use serde::Deserialize;

use super::controls::Parts;
use super::coverage::TableView;
use super::map::MapView;

/// A request about the studio itself: its views, its gallery or the history of its run. What drives the world is a
/// protocol `Command`, sent as JSON with an `op`, or as text in `Command` below.
#[derive(Deserialize)]
#[serde(tag = "studio", rename_all = "snake_case")]
pub(super) enum PageRequest {
    /// Looks for edits, and gives a number that changes with the files.
    Poll,
    /// The cards of the example worlds.
    Gallery,
    /// With no example, it goes back to the gallery.
    Open { example: Option<String> },
    /// What stays the same until a file changes.
    Project,
    /// The run, with the page of its transcript that ends before an entry.
    View { until: Option<usize> },
    /// Does a command, spelled as in a scene.
    Command { text: String },
    /// Goes on to the next thing that the transcript shows.
    Step,
    /// Goes back to a number of steps or to a time, whichever is earlier.
    Rewind { steps: Option<usize>, time: Option<f64> },
    /// With a scene's commands ahead, or with nothing.
    Restart { scene: Option<usize> },
    /// Brings back the run that was last put aside.
    Undo,
    /// Brings back the run that was last undone.
    Redo,
    /// Stops marking what the last edit changed in the transcript.
    DismissChanges,
    /// Saves the run as a scene.
    Keep { name: String, may_add: bool },
    /// The facts that a writer can edit, for a character and an event.
    Controls {
        #[serde(flatten)]
        parts: Parts,
        on: Option<String>,
        filter: String,
    },
    /// Why an entry of the transcript came about.
    Why { entry: usize, asked: Option<String> },
    /// Why a rule or a line did not play.
    WhyNot { rule: String, line: Option<String>, entry: Option<usize>, asked: Option<String>, who: Option<String> },
    /// Makes a rule or a line play, in this run or in a new one.
    Summon { rule: String, line: Option<String>, who: Option<String>, from: Option<String>, restarts: bool },
    /// Finds rules and lines by their words.
    Search { text: String },
    /// One character's mind at the present moment, with its plots between two times, and the spread of one belief.
    Mind { who: String, zoom: Option<[f64; 2]>, rumour: Option<String> },
    /// The rules that raise an event, and those that answer it.
    Map(MapView),
    /// The graph of a conversation, from this rule on.
    Conversation { rule: String },
    /// Events against characters.
    Coverage(TableView),
    /// The text of a file, to edit.
    Read { file: String },
    /// What `check` would find in a file with this text.
    Diagnose { file: String, text: String },
    /// What could be typed between two parts of a file's text.
    Complete { file: String, before: String, after: String },
    /// Saves a file, unless it is no longer that version.
    Write { file: String, text: String, version: Option<String> },
    /// What `check` has found.
    Findings { page: usize },
}
