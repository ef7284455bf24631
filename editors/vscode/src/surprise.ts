// The surprise map: shades the visible words by how improbable they are.
import * as vscode from "vscode";
import { Range } from "vscode-languageclient/node";
import { Server } from "./server";

const DELAY = 40; // milliseconds in which keystrokes and scrolling are gathered
const MARGIN = 10; // lines beyond the screen, so that scrolling shows no gap

export async function toggleSurpriseMap(): Promise<void> {
  const settings = vscode.workspace.getConfiguration("lm-lsp");
  const inWorkspace = settings.inspect("surpriseMap")?.workspaceValue !== undefined;
  await settings.update("surpriseMap", !settings.get("surpriseMap"), !inWorkspace);
}

export function surpriseMap(server: Server): vscode.Disposable {
  const shades = [1, 2, 3, 4].map((level) =>
    vscode.window.createTextEditorDecorationType({
      backgroundColor: new vscode.ThemeColor(`lmLsp.surprise${level}`),
      borderRadius: "2px",
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    }),
  );

  async function shade(editor: vscode.TextEditor): Promise<void> {
    const { document, visibleRanges } = editor;
    const { client } = server;
    const isOn = () => vscode.workspace.getConfiguration("lm-lsp").get("surpriseMap");
    if (!client || !isOn() || !server.serves(document)) {
      return shades.forEach((type) => editor.setDecorations(type, []));
    }
    const version = document.version;
    const parts = await Promise.all(
      visibleRanges.map(({ start, end }) =>
        client.sendRequest<{ range: Range; level: number }[]>("lm-lsp/surprise", {
          textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
          range: Range.create(Math.max(start.line - MARGIN, 0), 0, end.line + MARGIN, 0),
        }),
      ),
    );
    if (document.version === version && isOn()) {
      const words = new Map(parts.flat().map((word) => [JSON.stringify(word.range), word]));
      shades.forEach((type, index) => {
        const alike = [...words.values()].filter(({ level }) => level === index + 1);
        editor.setDecorations(
          type,
          alike.map(({ range }) => client.protocol2CodeConverter.asRange(range)),
        );
      });
    }
  }

  let timer: NodeJS.Timeout | undefined;
  function refresh(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      // A request fails only when an edit or a restart has overtaken it, and another then follows.
      vscode.window.visibleTextEditors.forEach((editor) => shade(editor).catch(() => undefined));
    }, DELAY);
  }

  return vscode.Disposable.from(
    ...shades,
    server.onDidChange(refresh),
    vscode.workspace.onDidChangeConfiguration(refresh),
    vscode.workspace.onDidChangeTextDocument(refresh),
    vscode.window.onDidChangeVisibleTextEditors(refresh),
    vscode.window.onDidChangeTextEditorVisibleRanges(refresh),
  );
}
