import * as vscode from "vscode";
import { pickAlternative } from "./alternatives";
import { Program } from "./program";
import { LANGUAGES, Server } from "./server";
import { surpriseMap, toggleSurpriseMap } from "./surprise";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(new Program(context)));
  const { registerCommand, executeCommand } = vscode.commands;
  async function runOnProject(command: string): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    const open = document && !document.isUntitled && server.serves(document);
    const uri = open ? document.uri : vscode.workspace.workspaceFolders?.[0]?.uri;
    const message =
      uri && server.client
        ? await executeCommand<string>(command, uri.toString())
        : "Open a saved document of the project first.";
    void vscode.window.showInformationMessage(message.replaceAll("](", "] ("));
  }

  context.subscriptions.push(
    server,
    surpriseMap(server),
    registerCommand("lm-lsp.toggleSurpriseMap", toggleSurpriseMap),
    registerCommand("lm-lsp.learnProject", () => runOnProject("lm-lsp.learn")),
    registerCommand("lm-lsp.forgetProject", () => runOnProject("lm-lsp.forget")),
    registerCommand("lm-lsp.restart", () => server.restart()),
    registerCommand("lm-lsp.showLog", () => server.log.show()),
    registerCommand("lm-lsp.alternatives", () => {
      const editor = vscode.window.activeTextEditor;
      if (server.client && editor && server.serves(editor.document)) {
        return pickAlternative(server.client, editor);
      }
      vscode.window.setStatusBarMessage("lm-lsp is not running in this editor.", 4000);
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => server.showStatusFor(editor)),
    vscode.workspace.onDidOpenTextDocument(() =>
      server.showStatusFor(vscode.window.activeTextEditor),
    ),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("lm-lsp.serverPath")) {
        void server.restart();
      }
    }),
  );
  void executeCommand("setContext", "lm-lsp.languages", LANGUAGES);
  server.showStatusFor(vscode.window.activeTextEditor);
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
