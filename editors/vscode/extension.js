const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function stop() {
  const running = client;
  client = undefined;
  await running?.stop();
}

/** @returns {Promise<void>} */
async function start() {
  const settings = workspace.getConfiguration("quipwright");
  /** @type {string[]} */
  const rules = settings.get("rules", []);
  if (rules.length === 0) return;
  const options = { cwd: workspace.workspaceFolders?.[0].uri.fsPath };
  const server = { command: settings.get("command", "quip"), args: ["lsp", "--", ...rules], options };
  const documentSelector = [{ scheme: "file", pattern: "**/*.{yaml,yml,rhai,yarn}" }];
  client = new LanguageClient("quipwright", "Quipwright", server, { documentSelector });
  await client.start();
}

/**
 * @param {import("vscode").ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  const restart = workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("quipwright")) stop().finally(start);
  });
  context.subscriptions.push(restart);
  return start();
}

module.exports = { activate, deactivate: stop };
