const SYLLABLES = 'ba ri ton mel ka su ver lo an dra pe win cor ti mu sel ha gor ne fi'.split(' ');
const VOCABULARY = Array.from({ length: 4000 }, (_, index) =>
  [...index.toString(20)].map((digit) => SYLLABLES[Number.parseInt(digit, 20)]).join(''),
);

/** Seeded draws from the distributions that sites' figures follow. */
export function chance(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const next = () => {
    state = (Math.imul(state, 747796405) + 2891336453) >>> 0;
    const mixed = Math.imul((state >>> ((state >>> 28) + 4)) ^ state, 277803737);
    return (((mixed >>> 22) ^ mixed) >>> 0) / 2 ** 32;
  };
  const between = (low, high) => low + next() * (high - low);
  const normal = () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());
  /** From 0 to below `count`, with the low ones far likelier, as authors, brands and words are. */
  const skewed = (count) => Math.floor((count + 1) ** next()) - 1;
  const poisson = (mean) => {
    if (mean > 50) return Math.round(mean + normal() * Math.sqrt(mean));
    let count = 0;
    for (let product = next(); product > Math.exp(-mean); product *= next()) count += 1;
    return count;
  };
  return {
    between,
    skewed,
    poisson,
    happens: (probability) => next() < probability,
    pick: (choices) => choices[Math.floor(next() * choices.length)],
    around: (median, spread) => median * Math.exp(normal() * spread),
    /** Small values are the commoner. */
    size: (low, high) => low * (high / low) ** (next() ** 1.5),
    words: (count) =>
      Array.from({ length: Math.max(1, Math.round(count)) }, () => VOCABULARY[20 + skewed(3980)]).join(' '),
  };
}
