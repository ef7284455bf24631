// Finds the server, or installs the wheel that the extension carries.
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const WINDOWS = process.platform === "win32";
const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Relative entries are skipped: they would let the open folder supply the program. */
function onPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, WINDOWS && !path.extname(name) ? `${name}.exe` : name))
    .find(isProgram);
}

function run(program: string, ...args: string[]) {
  return promisify(execFile)(program, args, { cwd: os.homedir() });
}

export class Program {
  private readonly environment: string;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.environment = path.join(context.globalStorageUri.fsPath, "server");
  }

  private own(name: string): string {
    return path.join(this.environment, ...(WINDOWS ? ["Scripts", `${name}.exe`] : ["bin", name]));
  }

  /** Written last, so it marks a finished installation of this version. */
  private get receipt(): string {
    return path.join(this.environment, `installed-${this.context.extension.packageJSON.version}`);
  }

  /** The setting's scope is "machine", so a workspace cannot set it. */
  get configured(): string {
    return vscode.workspace.getConfiguration("lm-lsp").get("serverPath", "").trim();
  }

  find(): string | undefined {
    const configured = this.configured.replace(/^~(?=[/\\])/, os.homedir());
    if (configured) {
      return path.isAbsolute(configured) ? [configured].find(isProgram) : onPath(configured);
    }
    const installed = fs.existsSync(this.receipt) && isProgram(this.own("python"));
    return onPath("lm-lsp") ?? (installed ? this.own("lm-lsp") : undefined);
  }

  private async python(): Promise<string> {
    for (const python of PYTHONS.flatMap((name) => onPath(name) ?? [])) {
      try {
        await run(python, "-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))");
        return python;
      } catch {
        continue;
      }
    }
    throw new Error(
      "Python 3.11 or newer was not found on PATH. Install it, then restart VS Code.",
    );
  }

  async install(): Promise<void> {
    const folder = this.context.asAbsolutePath("dist");
    const wheel = fs.readdirSync(folder).find((name) => name.endsWith(".whl"));
    if (!wheel) {
      throw new Error("This build of the extension carries no server. Build it with `make vsix`.");
    }
    const options = { location: vscode.ProgressLocation.Notification, title: "Installing lm-lsp" };
    await vscode.window.withProgress(options, async (progress) => {
      progress.report({ message: "making a Python environment", increment: 5 });
      await run(await this.python(), "-I", "-m", "venv", "--clear", this.environment);
      progress.report({ message: "installing the server and its libraries", increment: 25 });
      await run(
        this.own("python"),
        "-I",
        "-m",
        "pip",
        "install",
        "--quiet",
        path.join(folder, wheel),
      );
      fs.writeFileSync(this.receipt, "");
    });
  }
}
