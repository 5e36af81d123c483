import assert from "node:assert/strict";
import { test } from "node:test";

import { fenced, firstRecord, hunks, numbered, plain } from "../../slides/tools/excerpts.js";
import { numberLine } from "../../slides/tools/number_line.js";
import { refreshRegions } from "../../slides/tools/regions.js";

const course = { report: () => ({ parameters: [{ name: "two words", value: "a|b" }] }) };
const refresh = (...lines) => refreshRegions("deck.md", lines.join("\n"), { course });
const OPEN = `[from]: # "parameters case01 'two words'"`;
const END = "[end]: #";
const log = (...lines) => ["COMPUTE-SANITIZER", ...lines].map((line) => `========= ${line}`).join("\n");

test("a region is written anew, and the text around it is kept", () => {
  const deck = refresh("before", OPEN, "stale", END, "after");
  assert.equal(deck, `before\n${OPEN}\n\n| two words |\n| --- |\n| a\\|b |\n\n${END}\nafter`);
  assert.equal(refresh(deck), deck);
});

test("a mistake in a marker names its line, rather than swallowing slides", () => {
  assert.throws(() => refresh("", OPEN, "slides"), /deck.md:2: this region has no \[end\]/);
  assert.throws(() => refresh(OPEN, "slides", OPEN, END), /deck.md:3: the region of line 1/);
  assert.throws(() => refresh(END), /deck.md:1: \[end\] closes no region/);
  assert.throws(() => refresh('[from]: # "toString"', END), /deck.md:1: a region comes from one of/);
  assert.throws(() => refresh('[from]: # "code case01"', END), /"code" takes at least 3/);
  assert.throws(() => refresh('[from]: # "parameters case01 x"', END), /printed no parameter "x"/);
});

test("quoted text stays text", () => {
  assert.equal(plain("<b> __x__ `a_b`"), "\\<b\\> \\_\\_x\\_\\_ `a_b`");
  assert.equal(fenced("text", ["```"]), "````text\n```\n````");
});

test("code keeps its true line numbers, and the reported line is marked", () => {
  assert.equal(numbered(["a", "  b", "    c"], 2, 3, 3), "```cpp\n   2  b\n>  3    c\n```");
});

test("hunks lose their headers", () => {
  const diff = "--- a\n+++ b\n@@ -1 +1 @@\n-a;\n+b;\n@@ -9 +9 @@\n }\n+}\n";
  assert.equal(hunks(diff), "```diff\n-a;\n+b;\n ...\n }\n+}\n```");
});

test("a log is cut to its first record and its total", () => {
  const excerpt = firstRecord(
    log(
      "Invalid __global__ read of size 4 bytes",
      "    at copy(const float *, int)+0x60 in own.cu:17",
      "    Saved host backtrace up to driver entry point at kernel launch time",
      "        Host Frame: launch() in own.cu:30 [0x30] in app",
      "",
      "Invalid __global__ write of size 8 bytes",
      "    at copy(const float *, int)+0x70 in own.cu:18",
      "ERROR SUMMARY: 9 errors",
      "ERROR SUMMARY: 7 errors were not printed.",
    ),
    "own.cu",
  );
  const lines = ["Invalid __global__ read of size 4 bytes", "    at copy in own.cu:17"];
  assert.equal(excerpt, fenced("text", [...lines, "ERROR SUMMARY: 9 errors"]));
});

test("a clean log is its summary", () => {
  const summary = "ERROR SUMMARY: 0 errors";
  assert.equal(firstRecord(log(summary), "own.cu"), fenced("text", [summary]));
});

test("the number line gives the value that a wrapped offset should have had", () => {
  const picture = numberLine({ name: "a", value: 2147475424 }, { name: "b", value: -1946166051 });
  assert.match(picture, /2,348,801,245/);
});

test("the number line shows the block that the report names", () => {
  const findings = [{ relation: "before", distance: 400, size: 4, block: [36, 0, 0] }];
  const context = { course: { report: () => ({ findings, parameters: [{ name: "last", value: "8" }] }) }, files: new Map() };
  refreshRegions("deck.md", `[from]: # "wrap case01 last"\n${END}`, context);
  assert.match(context.files.get("diagrams/case01-wrap.svg"), /block 36 gets<\/text>\n.*>−100</);
});

test("a region takes one slide of a lesson, and says so if there is none", () => {
  const context = { course: { lesson: () => ({ parts: ["## One", "## Two"] }) } };
  const slide = (number) => refreshRegions("deck.md", `[from]: # "lesson intro ${number}"\n${END}`, context);
  assert.match(slide(2), /\n\n## Two\n\n/);
  assert.throws(() => slide(3), /deck.md:1: the lesson intro has no slide 3: it has 2/);
});
