// Cuts code and logs down to what fits a slide. Text in, Markdown out.

/** Starts the line of code that a report names. */
export const MARK = ">";

const LOG_WIDTH = 92;

/** Plain text as Markdown, keeping what the author put in backticks. */
export function plain(text) {
  const escape = (part, i) => part.replace(i % 2 ? /\|/g : /[\\*_<>[\]|&`]/g, "\\$&");
  return text.split(/(`[^`]+`)/).map(escape).join("");
}

/** A user's words on one line, with every sign as itself. */
export function literal(text) {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

export function fenced(language, lines) {
  const runs = lines.join("\n").match(/`+/g) ?? [];
  const fence = "`".repeat(Math.max(2, ...runs.map((ticks) => ticks.length)) + 1);
  return [fence + language, ...lines.map((line) => line.trimEnd()), fence].join("\n");
}

export function table(head, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  return [line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n");
}

/** The text of a module's first slide, with the cases that `ids` names. */
export function moduleTitle(course, { title, summary }, ids) {
  const item = (id, i) =>
    `${i + 1}. ${plain(course.setting(id, "title"))} *from ${plain(course.setting(id, "project"))}*`;
  return `# ${plain(title)}\n\n${plain(summary)}\n\n${ids.map(item).join("\n")}`;
}

export function dedent(lines) {
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  return lines.map((line) => line.slice(Math.min(...indents)));
}

/** Lines `first` to `last` of a source, with their true numbers. */
export function numbered(lines, first, last, marked) {
  const rows = dedent(lines.slice(first - 1, last)).map((text, i) => {
    const number = first + i;
    return `${number === marked ? MARK : " "}${String(number).padStart(3)}  ${text}`;
  });
  return fenced("cpp", rows);
}

/** The lines of each hunk of a unified diff, which may be of several files. Blank ones go. */
export function hunkLines(diff) {
  const bodies = diff.replace(/^--- .*\n\+\+\+ .*\n/gm, "").split(/^@@.*\n/m).slice(1);
  return bodies.map((body) => body.split("\n").filter((line) => line.slice(1).trim()));
}

/** The hunks of a unified diff, without their headers. */
export function hunks(diff) {
  const rows = hunkLines(diff);
  return fenced("diff", rows.flatMap((lines, i) => (i ? [" ...", ...lines] : lines)));
}

/** Argument lists, code offsets and long template arguments go; nothing is reworded. */
export function shorten(line) {
  let text = line.replace(/^=+ ?/, "").replace(/\+0x[0-9a-f]+| \[0x[0-9a-f]+\].*|\[clone .*?\)\] /g, "");
  text = text.replace(/(?<=[\w>])\(.*\)( const)?(?= in \S+:\d+)/, "");
  if (text.length > LOG_WIDTH) text = text.replace(/<.*>/, "<...>");
  return text.replace(/^ {4,}/, "    ");
}

/** A sanitizer log's first record and its summary. Of the frames, only `ownFile`'s stay. */
export function firstRecord(log, ownFile) {
  const lines = log.split("\n").filter((line) => line.startsWith("=========")).slice(1);
  const summaries = lines.filter((line) => / SUMMARY: /.test(line) && !/not printed/.test(line));
  const isBody = (line) => /^=+ {2}/.test(line);
  const start = lines.findIndex((line, i) => isBody(lines[i + 1] ?? ""));
  const end = lines.findIndex((line, i) => i > start && !isBody(line));
  const record = start < 0 ? [] : lines.slice(start, end < 0 ? undefined : end);
  const hasDeviceLine = record.some((line) => / at .* in \S+:\d+/.test(line));
  const isWanted = (line) => {
    if (/Host Frame|Saved host/.test(line) && hasDeviceLine) {
      return !record.some((other) => !/Host Frame/.test(other) && other.includes(`${ownFile}:`)) &&
        line.includes(`${ownFile}:`);
    }
    return /Frame:/.test(line) ? line.includes(`${ownFile}:`) : /[^= ]/.test(line);
  };
  return fenced("text", [...new Set([...record.filter(isWanted), ...summaries].map(shorten))]);
}
