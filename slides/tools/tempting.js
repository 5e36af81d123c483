// Shows wrong fixes as code, in type that the back row can read.
import { SlidesError } from "./course.js";
import { dedent, fenced, hunkLines, plain } from "./excerpts.js";

// What one slide holds at the size that theme.css gives the class `tempting`.
const MOST_ROWS = 10;
const COLUMNS = 82;

const isChange = (line) => /^[+-]/.test(line);
const isCode = (line) => !/^\s*(\/\/|#include)/.test(line.slice(1));

/** Each run of changed lines, with the code of its hunk and its place there. */
function changesOf(patch) {
  return hunkLines(patch).flatMap((hunk) => {
    const code = hunk.filter(isCode);
    const changes = [];
    code.forEach((line, i) => {
      if (!isChange(line)) return;
      if (!isChange(code[i - 1] ?? "")) changes.push({ code, start: i, lines: [] });
      changes.at(-1).lines.push(line);
    });
    return changes;
  });
}

/** A wrong fix often has parts of the right one. Those are left out, unless they are all it has. */
function ownChanges(patch, rightFix) {
  const right = new Set(changesOf(rightFix).flatMap(({ lines }) => lines));
  const changes = changesOf(patch);
  const own = changes.filter(({ lines }) => !lines.every((line) => right.has(line)));
  return own.length ? own : changes;
}

/** A line that is only added says little without its place, so it gets `context` lines: 0 to 2. */
function withContext({ code, start, lines }, context) {
  const end = start + lines.length;
  const wanted = lines.every((line) => line.startsWith("+")) ? context : 0;
  const fits = (i) => code[i]?.trim().length < COLUMNS - 2;
  // A line below that would wrap is left out, and so is a signature above that would.
  const below = wanted > 1 && fits(end);
  const above = wanted > 0 && start > 0 && (fits(start - 1) || !code[start - 1].endsWith("{"));
  return { code, start: start - Number(above), end: end + Number(below) };
}

function rowsOf(changes, context) {
  const spans = [];
  for (const span of changes.map((change) => withContext(change, context))) {
    const last = spans.at(-1);
    if (last?.code === span.code && span.start <= last.end) last.end = span.end;
    else spans.push(span);
  }
  return spans.flatMap(({ code, start, end }, i) => {
    const shown = code.slice(start, end);
    const texts = dedent(shown.map((line) => line.slice(1)));
    return [...(i ? [" ..."] : []), ...shown.map((line, row) => line[0] + texts[row])];
  });
}

const height = (rows) => rows.reduce((sum, row) => sum + Math.ceil(row.length / COLUMNS), 0);

/** The fixes that `names` picks, with the others as speaker notes. `rightFix` is a unified diff. */
export function temptingFixes(fixes, names, rightFix) {
  const shown = names.map((name) => {
    const fix = fixes.find((candidate) => candidate.name === name);
    if (fix) return fix;
    throw new SlidesError(`no wrong fix is named ${name}. There are: ${fixes.map((f) => f.name).join(", ")}`);
  });
  const layouts = [2, 1, 0].map((context) =>
    shown.map(({ patch }) => rowsOf(ownChanges(patch, rightFix), context)),
  );
  const layout = layouts.find((blocks) => height(blocks.flat()) <= MOST_ROWS);
  if (!layout) {
    const needed = height(layouts.at(-1).flat());
    throw new SlidesError(`these fixes take ${needed} rows, and a slide holds ${MOST_ROWS}: name fewer or shorter ones`);
  }
  const blocks = shown.map(({ title, reason }, i) =>
    [`### ${plain(title)}`, fenced("diff", layout[i]), plain(reason)].join("\n\n"),
  );
  const others = fixes.filter((fix) => !shown.includes(fix)).map(({ title, reason }) => `${title}. ${reason}`);
  const notes = ["Also rejected:", ...others].join("\n\n").replaceAll("-->", "-- >");
  return [...blocks, ...(others.length ? [`<!--\n${notes}\n-->`] : [])].join("\n\n");
}
