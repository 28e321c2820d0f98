// Starts "dossier lsp" once a folder or a file of a project is open. All else is the server's work.
'use strict';

const fs = require('fs');
const path = require('path');
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;

function isInProject(place) {
  const above = path.dirname(place);
  return fs.existsSync(path.join(place, 'dossier.toml')) || (above !== place && isInProject(above));
}

function startIfNeeded(watcher) {
  const open = [...(vscode.workspace.workspaceFolders ?? []), ...vscode.workspace.textDocuments];
  if (client || !open.some(({ uri }) => uri.scheme === 'file' && isInProject(uri.fsPath))) {
    return;
  }
  const command = vscode.workspace.getConfiguration('dossier').get('path');
  // The server starts in no project's folder, where Windows would look for the program first.
  const server = { command, args: ['lsp'], options: { cwd: __dirname } };
  client = new LanguageClient('dossier', 'dossier', server, {
    documentSelector: [{ scheme: 'file' }],
    synchronize: { fileEvents: watcher },
  });
  client.start().catch(() => {
    vscode.window.showErrorMessage('dossier did not start. Put it on the PATH, or set dossier.path.');
  });
}

async function deactivate() {
  const running = client;
  client = undefined;
  await running?.dispose().catch(() => {}); // one that never started cannot be stopped
}

function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher('**');
  const start = () => startIfNeeded(watcher);
  context.subscriptions.push(
    watcher,
    vscode.workspace.onDidOpenTextDocument(start),
    vscode.workspace.onDidChangeWorkspaceFolders(start),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('dossier.path')) {
        deactivate().then(start);
      }
    }),
  );
  start();
}

module.exports = { activate, deactivate };
