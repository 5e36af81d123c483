import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { Course, SlidesError } from "./course.js";
import { refreshRegions } from "./regions.js";
import { render } from "./render.js";

const USAGE = `usage: slides/build [--html | --refresh | --check] [--casebook PROGRAM]

Brings the decks up to date with the cases and packs, then writes HTML and PDF to slides/out.

  --html      no PDF, so no Chromium
  --refresh   only update the decks, diagrams and screenshots
  --check     change nothing; exit 1 if a deck is out of date
  --casebook  the program that reads the packs (default: this checkout's ./casebook)`;

const folder = path.resolve(fileURLToPath(import.meta.url), "../..");
const root = path.dirname(folder);
const inFolder = (name) => path.join(folder, name);
const read = (name) => (fs.existsSync(inFolder(name)) ? fs.readFileSync(inFolder(name), "utf8") : "");

function readOptions() {
  const flag = { type: "boolean" };
  const options = { html: flag, refresh: flag, check: flag, help: flag, casebook: { type: "string" } };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    throw new SlidesError(`${error.message}\n\n${USAGE}`);
  }
}

/** Each module needs a deck, with an exercise on each of its cases. */
function gaps(course, decks) {
  return course.modules().flatMap(({ name, cases }) => {
    const deck = decks.find((file) => file.endsWith(`-${name}.md`));
    if (!deck) return [`the module ${name} has no deck`];
    const missing = cases.filter((id) => !read(deck).includes(`casebook start ${id}`));
    return missing.map((id) => `${deck} has no exercise on ${id}`);
  });
}

function build(options, workspace) {
  const casebook = path.resolve(options.casebook ?? path.join(root, "casebook"));
  const course = new Course(root, casebook, workspace);
  const decks = fs.readdirSync(folder).filter((name) => /^\d+-.*\.md$/.test(name)).sort();
  const context = { course, files: new Map(), screenshots: new Map() };
  for (const deck of decks) context.files.set(deck, refreshRegions(deck, read(deck), context));
  const stale = [...context.files].filter(([name, text]) => read(name) !== text);

  if (options.check) {
    const absent = [...context.screenshots.keys()].filter((name) => !fs.existsSync(inFolder(name)));
    const problems = [...stale.map(([name]) => name), ...absent]
      .map((name) => `${name} is out of date: run slides/build --refresh`)
      .concat(gaps(course, decks));
    console.log(problems.join("\n") || `${decks.length} decks are up to date`);
    return problems.length ? 1 : 0;
  }

  for (const gap of gaps(course, decks)) console.error(`warning: ${gap}`);
  for (const [name, text] of stale) {
    fs.writeFileSync(inFolder(name), text);
    console.error(`updated ${name}`);
  }
  for (const [name, take] of context.screenshots) take(inFolder(name));
  if (!options.refresh) render(folder, decks, { pdf: !options.html });
  return 0;
}

const workspace = fs.mkdtempSync(path.join(os.tmpdir(), "casebook-slides-"));
try {
  const options = readOptions();
  if (options.help) console.log(USAGE);
  else process.exitCode = build(options, workspace);
} catch (error) {
  if (!(error instanceof SlidesError)) throw error;
  console.error(`slides: ${error.message}`);
  process.exitCode = error.exitCode;
} finally {
  fs.rmSync(workspace, { recursive: true, force: true });
}
