import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { Course, SlidesError } from "./course.js";
import { Decks } from "./decks.js";
import { refreshRegions } from "./regions.js";
import { render } from "./render.js";
import { parseTime, schedule, timetableOfCases } from "./timetable.js";
import { cheatSheet, handout, workshopDeck } from "./workshop.js";

const USAGE = `usage: slides/build --timetable NAME | --cases LIST  [OPTIONS]
       slides/build [--refresh | --check]  [OPTIONS]

The first form writes one deck for a workshop, and a handout with no answers.

  --timetable NAME    one of slides/timetables, such as half-day, or a file like them
  --cases LIST        the opening and these cases, as in 7,6,case01
  --title TEXT        the workshop's name
  --start H:MM        when it begins
  --connect TEXT      a line for the slide on getting connected; give it once for each line

The second brings the modules' decks up to date, and writes them and the cheat sheet.

  --refresh           only update the decks, their pictures and the trainer's guide
  --check             change nothing; exit 1 if one of those is out of date
  --casebook PROGRAM  the program that reads the packs (default: this checkout's ./casebook)

For both:

  --html              no PDF, so no Chromium
  --markdown          no HTML either, so no npm
  --out DIR           where to write (default: slides/out)`;

const folder = path.resolve(fileURLToPath(import.meta.url), "../..");
const root = path.dirname(folder);
const GUIDE = "../docs/trainer.md";
const inFolder = (name) => path.join(folder, name);
const read = (name) => (fs.existsSync(inFolder(name)) ? fs.readFileSync(inFolder(name), "utf8") : "");

function readOptions() {
  const typed = (type, ...names) => names.map((name) => [name, { type }]);
  const options = Object.fromEntries([
    ...typed("boolean", "html", "markdown", "refresh", "check", "help"),
    ...typed("string", "casebook", "timetable", "cases", "title", "start", "out"),
    ["connect", { type: "string", multiple: true }],
  ]);
  let values;
  try {
    values = parseArgs({ options }).values;
  } catch (error) {
    throw new SlidesError(`${error.message}\n\n${USAGE}`);
  }
  const given = (...names) => names.filter((name) => name in values).map((name) => `--${name}`);
  const jobs = given("timetable", "cases", "refresh", "check");
  if (jobs.length > 1) throw new SlidesError(`${jobs.join(" and ")} do not go together`);
  const [detail] = given("title", "start", "connect");
  const isWorkshop = given("timetable", "cases").length > 0;
  if (detail && !isWorkshop) throw new SlidesError(`${detail} needs --timetable or --cases`);
  return { ...values, isWorkshop };
}

/** `documents` maps a name to its Markdown. */
function write(documents, options) {
  const formats = options.markdown ? [] : options.html ? ["html"] : ["html", "pdf"];
  render(folder, documents, { formats, out: path.resolve(options.out ?? inFolder("out")) });
}

/** It takes the decks as they are, so it needs no built Casebook. */
function buildWorkshop(options, course, decks) {
  const isList = "cases" in options;
  const timetable = isList ? timetableOfCases(options.cases) : decks.timetable(options.timetable);
  if ("start" in options) timetable.start = parseTime(options.start);
  const steps = schedule(timetable, decks.library());
  const details = {
    title: (options.title ?? timetable.title).replace(/\s+/g, " ").trim(),
    connection: (options.connect ?? []).flatMap((text) => text.split(/\r\n?|\n/)),
  };
  const name = isList ? "workshop" : path.parse(options.timetable).name;
  const documents = new Map([
    [name, workshopDeck(course, steps, details)],
    [`${name}-handout`, handout(course, steps, details)],
  ]);
  write(documents, options);
  return 0;
}

function buildDecks(options, course, decks) {
  const context = { course, decks, files: new Map(), screenshots: new Map() };
  for (const name of [...decks.names, GUIDE]) context.files.set(name, refreshRegions(name, read(name), context));
  const stale = [...context.files].filter(([name, text]) => read(name) !== text);

  if (options.check) {
    const absent = [...context.screenshots.keys()].filter((name) => !fs.existsSync(inFolder(name)));
    const problems = [...stale.map(([name]) => name), ...absent]
      .map((name) => `${name} is out of date: run slides/build --refresh`)
      .concat(decks.gaps());
    console.log(problems.join("\n") || `${decks.names.length} decks are up to date`);
    return problems.length ? 1 : 0;
  }

  for (const gap of decks.gaps()) console.error(`warning: ${gap}`);
  for (const [name, text] of stale) {
    fs.writeFileSync(inFolder(name), text);
    console.error(`updated ${name}`);
  }
  for (const [name, take] of context.screenshots) take(inFolder(name));
  if (!options.refresh) {
    const documents = decks.names.map((name) => [path.basename(name, ".md"), read(name)]);
    write(new Map([...documents, ["cheat-sheet", cheatSheet(course)]]), options);
  }
  return 0;
}

const workspace = fs.mkdtempSync(path.join(os.tmpdir(), "casebook-slides-"));
try {
  const options = readOptions();
  const course = new Course(root, path.resolve(options.casebook ?? path.join(root, "casebook")), workspace);
  const build = options.isWorkshop ? buildWorkshop : buildDecks;
  if (options.help) console.log(USAGE);
  else process.exitCode = build(options, course, new Decks(folder, course));
} catch (error) {
  // An error with a `syscall` is of a file that cannot be read or written, and names it.
  if (!(error instanceof SlidesError) && !error.syscall) throw error;
  console.error(`slides: ${error.message}`);
  process.exitCode = error.exitCode ?? 2;
} finally {
  fs.rmSync(workspace, { recursive: true, force: true });
}
