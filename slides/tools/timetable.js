// Reads a timetable, or a list of cases, and works out when each of its steps begins.
import { SlidesError } from "./course.js";
import { hasClass } from "./deck.js";
import { plain, table } from "./excerpts.js";

const MINUTES_FOR_A_SLIDE = 2;
const MINUTES_AROUND_AN_EXERCISE = 5;
const PAUSES = { break: "Break", lunch: "Lunch" };

/** Minutes after midnight. */
export function parseTime(text) {
  const [, hours, minutes] = text.match(/^([01]?\d|2[0-3]):([0-5]\d)$/) ?? [];
  if (!hours) throw new SlidesError(`"${text}" is no time of day, such as 9:00 or 13:30`);
  return 60 * Number(hours) + Number(minutes);
}

export const clock = (minutes) => `${Math.floor(minutes / 60) % 24}:${String(minutes % 60).padStart(2, "0")}`;

/** "7", "case07" and "case07_kv_cache_store" all give "case07". */
function caseId(word) {
  const digits = word.match(/^(?:case)?(\d+)(?:_\w+)?$/)?.[1];
  return digits && `case${String(Number(digits)).padStart(2, "0")}`;
}

function parseStep(line) {
  const [word, value, ...rest] = line.split(/\s+/);
  if (caseId(word) && !value) return { kind: "case", id: caseId(word) };
  if (word === "opening" && (!value || value === "short") && !rest.length) {
    return { kind: word, isShort: Boolean(value) };
  }
  if (Object.hasOwn(PAUSES, word) || word === "closing") {
    if (/^[1-9]\d{0,2}$/.test(value ?? "") && !rest.length) return { kind: word, minutes: Number(value) };
    throw new SlidesError(`"${word}" takes its minutes, as in "${word} 15"`);
  }
  const forms = "a case, opening [short], break N, lunch N, closing N, title TEXT or start H:MM";
  throw new SlidesError(`"${line}" is not one of: ${forms}`);
}

export function parseTimetable(name, text) {
  const timetable = { title: "Casebook", start: 0, steps: [] };
  text.split("\n").forEach((whole, i) => {
    const line = whole.trim();
    const where = `${name}:${i + 1}`;
    if (!line || line.startsWith("#")) return;
    try {
      const [, setting, value] = line.match(/^(title|start)\s+(.*)$/) ?? [];
      if (setting) timetable[setting] = setting === "start" ? parseTime(value) : value;
      else timetable.steps.push({ ...parseStep(line), where });
    } catch (error) {
      throw error instanceof SlidesError ? new SlidesError(`${where}: ${error.message}`) : error;
    }
  });
  if (!timetable.steps.some(({ kind }) => kind === "case")) throw new SlidesError(`${name} names no case`);
  return timetable;
}

/** The opening, then the cases of a list such as "7,6,case01". */
export function timetableOfCases(list) {
  const steps = list.split(",").map((word) => {
    const id = caseId(word.trim());
    if (!id) throw new SlidesError(`--cases: "${word}" is no case's number or name, as in --cases 7,6,case01`);
    return { kind: "case", id, where: "--cases" };
  });
  return { title: "Casebook", start: 0, steps: [{ kind: "opening", isShort: false }, ...steps] };
}

const roundedUp = (minutes) => Math.ceil(minutes / 5) * 5;
const minutesToShow = (slides) => roundedUp(slides.length * MINUTES_FOR_A_SLIDE);

function minutesOfCase(id, slides) {
  const exercise = slides.find((slide) => hasClass(slide, "exercise"));
  const minutes = exercise?.match(/\*\*(\d+) minutes:\*\*/)?.[1];
  if (!minutes) throw new SlidesError(`${id} has no exercise slide that gives its minutes`);
  return roundedUp(Number(minutes) + MINUTES_AROUND_AN_EXERCISE);
}

/**
 * Gives each step its `label`, its `slides`, and the minutes `from` and `to` which it runs. A case
 * also gets its `module`, and the first of a module the slides of its `lesson`.
 */
export function schedule({ start, steps }, { opening, closing, modules }) {
  const seen = new Set();
  const detail = (step) => {
    if (step.kind === "opening") {
      const isLeftOut = (slide) =>
        ["title", "course", ...(step.isShort ? ["further"] : [])].some((name) => hasClass(slide, name));
      const slides = opening.filter((slide) => !isLeftOut(slide));
      return { label: "Opening", slides, minutes: minutesToShow(slides) };
    }
    if (step.kind === "closing") return { label: "Your own bug", slides: closing };
    if (step.kind !== "case") return { label: PAUSES[step.kind], slides: [] };

    const module = modules.find(({ cases }) => cases.includes(step.id));
    if (!module) throw new SlidesError(`${step.where}: no module has a case named ${step.id}`);
    if (seen.has(step.id)) throw new SlidesError(`${step.where}: ${step.id} comes twice`);
    const slides = module.deck.cases.get(step.id) ?? [];
    const lesson = seen.has(module) ? null : module.deck.before.filter((slide) => !hasClass(slide, "title"));
    seen.add(step.id).add(module);
    const minutes = minutesToShow(lesson ?? []) + minutesOfCase(step.id, slides);
    return { label: module.title, module, lesson, slides, minutes };
  };
  let now = start;
  return steps.map((step) => {
    const detailed = { ...step, ...detail(step) };
    return { ...detailed, from: now, to: (now += detailed.minutes) };
  });
}

/** A row for each step. The cases of one module share one. */
export function scheduleRows(steps) {
  const rows = [];
  steps.forEach(({ from, label, module, id }, i) => {
    if (module && steps[i - 1]?.module === module) rows.at(-1)[1] += `, ${id}`;
    else rows.push([clock(from), module ? `${plain(label)}: ${id}` : label]);
  });
  return [...rows, [clock(steps.at(-1).to), "End"]];
}

export const scheduleTable = (rows) => table(["From", "What"], rows);
