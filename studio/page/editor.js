// The editor beside the transcript. Each file keeps its unsaved text and its undo history while another is shown.
import { find, h } from "./dom.js";
import { menu, sentence } from "./parts.js";
import { ask, fetchProject, perform, show, state } from "./state.js";
import * as code from "./vendor/libraries.js";

/** @typedef {import("@codemirror/state").EditorState} EditorState */
/** @typedef {import("@codemirror/view").EditorView} EditorView */
/**
 * An open file. `saved` is its text at `version`, and `newer` is what has come to be on disk since, behind unsaved edits.
 * @typedef {{state: EditorState, saved: string, version: string | null, isPack: boolean, newer?: FileText, error?: string}} OpenFile
 */

/** @type {Map<string, OpenFile>} */
const openFiles = new Map();
/** In a shadow root the editor adopts its style sheets, where elsewhere it would add markup that the page's policy refuses. */
const host = Object.assign(document.createElement("div"), { className: "code" });
const root = host.attachShadow({ mode: "open" });
const view = new code.EditorView({ root, parent: root });

const LOOK = [
  code.EditorView.theme({
    "&": { height: "100%", background: "var(--paper)", fontSize: "12.5px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--code)", lineHeight: "1.55" },
    ".cm-content": { caretColor: "var(--ink)" },
    ".cm-gutters, .cm-panels, .cm-tooltip": { background: "var(--panel)", color: "var(--ink)", borderColor: "var(--rule)" },
    ".cm-lineNumbers": { color: "var(--muted)" },
    ".cm-activeLine": { background: "color-mix(in srgb, var(--accent) 11%, transparent)" },
    ".cm-tooltip": { maxWidth: "420px" },
    ".cm-button, .cm-textfield": { background: "var(--paper)", color: "var(--ink)" },
    ".cm-panel.cm-panel-lint ul [aria-selected]": { background: "var(--rule)", color: "var(--ink)" },
  }),
  code.syntaxHighlighting(code.HighlightStyle.define([
    { tag: code.tags.propertyName, color: "var(--accent)" },
    { tag: code.tags.comment, color: "var(--muted)", fontStyle: "italic" },
    { tag: code.tags.string, color: "var(--good)" },
  ])),
];

const present = () => openFiles.get(state.editedFile ?? "");
/** @param {OpenFile} file */
const isChanged = (file) => file.state.doc.toString() !== file.saved;
export const unsavedFiles = () => [...openFiles].filter(([, file]) => isChanged(file)).map(([name]) => name);
export const closeAllFiles = () => openFiles.clear();

/** @param {string} file @returns {import("@codemirror/lint").LintSource} */
const findingsIn = (file) => async ({ state: { doc } }) => {
  /** @type {{findings: (Finding & {columns: [number, number]})[]}} */
  const { findings } = await ask({ studio: "diagnose", file, text: doc.toString() });
  return findings.map(({ line, columns, severity, message, hint }) => {
    const { from: start, to: end } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    const [from, to] = columns.map((column) => Math.min(start + column, end));
    return { from, to, severity: severity === "note" ? "info" : severity, message: hint ? `${message}\n${hint}` : message };
  });
};

/** @param {string} file @returns {import("@codemirror/autocomplete").CompletionSource} */
const completionsIn = (file) => async (context) => {
  if (!context.explicit && !context.matchBefore(/[\p{L}\p{N}_.$>{(]/u)) return null;
  const [before, after] = [context.state.sliceDoc(0, context.pos), context.state.sliceDoc(context.pos)];
  /** @type {{prefix: string, options: import("@codemirror/autocomplete").Completion[]}} */
  const { prefix, options } = await ask({ studio: "complete", file, before, after });
  return { from: context.pos - prefix.length, options };
};

/** @param {string} name @param {FileText} stored @returns {OpenFile} */
function openFile(name, { text, version, is_pack }) {
  const keys = [{ key: "Tab", run: code.acceptCompletion }, code.indentWithTab];
  const extensions = [
    LOOK, code.lineNumbers(), code.highlightActiveLine(), code.history(), code.EditorView.lineWrapping,
    code.keymap.of([...keys, ...code.completionKeymap, ...code.defaultKeymap, ...code.historyKeymap, ...code.searchKeymap, ...code.lintKeymap]),
    code.EditorView.contentAttributes.of({ "aria-label": `Text of ${name}` }),
    /\.(yarn|rhai)$/i.test(name) ? [] : code.yaml(),
    is_pack ? code.EditorState.readOnly.of(true) : [code.lintGutter(), code.linter(findingsIn(name), { delay: 300 }), code.autocompletion({ override: [completionsIn(name)] })],
    code.EditorView.updateListener.of((update) => {
      file.state = update.state;
      if (update.docChanged) show({});
    }),
  ];
  /** @type {OpenFile} */
  const file = { state: code.EditorState.create({ doc: text, extensions }), saved: text, version, isPack: is_pack };
  return file;
}

/** Shows a file, with the cursor at a line of it. @param {Place} place */
export async function showInEditor({ file: name, line }) {
  const file = openFiles.get(name) ?? openFile(name, await ask({ studio: "read", file: name }));
  openFiles.set(name, file);
  if (view.state !== file.state) view.setState(file.state);
  show({ editedFile: name, isEditing: true });
  if (line === undefined) return;
  const { from, text } = view.state.doc.line(Math.min(Math.max(line, 1), view.state.doc.lines));
  // At the end of the words, and so before any id.
  const anchor = from + text.search(/ \{#| #line:|$/);
  view.dispatch({ selection: { anchor }, effects: code.EditorView.scrollIntoView(anchor, { y: "center" }) });
}

/** @param {Place} place */
export const edit = (place) => perform(() => showInEditor(place).then(() => view.focus()));

/** Puts a new rule in its file, unsaved, with its line selected. @param {Draft} draft */
export const startRule = ({ file, line, text, select }) => perform(async () => {
  await showInEditor({ file });
  const [{ doc }, { saved }] = [view.state, present() ?? { saved: "" }];
  // The place was found in the saved text, and unsaved edits may have moved it.
  const above = saved.split("\n").slice(0, (line ?? 1) - 1).map((own) => `${own}\n`).join("");
  if (line !== null && doc.sliceString(0, above.length) !== above) throw new Error(`save \`${file}\` first, so that the new rule goes in the right place`);
  const from = line === null ? doc.length : above.length;
  const anchor = from + text.lastIndexOf(select);
  view.dispatch({ changes: { from, insert: text }, selection: { anchor, head: anchor + select.length }, effects: code.EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
});

/** The change can be undone, so the writer's own text is not lost. @param {OpenFile} file @param {FileText} stored */
function takeFromDisk(file, { text, version }) {
  const change = { changes: { from: 0, to: file.state.doc.length, insert: text }, selection: { anchor: Math.min(file.state.selection.main.head, text.length) } };
  Object.assign(file, { saved: text, version, newer: undefined, error: undefined });
  if (file.state === view.state) view.dispatch(change);
  else file.state = file.state.update(change).state;
}

/** Brings in what has changed on disk, in the files that have no unsaved edits. */
export async function followDisk() {
  for (const [name, file] of openFiles) {
    /** @type {Promise<FileText>} */
    const reading = ask({ studio: "read", file: name });
    const stored = await reading.catch(() => null);
    if (!stored || stored.version === file.version) file.newer = undefined;
    else if (isChanged(file) && stored.text !== file.state.doc.toString()) file.newer = stored;
    else takeFromDisk(file, stored);
  }
}

export const save = () => perform(async () => {
  const [name, file] = [state.editedFile, present()];
  if (!file || !isChanged(file)) return;
  const text = file.state.doc.toString();
  try {
    /** @type {{version: string}} */
    const { version } = await ask({ studio: "write", file: name, text, version: file.version });
    Object.assign(file, { saved: text, version, error: undefined });
  } catch (error) {
    file.error = /** @type {Error} */ (error).message;
  }
  await fetchProject();
});

/** @param {OpenFile} file */
function trouble(file) {
  const { newer, error } = file;
  if (!newer) return error && h("p.notice.bad", { role: "alert" }, sentence(error));
  return h("div.notice", { role: "alert" },
    h("p", null, "This file has changed on disk, so your edits cannot be saved over it. Copy what you need of them, and load the new text."),
    h("button", { onclick: () => takeFromDisk(file, newer) }, "Load the new text"));
}

/** @param {Project} project */
export function editorPanel({ files, is_example }) {
  const [name, file, unsaved] = [state.editedFile ?? "", present(), unsavedFiles()];
  const listed = [...new Set([...files, name])].map((own) => /** @type {[string, string]} */ ([own, unsaved.includes(own) ? `${own} (unsaved)` : own]));
  const advice = file?.isPack ? "This pack is built in, so it can only be read." : is_example ? "Edits to an example last until you leave it." : "Saving replays the run.";
  return [
    h("div.toolbar", null, menu(listed, name, (own) => edit({ file: own }), { "aria-label": "File" }),
      h("button", { disabled: file?.isPack, onclick: () => code.openLintPanel(view) }, "Findings"),
      h("button.primary", { disabled: !file || !isChanged(file), onclick: save, title: "Save (Ctrl-S)" }, "Save")),
    file && trouble(file),
    h("div.sheet", { holds: host }),
    h("footer.muted", null, advice, " Escape and then Tab leaves the editor."),
  ];
}

/** @param {Event} event */
export const isInEditor = (event) => event.target === host || find(".code:focus-within") !== null;
