// A picker of other words for the word under the cursor.
import * as vscode from "vscode";
import { CodeAction, CodeActionRequest, LanguageClient } from "vscode-languageclient/node";

const BAR = 5;

function describeFit(fit: number): string {
  const filled = Math.ceil(BAR * Math.sqrt(fit) - 0.1);
  const share = fit < 0.005 ? "<1%" : `${Math.round(100 * fit)}%`;
  return `${"●".repeat(filled)}${"○".repeat(BAR - filled)} ${share}`;
}

export async function pickAlternative(
  client: LanguageClient,
  editor: vscode.TextEditor,
): Promise<void> {
  const { document, selection } = editor;
  const version = document.version;
  const actions = (await client.sendRequest(CodeActionRequest.type, {
    textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
    range: client.code2ProtocolConverter.asRange(selection),
    context: { diagnostics: [], only: ["refactor.rewrite"], triggerKind: 1 },
  })) as CodeAction[];
  if (!actions.length) {
    vscode.window.setStatusBarMessage(
      "No alternatives here. Put the cursor on a word of prose.",
      4000,
    );
    return;
  }
  const items = actions.map(({ data, edit }) => ({
    label: data.word,
    description: `${describeFit(data.fit)}  ${data.note}`,
    edit,
  }));
  const word = document.getText(document.getWordRangeAtPosition(selection.start) ?? selection);
  const chosen = await vscode.window.showQuickPick(items, { placeHolder: `Instead of “${word}”` });
  if (chosen?.edit && document.version === version) {
    await vscode.workspace.applyEdit(
      await client.protocol2CodeConverter.asWorkspaceEdit(chosen.edit),
    );
  }
}
