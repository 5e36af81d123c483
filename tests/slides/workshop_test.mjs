// Runs slides/build as a trainer does, as far as the Markdown.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { directive, hasClass, shownText, splitSlides } from "../../slides/tools/deck.js";

const slides = fileURLToPath(new URL("../../slides", import.meta.url));
const out = fs.mkdtempSync(path.join(os.tmpdir(), "casebook-workshop-"));
after(() => fs.rmSync(out, { recursive: true }));

function run(...args) {
  const program = [path.join(slides, "tools", "main.js"), "--markdown", "--out", out];
  return spawnSync(process.execPath, [...program, ...args], { encoding: "utf8" });
}

function build(...args) {
  const { status, stdout, stderr } = run(...args);
  assert.equal(status, 0, stderr);
  const [deck, handout] = stdout.trimEnd().split("\n").map((file) => fs.readFileSync(file, "utf8"));
  return { deck, handout };
}

function timetable(...lines) {
  const file = path.join(out, "own.txt");
  fs.writeFileSync(file, lines.join("\n"));
  return file;
}

const casesIn = (deck) => [...new Set(splitSlides(deck).map((slide) => directive(slide, "header")))].filter(Boolean);

test("a deck has the chosen cases in their order, and names no other", () => {
  const { deck } = build("--cases", "26,case07,case01_adaptive_avg_pool");
  assert.deepEqual(casesIn(deck), ["case26", "case07", "case01"]);
  assert.doesNotMatch(deck, /RMS norm|Segmented sort|A raw pointer keeps nothing alive/);
  const headings = splitSlides(deck).slice(1, 4).map((slide) => slide.match(/^## (.*)/m)[1]);
  assert.deepEqual(headings, ["You will learn to", "Schedule", "Get connected"]);
  assert.match(deck, /^- A NaN spreads/m);
});

test("a module's lesson comes once, and its last slide only if all its cases came", () => {
  const count = (deck, text) => deck.split(text).length - 1;
  const [whole, part] = ["7,1,6,8,9", "7,1,6"].map((list) => build("--cases", list).deck);
  assert.equal(count(whole, "## Four questions for any report"), 1);
  assert.deepEqual([whole, part].map((deck) => count(deck, "A report with no thread is about the host")), [1, 0]);
});

test("the schedule adds up the minutes", () => {
  const { deck } = build("--timetable", timetable("# mine", "start 9:50", "case07", "6", "break 10", "closing 5"));
  const rows = ["9:50 | First reports: case07, case06", "10:20 | Break", "10:30 | Your own bug", "10:35 | End"];
  assert.ok(deck.includes(rows.map((row) => `| ${row} |`).join("\n")), deck);
  assert.match(deck, /We go on at 10:30\./);
});

test("each shipped timetable has every exercise in its handout, and no answer or note", () => {
  const names = fs.readdirSync(path.join(slides, "timetables")).map((file) => path.parse(file).name);
  assert.ok(names.includes("half-day"));
  for (const name of names) {
    const { deck, handout } = build("--timetable", name);
    for (const id of casesIn(deck)) assert.ok(handout.includes(`casebook start ${id}`), `${name}: ${id}`);
    for (const slide of splitSlides(deck).filter((one) => ["answer", "fix", "tempting"].some((c) => hasClass(one, c)))) {
      const [heading] = shownText(slide).split("\n");
      assert.ok(!handout.includes(heading), `${name}: ${heading}`);
    }
    assert.doesNotMatch(handout, /<!--(?! _class)|```diff|\(casebook\)/);
    assert.match(handout, /^# CUDA debugging on one page$/m);
  }
});

test("where the room picks the tool, the handout does not have its report", () => {
  const { deck, handout } = build("--cases", "11");
  assert.match(deck, /Invalid __shared__ write/);
  assert.doesNotMatch(handout, /Invalid __shared__ write/);
  assert.match(handout, /^# case11: [^]*^###### no tool/m);
});

test("a trainer's words stay text", () => {
  const words = ["--title", "<b>A</b>\n---\n`*x*`", "--connect", "```\n---\n<!-- _class: title -->"];
  const [plain, odd] = [[], words].map((flags) => build("--cases", "7", ...flags));
  for (const name of ["deck", "handout"]) {
    assert.equal(splitSlides(odd[name]).length, splitSlides(plain[name]).length);
    assert.ok(odd[name].includes("# \\<b\\>A\\<\\/b\\> \\-\\-\\- \\`\\*x\\*\\`\n"));
    assert.ok(odd[name].includes("````text\n```\n---\n<!-- _class: title -->\n````"));
  }
});

test("bad input is refused with its cause", () => {
  const refuses = (message, ...args) => {
    const { status, stderr } = run(...args);
    assert.equal(status, 2);
    assert.match(stderr, message);
  };
  refuses(/no module has a case named case99/, "--cases", "7,99");
  refuses(/case07 comes twice/, "--cases", "7,07");
  refuses(/"" is no case's number/, "--cases", "");
  refuses(/"25:00" is no time of day/, "--cases", "7", "--start", "25:00");
  refuses(/"week" is no file, and not one of: .*half-day/, "--timetable", "week");
  refuses(/own.txt:2: "break" takes its minutes/, "--timetable", timetable("7", "break soon"));
  refuses(/own.txt:1: "tea" is not one of/, "--timetable", timetable("tea"));
  refuses(/own.txt names no case/, "--timetable", timetable("opening"));
  refuses(/--timetable and --cases do not go together/, "--timetable", "day", "--cases", "7");
  refuses(/--title needs --timetable or --cases/, "--title", "x");
});
