import assert from "node:assert/strict";
import { test } from "node:test";

import { directive, shownText, splitByCase, splitSlides } from "../../slides/tools/deck.js";
import { fenced } from "../../slides/tools/excerpts.js";
import { inspectSession, sessionLines } from "../../slides/tools/sessions.js";
import { temptingFixes } from "../../slides/tools/tempting.js";

const lines = (...rows) => rows.join("\n");
const patch = (...hunks) => `--- a.cu\n+++ a.cu\n${hunks.map((rows) => `@@ -1 +1 @@\n${lines(...rows)}\n`).join("")}`;
const fix = (name, ...hunks) => ({ name, title: `<${name}>`, reason: `Not ${name} -->`, patch: patch(...hunks) });
const WIDEN = ["-  int n;", "+  long n;"];
const RIGHT = patch(WIDEN, ["+  wait();"]);

test("a rule or a comment in a block of code is code", () => {
  const code = lines("````text", "---", "```", "<!-- kept -->", "````");
  assert.deepEqual(splitSlides(lines("---", "marp: true", "---", code, "---", "next")), [code, "next"]);
  assert.equal(shownText(lines("<!-- _class: a -->", '[from]: # "x"', code, "[end]: #", "<!--", "note", "-->")), code);
});

test("a deck falls into its lesson, its cases and its end", () => {
  const of = (id, name) => `<!-- _class: ${name} -->\n<!-- _header: ${id} -->`;
  const slides = ["lesson", of("case02", "evidence"), of("case02", "answer"), of("case01", "fix"), "end"];
  const { before, cases, after } = splitByCase(slides.join("\n---\n"));
  assert.deepEqual([before, [...cases.keys()], after], [["lesson"], ["case02", "case01"], ["end"]]);
  assert.deepEqual(cases.get("case02").map((slide) => directive(slide, "class")), ["evidence", "answer"]);
});

test("a wrong fix shows what is its own, and an added line shows its place", () => {
  const shown = temptingFixes([fix("a", WIDEN, ["   load();", "+  // why", "+  sleep();", "   use();"])], ["a"], RIGHT);
  assert.equal(shown, `### \\<a\\>\n\n${fenced("diff", [" load();", "+sleep();", " use();"])}\n\nNot a --\\>`);
});

test("two additions around one line show that line once", () => {
  const around = fix("a", ["   load();", "+  fence();", "   add();", "+  fence();", "   use();"]);
  const rows = [" load();", "+fence();", " add();", "+fence();", " use();"];
  assert.ok(temptingFixes([around], ["a"], RIGHT).includes(fenced("diff", rows)));
});

test("a wrong fix that is a part of the right one shows that part", () => {
  assert.match(temptingFixes([fix("half", WIDEN)], ["half"], RIGHT), /^-int n;\n\+long n;$/m);
});

test("the fixes that are not shown become one speaker note", () => {
  const slide = temptingFixes([fix("a", WIDEN), fix("b", WIDEN)], ["a"], RIGHT);
  assert.match(slide, /<!--\nAlso rejected:\n\n<b>\. Not b -- >\n-->$/);
});

test("fixes that would need small type are refused, and so is an unknown one", () => {
  const long = fix("long", Array(11).fill("+step();"));
  assert.throws(() => temptingFixes([long], ["long"], RIGHT), /take 11 rows, and a slide holds 10/);
  assert.throws(() => temptingFixes([long], ["short"], RIGHT), /no wrong fix is named short. There are: long/);
});

test("a session keeps its commands, the program's words and the tool's finding", () => {
  const step = lines(
    "$ compute-sanitizer ./app",
    "========= COMPUTE-SANITIZER",
    "total = 3",
    "========= Invalid __global__ read of size 4 bytes",
    "=========         Host Frame: main [0x10] in app",
    "========= ",
    "========= ERROR SUMMARY: 1 error",
  );
  const kept = ["$ compute-sanitizer ./app", "total = 3", "Invalid __global__ read of size 4 bytes", "ERROR SUMMARY: 1 error"];
  assert.deepEqual(sessionLines(step), kept);
});

test("Inspect's answers follow their commands, and a command that failed is an error", () => {
  const session = inspectSession(["bt"], ["#0  sum (at=<text> + 2, depth=6) at k.cu:42\n"]);
  assert.equal(session, fenced("text", ["(casebook) bt", "#0  sum at k.cu:42"]));
  assert.throws(() => inspectSession(["print gone"], [""]), /Inspect has no answer to "print gone"/);
});
