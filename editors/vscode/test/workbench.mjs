// A real VS Code (code-server, on PATH) with the packaged extension, driven in Chromium.
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { chromium } from "playwright-core";

const VSIX = path.join(import.meta.dirname, "..", "lm-lsp.vsix");
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];
const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "editor.minimap.enabled": false,
};

export function which(name) {
  return execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
}

function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
}

/** The folder is opened in Restricted Mode, as a stranger's would be. */
export async function openWorkbench({
  files,
  settings = {},
  viewport = { width: 1100, height: 600 },
}) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "lm-lsp-"));
  writeFiles(path.join(root, "notes"), files);
  writeFiles(root, {
    "user/User/settings.json": JSON.stringify({ ...QUIET, ...settings }),
    "config.yaml": "auth: none",
  });
  const folders = [
    "--user-data-dir",
    `${root}/user`,
    "--extensions-dir",
    `${root}/extensions`,
    "--config",
    `${root}/config.yaml`,
  ];
  // code-server needs the Node that is beside it.
  // Without any lm-lsp that is on PATH here, so that the extension has to install its own.
  const PATH = [path.dirname(which("code-server")), ...process.env.PATH.split(path.delimiter)]
    .filter((folder) => !fs.existsSync(path.join(folder, "lm-lsp")))
    .join(path.delimiter);
  const env = {
    ...process.env,
    PATH,
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: root,
    XDG_DATA_HOME: root,
  };
  execFileSync("code-server", [...folders, "--install-extension", VSIX], { env });
  const flags = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  const server = spawn("code-server", [...folders, ...flags], { env, detached: true });
  const address = await new Promise((resolve, reject) => {
    server.stdout.on("data", (data) => /http:\/\/127\.0\.0\.1:\d+/.exec(data)?.map(resolve));
    server.on("exit", () => reject(new Error("code-server did not start")));
  });
  const browser = await chromium.launch({
    executablePath: which("chromium"),
    args: CHROMIUM_FLAGS,
  });
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 180_000));
  await page.goto(`${address}/?folder=${root}/notes`);

  return {
    page,
    root,
    async open(name) {
      await page.locator(".explorer-item", { hasText: name }).dblclick();
      await page.locator(`.monaco-editor[data-uri$="${name}"] .view-line`).first().waitFor();
    },
    async command(title) {
      await page.keyboard.press("F1");
      await page.locator(".quick-input-box input").fill(`>${title}`);
      const row = page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first();
      while (!(await row.getAttribute("class")).includes("focused")) {
        await page.keyboard.press("ArrowDown");
      }
      await page.keyboard.press("Enter");
    },
    async goTo(line, column) {
      await page.keyboard.press("Control+G");
      await page.locator(".quick-input-box input").fill(`:${line}:${column}`);
      await page.locator(".quick-input-list", { hasText: `line ${line} ` }).waitFor();
      await page.keyboard.press("Enter");
    },
    line: (text) => page.locator(".view-line", { hasText: text }),
    async close() {
      await browser.close();
      process.kill(-server.pid, "SIGKILL");
      fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
