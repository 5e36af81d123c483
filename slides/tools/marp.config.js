import { fileURLToPath } from "node:url";

import { MARK } from "./excerpts.js";

// What someone typed in a session: after a prompt, or as cuda-gdb echoes a batch's command.
const PROMPT = /^(\$ |\(casebook\) |\+[a-z])/;

// The largest type, in pixels, at which the code fits its part of a slide. Below the least size
// that a room can read, lines wrap instead.
function fontSize(lines) {
  const byWidth = 1100 / (0.6 * Math.max(...lines.map((line) => line.length + 1)));
  const byHeight = 365 / (1.4 * lines.length);
  return Math.max(17, Math.min(24, byWidth, byHeight)).toFixed(1);
}

// Gives each line of code a box of its own, so that the theme can colour whole lines.
function highlightRows(highlight, code, language) {
  const row = (kind, gutter, text) =>
    `<span class="row ${kind}"><span class="gutter">${gutter}</span>${text}</span>`;
  const lines = code.replace(/\n$/, "").split("\n");
  const rows = lines.map((line) => {
    if (language === "diff") {
      const kind = { "+": "added", "-": "removed" }[line[0]] ?? "";
      return row(kind, `${line.slice(0, 1)} `, highlight(line.slice(1), "cpp"));
    }
    const gutter = language === "cpp" ? (line.match(`^[ ${MARK}] +\\d+`)?.[0] ?? "") : "";
    const text = highlight(line.slice(gutter.length), language === "picture" ? "text" : language);
    if (language === "text" && PROMPT.test(line)) return row("typed", "", text);
    return row(gutter.startsWith(MARK) ? "marked" : "", gutter.replace(MARK, " "), text);
  });
  return `<span class="rows" style="--fitted: ${fontSize(lines)}px">${rows.join("")}</span>`;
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
