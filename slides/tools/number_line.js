// Draws a 32-bit wrap from the offsets that a repro printed.

const LIMIT = 2 ** 31;
const toX = (value) => Math.round(500 + (value / LIMIT) * 440);

/** `fits` is an offset that is still right, and `wrapped` one that came out negative. */
export function numberLine(fits, wrapped) {
  const trueValue = wrapped.value + 2 * LIMIT;
  const [from, to] = [toX(trueValue), toX(wrapped.value)];
  const digits = (value) => value.toLocaleString("en-US").replace("-", "−");
  return `<svg xmlns="http://www.w3.org/2000/svg" width="1140" height="250" viewBox="0 0 1140 250">
  <title>An offset past the largest int wraps to a negative one</title>
  <style>text { font: 21px Inter, "Segoe UI", sans-serif; fill: #1b2330; text-anchor: middle }</style>
  <rect width="1140" height="250" fill="#fff"/>
  <rect x="${toX(-LIMIT)}" y="120" width="880" height="40" rx="6" fill="#dfeafb" stroke="#1f5fbf"/>
  <path d="M20 140H${toX(-LIMIT)}M${toX(LIMIT)} 140H1120M${toX(0)} 120v40" stroke="#5b6677"/>
  <text x="${toX(-LIMIT) - 14}" y="110">−2³¹</text>
  <text x="${toX(0)}" y="110">0</text>
  <text x="${toX(LIMIT) - 14}" y="110">2³¹</text>
  <text x="${toX(-LIMIT / 2)}" y="147">what an int holds</text>
  <path d="M${from} 128C${from} 10 ${to} 10 ${to} 116" fill="none" stroke="#b92a2a" stroke-width="3"/>
  <path d="M${to - 8} 112h16l-8 16z" fill="#b92a2a"/>
  <text x="${(from + to) / 2}" y="26" style="fill: #b92a2a; font-weight: 600">minus 2³²</text>
  <circle cx="${toX(fits.value)}" cy="140" r="9" fill="#17753f"/>
  <circle cx="${from}" cy="140" r="9" fill="#fff" stroke="#b92a2a" stroke-width="3"/>
  <circle cx="${to}" cy="140" r="9" fill="#b92a2a"/>
  <text x="${toX(fits.value) - 76}" y="196">${fits.name} fits</text>
  <text x="${toX(fits.value) - 76}" y="224">${digits(fits.value)}</text>
  <text x="${from + 60}" y="196">${wrapped.name} needs</text>
  <text x="${from + 60}" y="224">${digits(trueValue)}</text>
  <text x="${to + 20}" y="196">${wrapped.name} gets</text>
  <text x="${to + 20}" y="224">${digits(wrapped.value)}</text>
</svg>
`;
}
