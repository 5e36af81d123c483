// What the slides may quote: the cases' files, and their packs as `casebook` reads them.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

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
  const stdio = ["ignore", "pipe", "pipe"];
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
      const [title, reason] = fs.readFileSync(path.join(folder, name), "utf8").split(/\n\n|\n--- /);
      return { title, reason: reason.replaceAll("\n", " ") };
    });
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
      cases: [...table.matchAll(/"(case\d+)_\w+"/g)].map((match) => match[1]),
    }));
  }

  report(id) {
    if (!this.#reports.has(id)) this.#reports.set(id, JSON.parse(this.#show(id, "--json")));
    return this.#reports.get(id);
  }

  log(id) {
    return this.#show(id, "--log");
  }

  screenshot(id, page, file) {
    const view = ["view", this.fullName(id), "--present", "--page", page, "--screenshot", file];
    // On the pages of evidence, --review would add the notes that give the cause away.
    if (Number(page) > LAST_EVIDENCE_PAGE) view.push("--review");
    const hasDisplay = process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
    const [program, ...args] = [...(hasDisplay ? [] : ["xvfb-run", "-a"]), this.casebook, ...view];
    run(program, [...args, "--size", "1440x640", "--theme", "light"], { env: this.environment });
  }

  #show(id, form) {
    const pack = this.file(id, "evidence");
    return run(this.casebook, ["show", pack, form], { env: this.environment });
  }
}
