// Makes the README's picture from the real extension and server. Needs lm-lsp on PATH.
import * as fs from "node:fs";
import * as path from "node:path";
import { openWorkbench, which } from "./workbench.mjs";

const repository = path.join(import.meta.dirname, "../../..");
const letter = fs.readFileSync(path.join(repository, "examples/letter.md"), "utf8");
const bench = await openWorkbench({
  files: { "letter.md": letter },
  viewport: { width: 900, height: 440 },
  settings: {
    "lm-lsp.serverPath": which("lm-lsp"),
    "workbench.activityBar.location": "hidden",
    "breadcrumbs.enabled": false,
    "editor.fontSize": 16,
    "editor.cursorBlinking": "solid",
    "editor.hover.above": false,
    "editor.stickyScroll.enabled": false,
    "editor.scrollBeyondLastLine": false,
  },
});
try {
  const { page } = bench;
  await bench.open("letter.md");
  await page.locator(".squiggly-warning").first().waitFor();
  await page.keyboard.press("Control+B");
  await bench.line("A note").click();
  await page.keyboard.press("End");
  await page.keyboard.type("\n\nThank you very ", { delay: 60 });
  await page.locator(".ghost-text-decoration").first().waitFor();
  const last = await page.locator(".squiggly-info").last().boundingBox();
  await page.mouse.move(last.x + last.width / 2, last.y + last.height / 2, { steps: 4 });
  await page.locator(".monaco-hover", { hasText: "Fix:" }).waitFor();
  await page.waitForTimeout(600); // the hover fades in
  await page.screenshot({ path: path.join(repository, "docs/screenshot.png") });
} finally {
  await bench.close();
}
