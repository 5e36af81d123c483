import { fileURLToPath } from "node:url";

import { MARK } from "./excerpts.js";

// What someone typed in a session: after a prompt, or as cuda-gdb echoes a batch's command.
const PROMPT = /^(\$ |\(casebook\) |\+[a-z])/;

// In pixels. A log shares its slide with the symptom and the parameters.
const WIDTH = 1100;
const HEIGHT = 365;
const WRAPPED_LOG_HEIGHT = 250;
const LEAST_SIZE = 17;
const WRAPPED_SIZES = [22, 21, 20, 19];
// In columns: how far the theme indents the rest of a wrapped line.
const HANG = 7;

const isComment = (line) => /^[ +>-]? *\d* *\/\//.test(line);

// The largest type, in pixels, at which the code fits its part of a slide. A comment or a line of a
// log wraps where that allows larger type. Code wraps only below the least size that a room can read.
function fontSize(lines, language) {
  const isLog = language === "text";
  const columns = (size) => WIDTH / (0.6 * size) - 1;
  const fitsWrapped = (size) => {
    const long = lines.filter((line) => line.length > columns(size));
    const rows = lines.reduce((sum, line) => sum + Math.ceil((line.length || 1) / columns(size)), 0);
    const splitsWord = long.some((line) => line.split(" ").some((word) => word.length > columns(size) - HANG));
    if (splitsWord) return false;
    return (isLog || long.every(isComment)) && 1.4 * size * rows <= (isLog ? WRAPPED_LOG_HEIGHT : HEIGHT);
  };
  const byWidth = WIDTH / (0.6 * Math.max(...lines.map((line) => line.length + 1)));
  const unwrapped = Math.min(24, byWidth, HEIGHT / (1.4 * lines.length));
  const wrapped = unwrapped < 20 ? WRAPPED_SIZES.find(fitsWrapped) : undefined;
  return Math.max(LEAST_SIZE, unwrapped, wrapped ?? 0).toFixed(1);
}

// Gives each line of code a box of its own, so that the theme can colour whole lines.
function highlightRows(highlight, code, language) {
  const row = (kind, gutter, text) =>
    `<span class="row ${kind}"><span class="gutter">${gutter}</span>${text}</span>`;
  const lines = code.replace(/\n$/, "").split("\n");
  const rows = lines.map((line, i) => {
    if (language === "diff") {
      const kind = { "+": "added", "-": "removed" }[line[0]] ?? "";
      return row(kind, `${line.slice(0, 1)} `, highlight(line.slice(1), "cpp"));
    }
    const gutter = language === "cpp" ? (line.match(`^[ ${MARK}] +\\d+`)?.[0] ?? "") : "";
    const text = highlight(line.slice(gutter.length), language === "picture" ? "text" : language);
    const isTyped = PROMPT.test(line) || lines[i - 1]?.endsWith(" \\");
    if (language === "text" && isTyped) return row("typed", "", text);
    return row(gutter.startsWith(MARK) ? "marked" : "", gutter.replace(MARK, " "), text);
  });
  return `<span class="rows" style="--fitted: ${fontSize(lines, language)}px">${rows.join("")}</span>`;
}

export default {
  themeSet: ["../theme.css", "../handout.css"].map((file) => fileURLToPath(new URL(file, import.meta.url))),
  allowLocalFiles: true,
  options: {
    // Marp would fetch emoji and the fonts for maths from the network.
    emoji: { shortcode: false, unicode: false },
    math: false,
    // A lesson's lines are wrapped for a terminal.
    markdown: { breaks: false },
  },
  engine: ({ marp }) => {
    const highlight = marp.highlighter.bind(marp);
    marp.highlighter = (code, language) => highlightRows(highlight, code, language);
    return marp;
  },
};
