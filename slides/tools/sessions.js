// Cuts sessions with a shell, cuda-gdb or Inspect down to what fits a slide. Nothing is reworded.
import { SlidesError } from "./course.js";
import { fenced, shorten } from "./excerpts.js";

const CHATTER = /^(\[(Thread|New Thread|Detaching) |Using host |Opening GPU |bash: line |\[exit status |$)/;
const SANITIZER_CHATTER = /^=+( COMPUTE-SANITIZER| +Saved host| +Host Frame| Target application|.* not printed| *$)/;

/** A debugger's line without a frame's arguments, or the hardware's part of a focus. */
function withoutDetails(line) {
  return line.replace(/ \(\w+=.*\)(?= at \S+:\d+$)/, "").replace(/, (device|warp) \d+.*\]$/, "]").replaceAll("\t", "  ");
}

/** The lines of a transcript that a slide has room for. */
export function sessionLines(text) {
  const lines = text.split("\n").filter((line) => !CHATTER.test(line) && !SANITIZER_CHATTER.test(line));
  return lines.map((line) => (line.startsWith("=====") ? shorten(line) : withoutDetails(line)));
}

export function inspectSession(commands, answers) {
  const lines = commands.flatMap((command, i) => {
    // Inspect tells of a command that failed on stderr.
    if (!answers[i]?.trim()) throw new SlidesError(`Inspect has no answer to "${command}"`);
    const answer = answers[i].split("\n").filter((line) => line && !line.startsWith("Breakpoint "));
    return [`(casebook) ${command}`, ...answer.map(withoutDetails)];
  });
  return fenced("text", lines);
}
