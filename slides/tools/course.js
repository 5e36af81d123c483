// What the slides may quote: the cases' files, and their packs as `casebook` reads them.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { splitSlides } from "./deck.js";

/** How the sentence below a lesson's title begins. */
export const AIM = "You will learn to";

const LAST_EVIDENCE_PAGE = 3;

/** A mistake that the user can put right. `exitCode` follows casebook's: 2 input, 3 environment. */
export class SlidesError extends Error {
  constructor(message, exitCode = 2) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** Runs a program with no shell, and gives its standard output. */
export function run(program, args, { accept = [0], ...options } = {}) {
  const stdio = [options.input ? "pipe" : "ignore", "pipe", "pipe"];
  const result = spawnSync(program, args, { encoding: "utf8", stdio, ...options });
  if (result.error) throw new SlidesError(`cannot run ${program}: ${result.error.message}`, 3);
  if (!accept.includes(result.status)) {
    const message = `${path.basename(program)} ${args.join(" ")} failed\n${result.stderr ?? ""}`;
    throw new SlidesError(message.trim(), result.status === 2 ? 2 : 3);
  }
  return result.stdout;
}

export class Course {
  #reports = new Map();

  /** `workspace` is an empty folder, so that nobody's progress shows on a slide. */
  constructor(root, casebook, workspace) {
    this.root = root;
    this.casebook = casebook;
    this.environment = {
      ...process.env,
      NO_COLOR: "1",
      CASEBOOK_CASES: path.join(root, "cases"),
      CASEBOOK_WORKSPACE: workspace,
    };
  }

  /** The folder name of a case, from its start: "case07". */
  fullName(id) {
    const names = fs.readdirSync(path.join(this.root, "cases"));
    const name = names.find((candidate) => candidate.startsWith(`${id}_`));
    if (!name) throw new SlidesError(`no case is named ${id}`);
    return name;
  }

  file(id, name) {
    return path.join(this.root, "cases", this.fullName(id), name);
  }

  wrongFixes(id) {
    const folder = path.join(this.root, "solutions", this.fullName(id), "wrong");
    return fs.readdirSync(folder).sort().map((name) => {
      const patch = fs.readFileSync(path.join(folder, name), "utf8");
      const [title, reason] = patch.split(/\n\n|\n--- /);
      return { name: path.basename(name, ".patch"), title, reason: reason.replaceAll("\n", " "), patch };
    });
  }

  /** The shipped code against the fixed, as a unified diff with `context` lines. */
  rightFix(id, context) {
    // A case of several files has a folder with those that change.
    const folder = this.file(id, "fixed");
    const fixed = fs.existsSync(folder) ? fs.readdirSync(folder).sort().map((name) => `fixed/${name}`) : ["fixed.cu"];
    const diffOf = (name) => {
      const files = [path.basename(name).replace("fixed.cu", "broken.cu"), name].map((file) => this.file(id, file));
      return run("diff", ["-w", `-U${context}`, ...files], { accept: [0, 1] });
    };
    return fixed.map(diffOf).join("");
  }

  writeUp(id) {
    return this.#read("solutions", this.fullName(id), "README.md");
  }

  picture(id) {
    return this.#read("cases", this.fullName(id), "picture.txt").trimEnd().split("\n");
  }

  /** A module's lesson: what follows AIM in it, and its slides. */
  lesson(module) {
    const [first, ...rest] = splitSlides(this.#read("cases", "lessons", `${module}.md`));
    const [, aim, part] = first.match(/^# .*\n\n([^#]+)\n\n(## [^]*)$/) ?? [];
    if (!aim) throw new SlidesError(`the lesson ${module} must begin with a title, its aim and a "## " heading`);
    return { aim: aim.replaceAll("\n", " ").replace(`${AIM} `, ""), parts: [part, ...rest] };
  }

  cheatSheet() {
    return this.#read("cases", "lessons", "cheat-sheet.md").trim();
  }

  /** A session with the real tools, and the GPU that it ran on. */
  transcript(name) {
    const read = (file) => this.#read("cases", "lessons", "transcripts", name, file);
    return { text: read("runs/transcript.txt"), device: JSON.parse(read("pack.json")).runs[0].device };
  }

  /** What Inspect answers to each command, on the recording that the case ships. */
  inspect(id, commands) {
    const divider = "@@@";
    const input = commands.map((command) => `echo ${divider}\\n\n${command}\n`).join("");
    const output = run(this.casebook, ["inspect", this.fullName(id)], { env: this.environment, input });
    return output.split(`${divider}\n`).slice(1);
  }

  /** A one-line string of case.toml. Such strings are written as JSON writes them. */
  setting(id, key) {
    const toml = fs.readFileSync(this.file(id, "case.toml"), "utf8");
    const value = toml.match(new RegExp(`^${key} = (".*")`, "m"))?.[1];
    if (!value) throw new SlidesError(`${id}: case.toml has no one-line string "${key}"`);
    return JSON.parse(value);
  }

  /** The cases of each module of cases/path.toml, in order. */
  modules() {
    const toml = fs.readFileSync(path.join(this.root, "cases", "path.toml"), "utf8");
    return toml.split(/^\[\[module\]\]$/m).slice(1).map((table) => ({
      ...Object.fromEntries(
        [...table.matchAll(/^(\w+) = (".*")$/gm)].map(([, key, text]) => [key, JSON.parse(text)]),
      ),
      // Like Casebook, this passes over a name that has no folder.
      cases: [...table.matchAll(/"((case\d+)_\w+)"/g)]
        .filter(([, name]) => fs.existsSync(path.join(this.root, "cases", name)))
        .map(([, , id]) => id),
    }));
  }

  report(id) {
    if (!this.#reports.has(id)) this.#reports.set(id, JSON.parse(this.#show(id, "--json")));
    return this.#reports.get(id);
  }

  /** The run with no tool. */
  plainRun(id) {
    return JSON.parse(this.#show(id, "--json", "--tool", "none"));
  }

  log(id) {
    return this.#show(id, "--log");
  }

  screenshot(id, page, file) {
    // Presenting mode would hold a story's origin back, so only its type is imitated.
    const place = page === "inspect" ? ["--inspect"] : ["--page", page];
    const view = ["view", this.fullName(id), ...place, "--zoom", "1.3", "--screenshot", file];
    // On the pages of evidence, --review would add the notes that give the cause away.
    if (Number(page) > LAST_EVIDENCE_PAGE) view.push("--review");
    const hasDisplay = process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
    const [program, ...args] = [...(hasDisplay ? [] : ["xvfb-run", "-a"]), this.casebook, ...view];
    run(program, [...args, "--size", "1440x640", "--theme", "light"], { env: this.environment });
  }

  #read(...parts) {
    const file = path.join(this.root, ...parts);
    if (!fs.existsSync(file)) throw new SlidesError(`${path.join(...parts)} is missing`);
    return fs.readFileSync(file, "utf8");
  }

  #show(id, ...flags) {
    const pack = this.file(id, "evidence");
    return run(this.casebook, ["show", pack, ...flags], { env: this.environment });
  }
}
