//! What the page can ask, besides the requests of the protocol.

use serde::Deserialize;

/// A request about the studio itself: its views, its gallery or the history of its run. What drives the world is a
/// protocol `Command`, sent as JSON with an `op`, or as text in `Command` below.
#[derive(Deserialize)]
#[serde(tag = "studio", rename_all = "snake_case")]
pub(super) enum PageRequest {
    /// Looks for edits, and gives a number that changes with the files.
    Poll,
    Gallery,
    /// With no example, it goes back to the gallery.
    Open {
        example: Option<String>,
    },
    Project,
    View {
        until: Option<usize>,
    },
    Command {
        text: String,
    },
    Step,
    Rewind {
        steps: Option<usize>,
        time: Option<f64>,
    },
    /// With a scene's commands ahead, or with nothing.
    Restart {
        scene: Option<usize>,
    },
    /// Brings back the run from before the last restart.
    Undo,
    DismissChanges,
    Keep {
        name: String,
        may_add: bool,
    },
    Controls {
        who: Option<String>,
        on: Option<String>,
        filter: String,
    },
    Why {
        entry: usize,
        asked: Option<String>,
    },
    WhyNot {
        rule: String,
        line: Option<String>,
        entry: Option<usize>,
        who: Option<String>,
    },
    Summon {
        rule: String,
        line: Option<String>,
        who: Option<String>,
        from: Option<String>,
        restarts: bool,
    },
    Search {
        text: String,
    },
    Mind {
        who: String,
    },
    Map {
        event: String,
        page: usize,
    },
    Findings {
        page: usize,
    },
}
