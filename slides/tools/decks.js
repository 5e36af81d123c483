// The decks and timetables of slides/, and whether the decks cover the course.
import fs from "node:fs";
import path from "node:path";

import { SlidesError } from "./course.js";
import { splitByCase, splitSlides } from "./deck.js";
import { parseTimetable } from "./timetable.js";

export class Decks {
  constructor(folder, course) {
    this.folder = folder;
    this.course = course;
    const names = fs.readdirSync(folder).filter((name) => /^\d+-.*\.md$/.test(name));
    this.names = names.sort((a, b) => parseInt(a) - parseInt(b));
  }

  /** The deck of a module, "opening" or "closing". It is undefined if there is none. */
  #text(topic) {
    const name = this.names.find((file) => file.replace(/^\d+-/, "") === `${topic}.md`);
    return name && fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  /** All the slides that a workshop can be made of. */
  library() {
    return {
      opening: splitSlides(this.#text("opening")),
      closing: splitSlides(this.#text("closing")),
      modules: this.course.modules().map((module) => ({ ...module, deck: splitByCase(this.#text(module.name) ?? "") })),
    };
  }

  /** One of timetables/ by its name, or else any file. */
  timetable(name) {
    const folder = path.join(this.folder, "timetables");
    const shipped = fs.readdirSync(folder).map((file) => path.basename(file, ".txt"));
    const file = shipped.includes(name) ? path.join(folder, `${name}.txt`) : name;
    if (!fs.existsSync(file) || !fs.statSync(file).isFile()) {
      throw new SlidesError(`the timetable "${name}" is no file, and not one of: ${shipped.join(", ")}`);
    }
    return parseTimetable(name, fs.readFileSync(file, "utf8"));
  }

  /** Each module needs a deck, with its whole lesson and an exercise on each of its cases. */
  gaps() {
    return this.course.modules().flatMap(({ name, cases }) => {
      const deck = this.#text(name);
      if (!deck) return [`the module ${name} has no deck`];
      const quoted = this.#text("opening") + deck;
      const parts = this.course.lesson(name).parts.map((_, i) => `lesson ${name} ${i + 1}`);
      return [
        ...parts.filter((part) => !quoted.includes(`"${part}"`)).map((part) => `no deck has the region "${part}"`),
        ...cases.filter((id) => !deck.includes(`casebook start ${id}`)).map((id) => `the deck of ${name} has no exercise on ${id}`),
      ];
    });
  }
}
