// Turns the decks into HTML and PDF, with marp-cli and the system's Chromium.
import fs from "node:fs";
import path from "node:path";

import { run, SlidesError } from "./course.js";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

function findBrowser() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = BROWSERS.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const chosen = process.env.CHROME_PATH;
  const browser = (chosen ? [chosen] : onPath).find((file) => fs.existsSync(file));
  if (browser) return browser;
  const cause = chosen ? `CHROME_PATH names no file: ${chosen}` : "no Chromium is on the PATH";
  throw new SlidesError(`${cause}. PDF needs Chromium or Chrome; --html needs neither.`, 3);
}

/** Writes each deck to `folder`/out. The HTML finds its pictures beside it. */
export function render(folder, decks, { pdf }) {
  const browser = pdf ? findBrowser() : null;
  const marp = path.join(folder, "node_modules", ".bin", "marp");
  if (!fs.existsSync(marp)) run("npm", ["ci", "--no-audit", "--no-fund"], { cwd: folder });

  const out = path.join(folder, "out");
  for (const pictures of ["diagrams", "screenshots"]) {
    fs.cpSync(path.join(folder, pictures), path.join(out, pictures), { recursive: true });
  }
  // Chromium's sandbox refuses to start as root.
  const env = { ...process.env, ...(process.getuid() === 0 && { CHROME_NO_SANDBOX: "1" }) };
  for (const deck of decks) {
    const convert = (extension, ...flags) => {
      const file = path.join(out, path.basename(deck, ".md") + extension);
      const args = ["--no-stdin", "-c", "tools/marp.config.js", ...flags, deck, "-o", file];
      run(marp, args, { cwd: folder, env });
      console.log(path.relative(process.cwd(), file));
    };
    convert(".html");
    if (pdf) convert(".pdf", "--browser", "chrome", "--browser-path", browser);
  }
}
