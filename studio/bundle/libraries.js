// All that the page takes from libraries. `npm run bundle` makes `page/vendor/libraries.js` of this.
export { acceptCompletion, autocompletion, completionKeymap } from "@codemirror/autocomplete";
export { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
export { yaml } from "@codemirror/lang-yaml";
export { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
export { linter, lintGutter, lintKeymap, openLintPanel } from "@codemirror/lint";
export { searchKeymap } from "@codemirror/search";
export { EditorState } from "@codemirror/state";
export { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
export { graphlib, layout } from "@dagrejs/dagre";
export { tags } from "@lezer/highlight";
