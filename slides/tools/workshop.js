// Puts together the deck and the handout for one workshop, from the slides of the modules' decks.
import { AIM } from "./course.js";
import { hasClass, joinSlides, shownText } from "./deck.js";
import { fenced, literal, moduleTitle, plain } from "./excerpts.js";
import { clock, scheduleRows, scheduleTable } from "./timetable.js";

const MOST_BULLETS = 6;
const MOST_ROWS = 10;

const slide = (classes, ...blocks) => [`<!-- _class: ${classes} -->`, ...blocks].join("\n\n");
const bullets = (items) => items.map((item) => `- ${item}`).join("\n");
const casesOf = (steps) => steps.filter(({ kind }) => kind === "case");
const modulesOf = (steps) => [...new Set(casesOf(steps).map(({ module }) => module))];

/** As few parts as hold the items, of about one size. */
function evenParts(items, most) {
  const size = Math.ceil(items.length / Math.ceil(items.length / most));
  return items.flatMap((_, i) => (i % size ? [] : [items.slice(i, i + size)]));
}

function aims(course, steps) {
  return modulesOf(steps).map(({ name }) => course.lesson(name).aim);
}

/** `connection` is the trainer's own lines, such as the room's network and a login. */
function gettingStarted(steps, connection) {
  const commands = ["casebook doctor", `casebook start ${casesOf(steps)[0].id}`, "casebook check"];
  return [
    connection.length ? fenced("text", connection) : "Work on your own machine. You need no GPU.",
    "Try your set-up. In a checkout, type `./casebook`.",
    fenced("sh", commands),
    "The check should **fail**, since the kernel is broken. If it is *not judged*, ask for help.",
  ];
}

/** The rule that a case's slide on its fix draws from it. */
function moral({ slides }) {
  const fix = slides.find((candidate) => hasClass(candidate, "fix")) ?? "";
  return shownText(fix).match(/^> (\D.*)$/m)?.[1];
}

/** Holds the answers of the chosen cases, and of no other. */
export function workshopDeck(course, steps, { title, connection }) {
  const chosen = (module) => casesOf(steps).filter((step) => step.module === module);
  // A module's own last slide speaks of all its cases.
  const isWhole = (module) => chosen(module).length === module.cases.length;
  const morals = casesOf(steps).filter(({ module }) => !isWhole(module)).map(moral).filter(Boolean);

  const slidesOf = (step) => {
    if (step.kind === "opening" || step.kind === "closing") return step.slides;
    if (step.kind !== "case") return [slide("title", `# ${step.label}`, `We go on at ${clock(step.to)}.`)];
    const { module, lesson } = step;
    const heading = slide("title", moduleTitle(course, module, chosen(module).map(({ id }) => id)));
    const endsModule = isWhole(module) && step === chosen(module).at(-1);
    const endsCases = step === casesOf(steps).at(-1);
    return [
      ...(lesson ? [heading, ...lesson] : []),
      ...step.slides,
      ...(endsModule ? module.deck.after : []),
      ...evenParts(endsCases ? morals : [], MOST_BULLETS).map((part) => `## What to take with you\n\n${bullets(part)}`),
    ];
  };

  const slides = [
    slide("title", `# ${literal(title)}`, "Find the root cause of a CUDA bug."),
    ...evenParts(aims(course, steps), MOST_BULLETS).map((part) => `## ${AIM}\n\n${bullets(part)}`),
    ...evenParts(scheduleRows(steps), MOST_ROWS).map((part) => slide("dense", "## Schedule", scheduleTable(part))),
    ["## Get connected", ...gettingStarted(steps, connection)].join("\n\n"),
    ...steps.flatMap(slidesOf),
  ];
  return joinSlides(slides, { theme: "casebook", title });
}

function casePage(course, { id, slides }) {
  const part = (name) => slides.filter((candidate) => hasClass(candidate, name)).map(shownText).join("\n\n");
  const picture = fenced("picture", course.picture(id));
  return slide(
    "case",
    // The report would tell which tool to pick.
    (part("pick") || part("evidence")).replace(/^## /, `# ${id}: `),
    ...(part("exercise").includes(picture) ? [] : [picture]),
    part("exercise"),
    "#### What I expect, what I saw, and the cause",
  );
}

/** A4 pages, with what the room sees before each exercise and nothing that comes after it. */
export function handout(course, steps, { title, connection }) {
  const lessonPage = ({ name, title: heading }) => [`# ${plain(heading)}`, ...course.lesson(name).parts].join("\n\n");
  const cover = [`# ${literal(title)}`, `## ${AIM}`, bullets(aims(course, steps))];
  cover.push("## Schedule", scheduleTable(scheduleRows(steps)));
  cover.push("## Get connected", ...gettingStarted(steps, connection));
  // The first lesson has the method, which every workshop opens with.
  const [first] = course.modules();
  const hasFirst = modulesOf(steps).some(({ name }) => name === first.name);
  const pages = [
    cover.join("\n\n"),
    ...(hasFirst ? [] : [lessonPage(first)]),
    ...casesOf(steps).flatMap((step) => [...(step.lesson ? [lessonPage(step.module)] : []), casePage(course, step)]),
    slide("sheet", course.cheatSheet()),
  ];
  return joinSlides(pages, { theme: "handout", title: `${title}: handout` });
}

export function cheatSheet(course) {
  return joinSlides([slide("sheet alone", course.cheatSheet())], { theme: "handout", title: "Casebook: cheat sheet" });
}
