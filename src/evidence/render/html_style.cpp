#include "evidence/render/html_parts.hpp"

namespace casebook::evidence {

std::string_view html_style() {
  return R"css(
:root { color-scheme: light dark; --page: #f5f6f8; --panel: #fff; --inset: #f1f3f6; --text: #1c2330;
  --quiet: #5a6577; --rule: #d9dee6; --accent: #1d5fd1; --bad: #c22b30; --bad-bg: #fde8e8;
  --warn: #8a5a00; --warn-bg: #fff3d4; --good: #17703a; --good-bg: #e1f5e6; --accent-bg: #e4edfd;
  --keyword: #8a2fb8; --type: #1d5fd1; --cuda: #087a78; --number: #a84a00; --string: #17703a;
  --mono: "JetBrains Mono", ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
@media screen and (prefers-color-scheme: dark) { :root { --page: #11151c; --panel: #1a202a;
  --inset: #232a36; --text: #e3e8f0; --quiet: #9aa6b8; --rule: #333c4b; --accent: #7fb0ff;
  --bad: #ff8585; --bad-bg: #47232a; --warn: #f2c45f; --warn-bg: #3d3319; --good: #7ddb98;
  --good-bg: #1b3a28; --accent-bg: #1f3252; --keyword: #d3a1f5; --type: #7fb0ff; --cuda: #5fd6cf;
  --number: #f5b073; --string: #7ddb98; } }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { margin: 0 auto; padding: 1.5rem; max-width: 84rem; background: var(--page);
  color: var(--text); font: 16px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere;
  font-variant-ligatures: none; -webkit-text-size-adjust: 100%; }
h1 { margin: 0; font-size: 1.7rem; line-height: 1.25; }
h2 { grid-area: title; display: flex; justify-content: space-between; margin: 0 0 .6rem;
  font-size: 1.05rem; color: var(--accent); }
h2 span { color: var(--bad); font-family: var(--mono); }
h3 { margin: 1.3rem 0 .4rem; font-size: .95rem; }
p, ul, ol { margin: .5rem 0; max-width: 52rem; }
ul, ol { padding-left: 1.5rem; }
li ul, li ol { margin: 0; }
nav { display: flex; flex-wrap: wrap; gap: .4rem; margin-top: .8rem; }
nav a { padding: .3rem .8rem; border-radius: 1rem; background: var(--accent-bg);
  color: var(--accent); text-decoration: none; font-size: .9rem; }
section { margin-top: 1.2rem; padding: 1.2rem; background: var(--panel); border-radius: .7rem;
  border: 1px solid var(--rule); }
.headline { margin-top: 0; font-size: 1.3rem; font-weight: 650; line-height: 1.3; }
.quiet, figcaption, summary { color: var(--quiet); font-size: .9rem; }
.warning { padding: .5rem .8rem; border-radius: .4rem; background: var(--warn-bg); color: var(--warn); }
p code, li code { padding: 0 .2em; border-radius: .25rem; background: var(--inset);
  font: .88em var(--mono); font-variant-ligatures: none; }
#conclusion dl, #conclusion dd { margin: 0; min-width: 0; }
#conclusion dl > div { margin-top: .7rem; padding-left: .8rem; border-left: 4px solid var(--tone); }
#conclusion dt { color: var(--tone); font-weight: 650; }
#conclusion p, #conclusion ul, #conclusion ol { margin: 0 0 .25rem; }
#conclusion pre, #conclusion .code { margin: .3rem 0; }
.statement { font-weight: 650; }
.bad { --tone: var(--bad); }
.caution { --tone: var(--warn); }
.good { --tone: var(--good); }
.lively { --tone: var(--accent); }
.dull { --tone: var(--quiet); }
pre, .code, .frames, .values { font: 12.5px/1.6 var(--mono); font-variant-ligatures: none; }
pre { margin: .6rem 0; padding: .7rem .9rem; border-radius: .5rem; background: var(--inset);
  white-space: pre-wrap; }
summary { cursor: pointer; }
.cards { display: flex; flex-wrap: wrap; gap: .5rem; margin: .6rem 0; }
.cards div { flex: 1 1 auto; min-width: 8rem; padding: .5rem .8rem; border-radius: .5rem;
  border: 1px solid var(--rule); break-inside: avoid; }
.cards dt, .cards small { display: block; color: var(--quiet); font: .8rem Inter, system-ui, sans-serif; }
.cards dd { margin: 0; font: 600 .95rem/1.6 var(--mono); font-variant-ligatures: none; }
.code { margin: .6rem 0; border: 1px solid var(--rule); border-radius: .5rem; overflow: hidden; }
.file { padding: .4rem .8rem; background: var(--inset); font-weight: 600; }
.file small { color: var(--quiet); font-weight: 400; }
.line { display: flex; min-width: 0; }
.line > i { flex: none; width: 3.6em; padding-right: .9em; text-align: right; font-style: normal;
  color: var(--quiet); user-select: none; white-space: nowrap; }
.line > code { flex: 1; min-width: 0; font: inherit; white-space: pre-wrap;
  padding-left: 6ch; text-indent: -6ch; }
.line > b { flex: none; max-width: 30%; padding: 0 .6em; font-size: .85em; user-select: none; }
.code summary, .gap { padding-left: 3.6em; background: var(--inset); font-size: 1em; color: var(--quiet); }
.note { margin: .2rem .6rem .3rem 3.6em; padding: .2rem .6rem; border-left: 3px solid var(--accent);
  background: var(--accent-bg); font: .9rem/1.5 Inter, system-ui, sans-serif; }
.note > * { margin: .2rem 0; }
.line.fault, .line.origin, .line.removed { background: var(--bad-bg); }
.line.related { background: var(--warn-bg); }
.line.step { background: var(--accent-bg); }
.line.added { background: var(--good-bg); }
.line.absent { background: var(--inset); }
.fault > b, .origin > b { color: var(--bad); }
.related > b { color: var(--warn); }
.step > b { color: var(--accent); }
.keyword, .preprocessor { color: var(--keyword); }
.type { color: var(--type); }
.cuda { color: var(--cuda); }
.number { color: var(--number); }
.string { color: var(--string); }
.comment, .library { color: var(--quiet); }
.frames { list-style: none; padding: 0; }
.frames li { padding: .1rem .6rem; border-left: 3px solid var(--rule); }
.frames .user { border-color: var(--bad); font-weight: 600; }
.trace { margin: .5rem 0; padding: .5rem .8rem; border: 1px solid var(--rule); border-radius: .5rem;
  border-left: 4px solid var(--accent); break-inside: avoid; }
.trace.origin { border-left-color: var(--bad); }
.trace p { margin: .1rem 0; }
.trace > .code { margin: .4rem 0 .2rem; align-self: start; }
.badge { margin-left: .5rem; padding: 0 .5rem; border-radius: 1rem; background: var(--bad-bg);
  color: var(--bad); font-size: .85rem; font-weight: 600; }
.values span { display: inline-block; margin: .2rem .3rem 0 0; padding: 0 .4rem;
  border-radius: .3rem; background: var(--inset); }
.values .wrong { background: var(--bad-bg); }
figure { margin: 1rem 0; break-inside: avoid; }
.wide { overflow-x: auto; }
svg { display: block; max-width: 100%; overflow: visible; }
.address line { stroke: var(--quiet); }
.address rect { fill: var(--accent-bg); stroke: var(--accent); }
.address text { fill: var(--quiet); font-size: 11px; text-anchor: middle; }
.address .allocation { fill: var(--accent); font-size: 13px; }
.address text.hit { fill: var(--bad); font-size: 13px; font-weight: 600; }
.address line.hit { stroke: var(--bad); stroke-width: 2; }
.address .start { text-anchor: start; }
.address .end { text-anchor: end; }
.cells rect { fill: var(--rule); }
.address circle, .cells .hit { fill: var(--bad); }
.timeline { font: 12.5px Inter, system-ui, sans-serif; --ink: var(--text);
  --wash: var(--inset); }
.timeline .dim { --ink: var(--quiet); --wash: var(--panel); }
.timeline .fault, .timeline .missing { --ink: var(--bad); --wash: var(--bad-bg); }
.timeline .here, .timeline .edge { --ink: var(--accent); --wash: var(--accent-bg); }
.timeline text, .timeline polygon, .timeline circle, .timeline rect.post { fill: var(--ink); }
.timeline .fault text, .timeline .here text { font-weight: 600; }
.timeline rect { fill: var(--wash); stroke: var(--ink); stroke-opacity: .5; }
.timeline .fault rect, .timeline .here rect { stroke-width: 2; stroke-opacity: 1; }
.timeline polyline { fill: none; stroke: var(--ink); stroke-width: 1.5; }
.timeline .track polyline { stroke: var(--quiet); stroke-width: 1; stroke-opacity: .55; }
.timeline .barrier polyline { stroke-width: 5; }
.timeline .missing polyline { stroke-width: 2; stroke-dasharray: 5 4; }
.sides { display: none; grid-template-columns: 1fr 1fr; }
@media screen and (min-width: 1050px) {
  .panes { display: grid; grid-template: "title title" auto "source lead" auto "source rest" 1fr
    / minmax(0, 3fr) minmax(0, 2fr); column-gap: 1.5rem; }
  .lead { grid-area: lead; }
  .rest { grid-area: rest; }
  .source { grid-area: source; align-self: start; position: sticky; top: 0; }
  #conclusion dl > div { display: grid; grid-template-columns: 8rem minmax(0, 1fr); }
  .lead > .trace { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    column-gap: 1.5rem; }
  .lead > .trace > div { grid-area: 1 / 2; }
  .lead > .trace > .code { grid-area: 1 / 1; }
  .panes .trace { display: block; }
  .sides { display: grid; }
  .sides + .code { display: none; } }
@media screen and (max-width: 600px) { body { padding: .6rem; } section { padding: .7rem; }
  h1 { font-size: 1.35rem; } .wide svg { max-width: none; zoom: .85; }
  pre, .code, .frames { font-size: 11.5px; } .line > i { width: 3em; padding-right: .6em; } }
@media print { body { padding: 0; background: none; font-size: 10.5pt; }
  nav, .raw { display: none; } section { padding: 0; border: 0; }
  pre, .code, .frames { font-size: 8.5pt; } h2 { border-bottom: 1px solid var(--rule); }
  h2, h3, .headline, .file { break-after: avoid; } .line { break-inside: avoid; } }
)css";
}

}  // namespace casebook::evidence
