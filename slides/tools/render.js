// Turns the decks into HTML and PDF, with marp-cli and the system's Chromium.
import fs from "node:fs";
import path from "node:path";

import { run, SlidesError } from "./course.js";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const PDF_FLAGS = ["--pdf", "--pdf-notes", "--pdf-outlines", "--pdf-outlines.pages=false", "--browser", "chrome"];

function findBrowser() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = BROWSERS.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const chosen = process.env.CHROME_PATH;
  const browser = (chosen ? [chosen] : onPath).find((file) => fs.existsSync(file));
  if (browser) return browser;
  const cause = chosen ? `CHROME_PATH names no file: ${chosen}` : "no Chromium is on the PATH";
  throw new SlidesError(`${cause}. PDF needs Chromium or Chrome; --html needs neither.`, 3);
}

function findMarp(folder) {
  const marp = path.join(folder, "node_modules", ".bin", "marp");
  if (!fs.existsSync(marp)) run("npm", ["ci", "--no-audit", "--no-fund"], { cwd: folder });
  return marp;
}

/**
 * Writes each document, a name with its Markdown, to `out`: as it is, and in each of `formats`.
 * They find their pictures beside them.
 */
export function render(folder, documents, { formats, out }) {
  if (out === folder) throw new SlidesError(`--out must not be the folder of the decks, ${folder}`);
  const browser = formats.includes("pdf") ? findBrowser() : null;
  for (const pictures of ["diagrams", "screenshots"]) {
    fs.cpSync(path.join(folder, pictures), path.join(out, pictures), { recursive: true });
  }
  const files = (extension) => [...documents.keys()].map((name) => path.join(out, `${name}.${extension}`));
  [...documents.values()].forEach((markdown, i) => fs.writeFileSync(files("md")[i], markdown));

  // Chromium's sandbox refuses to start as root.
  const env = { ...process.env, ...(process.getuid() === 0 && { CHROME_NO_SANDBOX: "1" }) };
  for (const format of formats) {
    const flags = format === "pdf" ? [...PDF_FLAGS, "--browser-path", browser] : [];
    const args = ["--no-stdin", "--no-parallel", "-c", "tools/marp.config.js", ...flags, ...files("md")];
    run(findMarp(folder), args, { cwd: folder, env });
  }
  console.log((formats.length ? formats : ["md"]).flatMap(files).join("\n"));
}
