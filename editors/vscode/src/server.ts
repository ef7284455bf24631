// Runs the server, and reports its state in the status bar.
import * as os from "node:os";
import * as vscode from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  InitializeParams,
  LanguageClient,
  LanguageClientOptions,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { activationEvents, contributes } from "../package.json";
import { Program } from "./program";

export const LANGUAGES = activationEvents.map((event) => event.replace("onLanguage:", ""));
// Read-only views, such as the old side of a diff, are left alone.
const SCHEMES = ["file", "untitled", "vscode-notebook-cell", "vscode-vfs", "vscode-scm"];
const SELECTOR = LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme })));

interface Status {
  model: string;
  device: string;
  problem: string | null;
}

/** Only what the user has set: a default would overrule their own lm-lsp.toml. */
function serverSettings(): object {
  const settings = vscode.workspace.getConfiguration("lm-lsp");
  const names = Object.keys(contributes.configuration.properties).map((key) => key.split(".")[1]);
  const chosen = names.filter((name) => {
    const { globalValue, workspaceValue } = settings.inspect(name) ?? {};
    return name !== "serverPath" && (workspaceValue ?? globalValue) !== undefined;
  });
  return Object.fromEntries(chosen.map((name) => [name, settings.get(name)]));
}

/** The library would add its own pop-ups to the one message that gives the cure. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { lmLspStatus: true, lmLspHoverShowsDiagnostics: true };
  }
}

export class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("lm-lsp", { log: true });
  private readonly item = vscode.window.createStatusBarItem(
    "lm-lsp",
    vscode.StatusBarAlignment.Right,
  );
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private current?: LanguageClient;
  private starting = Promise.resolve();

  constructor(private readonly program: Program) {
    this.item.name = "lm-lsp";
  }

  get client(): LanguageClient | undefined {
    return this.current?.isRunning() ? this.current : undefined;
  }

  serves(document: vscode.TextDocument): boolean {
    return vscode.languages.match(SELECTOR, document) > 0;
  }

  showStatusFor(editor: vscode.TextEditor | undefined): void {
    if (editor && this.serves(editor.document)) {
      this.item.show();
    } else {
      this.item.hide();
    }
  }

  private setStatus(text: string, tooltip: string, command = "lm-lsp.showLog"): void {
    Object.assign(this.item, { text, tooltip, command });
    this.changed.fire();
  }

  restart(): Promise<void> {
    return (this.starting = this.starting.then(async () => {
      await this.stop();
      await this.start();
    }));
  }

  async stop(): Promise<void> {
    const client = this.current;
    this.current = undefined;
    await client?.dispose().catch(() => undefined);
  }

  private async start(): Promise<void> {
    const command = this.program.find();
    if (!command) {
      this.setStatus("$(warning) lm-lsp", "The server was not found.", "lm-lsp.restart");
      return void this.offerCure();
    }
    this.setStatus("$(loading~spin) lm-lsp", "Loading the language models");
    const failed = () => this.failed(client);
    const options: LanguageClientOptions = {
      documentSelector: SELECTOR,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => (failed(), { action: CloseAction.DoNotRestart, handled: true }),
      },
      middleware: {
        workspace: {
          configuration: () => [serverSettings()],
          didChangeConfiguration: () =>
            client.sendNotification(DidChangeConfigurationNotification.type, {
              settings: { "lm-lsp": serverSettings() },
            }),
        },
      },
    };
    const executable = { command, args: ["serve"], options: { cwd: os.homedir() } };
    const client: LanguageClient = new QuietClient("lm-lsp", "lm-lsp", executable, options);
    this.current = client;
    client.onNotification("lm-lsp/status", ({ model, device, problem }: Status) => {
      const text = `${problem ? "$(warning)" : "$(pencil)"} lm-lsp: ${device}`;
      this.setStatus(text, problem ?? `Model: ${model}\nDevice: ${device}`);
    });
    await client.start().catch(failed);
  }

  private async failed(client: LanguageClient): Promise<void> {
    if (client !== this.current) {
      return;
    }
    this.current = undefined;
    this.setStatus(
      "$(error) lm-lsp",
      "The server has stopped. Click to restart it.",
      "lm-lsp.restart",
    );
    const message = "The lm-lsp server stopped. Restart it; if it stops again, the log says why.";
    const choice = await vscode.window.showErrorMessage(message, "Restart", "Show Log");
    if (choice === "Restart") {
      await this.restart();
    } else if (choice) {
      this.log.show();
    }
  }

  private async offerCure(): Promise<void> {
    if (this.program.configured) {
      const message = "lm-lsp.serverPath does not name a program. Correct it, or clear it.";
      if (await vscode.window.showErrorMessage(message, "Open Setting")) {
        await vscode.commands.executeCommand("workbench.action.openSettings", "lm-lsp.serverPath");
      }
      return;
    }
    const message =
      "lm-lsp needs its server. Install it in a private Python environment? This downloads its libraries once.";
    if (await vscode.window.showInformationMessage(message, "Install")) {
      try {
        await this.program.install();
        await this.restart();
      } catch (error) {
        this.log.error(String(error));
        const cause = (error as Error).message.trim().split("\n").at(-1);
        if (
          await vscode.window.showErrorMessage(`lm-lsp was not installed: ${cause}`, "Show Log")
        ) {
          this.log.show();
        }
      }
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.item, this.log, this.changed).dispose();
  }
}
