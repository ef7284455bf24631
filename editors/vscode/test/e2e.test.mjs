// One writer's first sitting, step by step: each test goes on from the one before.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { after, afterEach, before, test } from "node:test";
import { openWorkbench } from "./workbench.mjs";

let bench, page, keyboard;
const squiggle = () => page.locator(".squiggly-warning").first();
const toast = (text) => page.locator(".notification-toast", { hasText: text });
const shaded = () => page.locator('.view-overlays [class*="TextEditorDecorationType"]');

let broken = false;
function step(name, run) {
  test(name, async (context) => {
    if (broken) {
      return context.skip("an earlier step failed");
    }
    broken = true;
    await run();
    broken = false;
  });
}

before(async () => {
  bench = await openWorkbench({
    files: {
      "letter.md": "🎉 We did not recieve the big parcel.\n",
      "notes.txt": "We restart the quorbler. They oil the quorbler.\n",
      ".vscode/settings.json": JSON.stringify({ "lm-lsp.serverPath": "/bin/false" }),
    },
  });
  ({ page } = bench);
  ({ keyboard } = page);
});
afterEach(async (context) => {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${context.name}.png` });
  }
});
after(() => bench.close());

step("it installs its own server in Restricted Mode, whatever the workspace names", async () => {
  await bench.open("letter.md");
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
  await toast("needs its server").getByRole("button", { name: "Install" }).click();
  await toast("Installing lm-lsp").waitFor();
  await page.locator(".statusbar-item", { hasText: "lm-lsp: cpu" }).waitFor();
  await squiggle().waitFor();
});

step("hover explains a finding, and the first fix mends it", async () => {
  await bench.line("recieve").click();
  await bench.goTo(1, 17);
  await bench.command("Show or Focus Hover");
  await page.locator(".monaco-hover", { hasText: "Fix: 'receive'" }).waitFor();
  await keyboard.press("Escape");
  await keyboard.press("Control+.");
  await page.locator(".action-widget .focused", { hasText: "Change to 'receive'" }).waitFor();
  await keyboard.press("Enter");
  await bench.line("We did not receive the big").waitFor();
  await squiggle().waitFor({ state: "detached" });
});

step("the picker replaces a word", async () => {
  await bench.goTo(1, 28);
  await keyboard.press("Control+K");
  await keyboard.press("a");
  await page
    .locator(".quick-input-list .monaco-list-row", { hasText: /^large.*\d+%/ })
    .first()
    .click();
  await bench.line("We did not receive the large parcel.").waitFor();
});

step("Tab accepts ghost text", async () => {
  await keyboard.press("Control+End");
  await keyboard.type("Thank you very ", { delay: 30 });
  await page.locator(".ghost-text-decoration", { hasText: "much" }).waitFor();
  await keyboard.press("Tab");
  // In Markdown, fast typing after a full stop may keep the next step's menu from opening.
  await keyboard.type("!");
  await bench.line(/Thank.you.very.much.*!/).waitFor();
});

step("with the menu open, Enter is a newline and Tab takes the word", async () => {
  const menu = page.locator(".suggest-widget.visible .focused", { hasText: "coffee" });
  await keyboard.type(" We drank a cup of co", { delay: 30 });
  await menu.waitFor();
  await keyboard.press("Enter");
  await keyboard.type("Have a cup of cof", { delay: 30 });
  await menu.waitFor();
  await keyboard.press("Tab");
  await keyboard.type(".");
  await bench.line(/cup.of.co$/).waitFor();
  await bench.line(/^Have.a.cup.of.coffee\.$/).waitFor();
});

step("the surprise map shades words, and hover gives their probability", async () => {
  await bench.command("lm-lsp: Toggle Surprise Map");
  await shaded().first().waitFor();
  const count = await shaded().count();
  await keyboard.type(" We ate a bowl of gravel.", { delay: 30 });
  await shaded().nth(count).waitFor();
  await keyboard.press("ArrowLeft");
  await keyboard.press("ArrowLeft");
  await bench.command("Show or Focus Hover");
  await page.locator(".monaco-hover", { hasText: /'gravel' has a probability of 1 in/ }).waitFor();
});

step("the map goes away, and an unsaved file is checked", async () => {
  await keyboard.press("Escape");
  await bench.command("lm-lsp: Toggle Surprise Map");
  await shaded().first().waitFor({ state: "detached" });
  await bench.command("File: New Untitled Text File");
  await page.locator('.monaco-editor[data-uri^="untitled"]').waitFor();
  await keyboard.type("I beleive it.", { delay: 30 });
  await squiggle().waitFor();
});

step("a crash gives one message, whose button cures it", async () => {
  execFileSync("pkill", ["-KILL", "-f", `${bench.root}/.*lm-lsp serve`]);
  await toast("server stopped").waitFor();
  await squiggle().waitFor({ state: "detached" });
  assert.equal(await toast(/lm-lsp/).count(), 1);
  await toast("server stopped").getByRole("button", { name: "Restart" }).click();
  await squiggle().waitFor();
});

step("it learns from the open folder", async () => {
  await bench.command("lm-lsp: Learn from This Project");
  await toast(/Learned \d+ words/).waitFor();
});

step("a setting takes effect without a restart", async () => {
  await bench.command("Preferences: Open User Settings");
  await page.locator(".settings-editor .setting-item").first().waitFor();
  await keyboard.type("lm-lsp.diagnostics");
  const setting = page.locator(".setting-item", { hasText: "Mark likely errors." });
  await setting.getByRole("checkbox").click();
  await page.locator('.statusbar-item [aria-label*="No Problems"]').waitFor();
  assert.match(
    fs.readFileSync(`${bench.root}/user/User/settings.json`, "utf8"),
    /diagnostics": false/,
  );
});
