// A region of a deck is written by the build, from the source that its first line names:
//
//   [from]: # "diff case07"
//   ...
//   [end]: #
//
// The markers are unused link definitions, which neither Marp nor a code host shows. HTML comments
// would turn up in the speaker notes.
import fs from "node:fs";

import { run, SlidesError } from "./course.js";
import { fenced, firstRecord, hunks, numbered, plain, table } from "./excerpts.js";
import { numberLine } from "./number_line.js";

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

// Each takes the course, the files that go with the deck, and the marker's words.
const SOURCES = {
  modules({ course }) {
    const row = ({ title, summary }, i) => [`${i + 1}. ${plain(title)}`, plain(summary)];
    return table(["Module", "What it teaches"], course.modules().map(row));
  },

  module({ course }, name) {
    const { title, summary, cases } = courseModule(course, name);
    const item = (id, i) =>
      `${i + 1}. ${plain(course.setting(id, "title"))} *from ${plain(course.setting(id, "project"))}*`;
    return `# ${plain(title)}\n\n${plain(summary)}\n\n${cases.map(item).join("\n")}`;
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

  // What the program printed, from the line that starts with `start`.
  output({ course }, id, start) {
    const lines = course.report(id).program_output.trimEnd().split("\n");
    const first = lines.findIndex((line) => line.startsWith(start));
    if (first < 0) throw new SlidesError(`${id} printed no line that starts with "${start}"`);
    return fenced("text", lines.slice(first));
  },

  // `count` lines, from the first that holds `anchor`. The reported line is marked.
  code({ course }, id, anchor, count) {
    const lines = fs.readFileSync(course.file(id, KERNEL), "utf8").trimEnd().split("\n");
    const first = lines.findIndex((line) => line.includes(anchor)) + 1;
    if (first === 0) throw new SlidesError(`${id}: no line of ${KERNEL} holds "${anchor}"`);
    const frame = course.report(id).findings[0]?.user_frame;
    const marked = frame?.file.endsWith(KERNEL) ? frame.line : null;
    return numbered(lines, first, first + Number(count) - 1, marked);
  },

  diff({ course }, id, context = "2") {
    const files = [course.file(id, KERNEL), course.file(id, "fixed.cu")];
    return hunks(run("diff", ["-w", `-U${context}`, ...files], { accept: [1] }));
  },

  tempting({ course }, id) {
    const rows = course.wrongFixes(id).map(({ title, reason }) => [plain(title), plain(reason)]);
    return table(["Tempting fix", "Why the check rejects it"], rows);
  },

  upstream({ course }, id) {
    const [project, file, report] = ["project", "file", "report"].map((key) => course.setting(id, key));
    return `*Re-creates ${plain(file)} of ${plain(project)}: [the public report](${report})*`;
  },

  // `fits` and `wrapped` name two printed offsets; the first word of each labels it.
  wrap({ course, files }, id, fits, wrapped) {
    const point = (name) => ({ name: name.split(" ")[0], value: Number(parameter(course, id, name)) });
    const file = `diagrams/${id}-wrap.svg`;
    files.set(file, numberLine(point(fits), point(wrapped)));
    return `![An offset wraps on the number line](${file})`;
  },

  screenshot({ course, screenshots }, id, page) {
    const file = `screenshots/${id}-page${page}.png`;
    screenshots.set(file, (to) => course.screenshot(id, page, to));
    return `![Page ${page} of the viewer, on ${plain(course.setting(id, "title"))}](${file})`;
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
