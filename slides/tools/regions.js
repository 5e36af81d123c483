// A region of a deck is written by the build, from the source that its first line names:
//
//   [from]: # "diff case07"
//   ...
//   [end]: #
//
// The markers are unused link definitions, which neither Marp nor a code host shows. HTML comments
// would turn up in the speaker notes.
import fs from "node:fs";
import path from "node:path";

import { AIM, SlidesError } from "./course.js";
import { fenced, firstRecord, hunks, moduleTitle, numbered, plain, table } from "./excerpts.js";
import { numberLine } from "./number_line.js";
import { inspectSession, sessionLines } from "./sessions.js";
import { temptingFixes } from "./tempting.js";
import { schedule, scheduleRows, scheduleTable } from "./timetable.js";

const KERNEL = "broken.cu";

function parameter(course, id, name) {
  const found = course.report(id).parameters.find((printed) => printed.name === name);
  if (!found) throw new SlidesError(`${id} printed no parameter "${name}"`);
  return found.value;
}

function courseModule(course, name) {
  const found = course.modules().find((candidate) => candidate.name === name);
  if (!found) throw new SlidesError(`cases/path.toml has no module "${name}"`);
  return found;
}

/** `count` lines of a file, from the first that holds `anchor`. */
function excerpt(file, anchor, count, marked = null) {
  if (!fs.existsSync(file)) throw new SlidesError(`${file} is missing`);
  const lines = fs.readFileSync(file, "utf8").trimEnd().split("\n");
  const first = lines.findIndex((line) => line.includes(anchor)) + 1;
  if (first === 0) throw new SlidesError(`no line of ${file} holds "${anchor}"`);
  return numbered(lines, first, first + Number(count) - 1, marked);
}

/** `count` lines, from the first that begins with `start`. */
function linesFrom(lines, start, count) {
  const first = lines.findIndex((line) => line.startsWith(start));
  if (first < 0) throw new SlidesError(`no line that was printed starts with "${start}"`);
  return lines.slice(first, first + Number(count));
}

function captioned(course, transcript, lines) {
  const caption = `on ${course.transcript(transcript).device}, abridged. In full: \`casebook view ${transcript}\``;
  return `${fenced("text", lines)}\n\n###### ${plain(caption)}`;
}

/** Counts from 1. */
function nth(items, number, owner, noun) {
  const item = items[Number(number) - 1];
  if (item === undefined) throw new SlidesError(`${owner} has no ${noun} ${number}: it has ${items.length}`);
  return item;
}

// Each takes the course, the files that go with the deck, and the marker's words.
const SOURCES = {
  modules({ course }) {
    const row = ({ name, title }, i) => [`${i + 1}. ${plain(title)}`, course.lesson(name).aim];
    return table(["Module", AIM], course.modules().map(row));
  },

  module({ course }, name) {
    const module = courseModule(course, name);
    return moduleTitle(course, module, module.cases);
  },

  lesson({ course }, name, number) {
    return nth(course.lesson(name).parts, number, `the lesson ${name}`, "slide");
  },

  timetable({ decks }, name) {
    return scheduleTable(scheduleRows(schedule(decks.timetable(name), decks.library())));
  },

  // The commands that `numbers` picks, each with what it printed.
  transcript({ course }, name, ...numbers) {
    const steps = course.transcript(name).text.split(/^(?=\$ )/m);
    const shown = numbers.length ? numbers.map((n) => nth(steps, n, `the transcript ${name}`, "command")) : steps;
    return captioned(course, name, sessionLines(shown.join("")));
  },

  // Each pair of words gives a start and a count of lines.
  session({ course }, name, start, count, ...more) {
    const lines = sessionLines(course.transcript(name).text);
    const words = [start, count, ...more];
    const parts = words.flatMap((word, i) => (i % 2 ? [] : [linesFrom(lines, word, words[i + 1] ?? Infinity)]));
    return captioned(course, name, parts.flatMap((part, i) => (i ? ["...", ...part] : part)));
  },

  inspect({ course }, id, first, ...rest) {
    const commands = [first, ...rest];
    const session = inspectSession(commands, course.inspect(id, commands));
    return `${session}\n\n###### \`casebook inspect ${id}\`, on the simulator, abridged`;
  },

  picture({ course }, id) {
    return fenced("picture", course.picture(id));
  },

  // A table of the case's write-up, such as that of its experiments.
  table({ course }, id, number) {
    const tables = course.writeUp(id).match(/^\|.*(\n\|.*)+/gm) ?? [];
    return nth(tables, number, `the write-up of ${id}`, "table");
  },

  symptom({ course }, id) {
    return `## ${plain(course.setting(id, "title"))}\n\n> ${plain(course.setting(id, "symptom"))}`;
  },

  report({ course }, id) {
    const { backend, tool, device } = course.report(id);
    if (backend !== "gpu") throw new SlidesError(`${id} has no log from a GPU to quote`);
    const caption = plain(`${tool} on ${device}, abridged`);
    return `${firstRecord(course.log(id), KERNEL)}\n\n###### ${caption}`;
  },

  parameters({ course }, id, ...names) {
    const cell = (name) => plain(parameter(course, id, name));
    return table(names.map(plain), [names.map(cell)]);
  },

  // What the program printed under the tool of its report.
  output({ course }, id, start, count = Infinity) {
    return fenced("text", linesFrom(course.report(id).program_output.trimEnd().split("\n"), start, count));
  },

  plain({ course }, id, start, count = Infinity) {
    const { program_output: output, device } = course.plainRun(id);
    const lines = linesFrom(output.trimEnd().split("\n"), start, count);
    return `${fenced("text", lines)}\n\n###### ${plain(`no tool, on ${device}`)}`;
  },

  // The reported line is marked.
  code({ course }, id, anchor, count) {
    const frame = course.report(id).findings[0]?.user_frame;
    return excerpt(course.file(id, KERNEL), anchor, count, frame?.file.endsWith(KERNEL) ? frame.line : null);
  },

  source({ course }, id, name, anchor, count) {
    return excerpt(course.file(id, name), anchor, count);
  },

  program({ course }, name, anchor, count) {
    return excerpt(path.join(course.root, "cases", "lessons", "programs", name), anchor, count);
  },

  diff({ course }, id, context = "2") {
    return hunks(course.rightFix(id, context));
  },

  tempting({ course }, id, first, ...rest) {
    return temptingFixes(course.wrongFixes(id), [first, ...rest], course.rightFix(id, 0));
  },

  upstream({ course }, id) {
    const [project, file, report] = ["project", "file", "report"].map((key) => course.setting(id, key));
    return `*Re-creates ${plain(file)} of ${plain(project)}: [the public report](${report})*`;
  },

  // `fits` names a printed offset, and its first word labels it. The other is the report's own.
  wrap({ course, files }, id, fits) {
    const { relation, distance, size, block } = course.report(id).findings[0] ?? {};
    if (relation !== "before") throw new SlidesError(`${id} reports no access before an allocation`);
    const right = { name: fits.split(" ")[0].replace(/\d+/, " $&"), value: Number(parameter(course, id, fits)) };
    const file = `diagrams/${id}-wrap.svg`;
    files.set(file, numberLine(right, { name: `block ${block[0]}`, value: -distance / size }));
    return `![An offset wraps on the number line](${file})`;
  },

  screenshot({ course, screenshots }, id, page) {
    const [name, words] = page === "inspect" ? [page, "Inspect"] : [`page${page}`, `Page ${page} of the viewer`];
    const file = `screenshots/${id}-${name}.png`;
    screenshots.set(file, (to) => course.screenshot(id, page, to));
    return `![${words}, on ${plain(course.setting(id, "title"))}](${file})`;
  },
};

/**
 * The deck with each region written anew. Adds the pictures that it needs to `context.files` (path
 * to text) and `context.screenshots` (path to a function that takes it).
 */
export function refreshRegions(name, markdown, context) {
  const output = [];
  let openedAt = 0;
  markdown.split("\n").forEach((line, i) => {
    const fail = (message, code) => new SlidesError(`${name}:${i + 1}: ${message}`, code);
    if (line.startsWith("[from]:")) {
      if (openedAt) throw fail(`the region of line ${openedAt} has no [end]`);
      const words = line.match(/^\[from\]: # "(.*)"$/)?.[1].match(/'[^']*'|\S+/g) ?? [];
      const [source, ...args] = words.map((word) => word.replace(/^'(.*)'$/, "$1"));
      if (!Object.hasOwn(SOURCES, source)) {
        throw fail(`a region comes from one of: ${Object.keys(SOURCES).join(", ")}`);
      }
      const needed = SOURCES[source].length - 1;
      if (args.length < needed) throw fail(`"${source}" takes at least ${needed} more words`);
      try {
        output.push(line, "", SOURCES[source](context, ...args), "");
      } catch (error) {
        throw error instanceof SlidesError ? fail(error.message, error.exitCode) : error;
      }
      openedAt = i + 1;
    } else if (line === "[end]: #") {
      if (!openedAt) throw fail("[end] closes no region");
      openedAt = 0;
      output.push(line);
    } else if (!openedAt) {
      output.push(line);
    }
  });
  if (openedAt) throw new SlidesError(`${name}:${openedAt}: this region has no [end]`);
  return output.join("\n");
}
