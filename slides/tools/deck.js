// Takes Markdown apart into slides, and puts slides together into a deck.

/** Calls `visit` with each line, and whether it is outside every block of code. */
function eachLine(markdown, visit) {
  let fence = null;
  for (const line of markdown.split("\n")) {
    const ticks = line.match(/^`{3,}/)?.[0];
    visit(line, !fence && !ticks);
    if (!fence) fence = ticks;
    else if (ticks?.startsWith(fence) && line === ticks) fence = null;
  }
}

export function splitSlides(markdown) {
  const slides = [[]];
  eachLine(markdown.replace(/^---\n.*?\n---\n/s, ""), (line, isProse) => {
    if (isProse && line === "---") slides.push([]);
    else slides.at(-1).push(line);
  });
  return slides.map((lines) => lines.join("\n").trim());
}

/** A slide's directive, such as "class", or "" if it has none. */
export function directive(slide, name) {
  return slide.match(new RegExp(`^<!-- _${name}: (.*) -->$`, "m"))?.[1] ?? "";
}

export const hasClass = (slide, name) => directive(slide, "class").split(" ").includes(name);

/** What the room sees: no speaker notes, directives or markers of regions. */
export function shownText(slide) {
  const kept = [];
  let inComment = false;
  eachLine(slide, (line, isProse) => {
    if (inComment || (isProse && line.startsWith("<!--"))) inComment = !line.includes("-->");
    else if (!isProse || !/^\[(from|end)\]: #/.test(line)) kept.push(line);
  });
  return kept.join("\n").trim();
}

/** The slides before the first case, those of each case, and those after the last. */
export function splitByCase(markdown) {
  const parts = { before: [], cases: new Map(), after: [] };
  for (const slide of splitSlides(markdown)) {
    const id = directive(slide, "header");
    if (id) parts.cases.set(id, [...(parts.cases.get(id) ?? []), slide]);
    else (parts.cases.size ? parts.after : parts.before).push(slide);
  }
  return parts;
}

/** `title` is the name of the browser's tab, or of the PDF. */
export function joinSlides(slides, { theme, title }) {
  const settings = ["marp: true", `theme: ${theme}`, "paginate: true", `title: ${JSON.stringify(title)}`];
  return ["---", ...settings, "---", "", slides.join("\n\n---\n\n"), ""].join("\n");
}
