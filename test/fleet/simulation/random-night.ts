import type { Behaviour } from './fake-launcher.js';
import type { Scenario } from './night.js';

/** Numbers from 0 up to 1 that depend on the seed alone. */
export function seededRandom(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Most take minutes, and a few take hours. */
export const heavyTailedSeconds = (random: () => number) => Math.round(Math.min(120 / random() ** 0.9, 6 * 3600));

/** A fleet with every kind of failure, under random options, a meddling operator and now and then an outage. */
export function randomNight(seed: number, size: number): Scenario {
  const random = seededRandom(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const sometimes = (chance, value) => (random() < chance ? value : undefined);
  const behaviour = (): Behaviour => ({
    seconds: heavyTailedSeconds(random),
    exitCode: sometimes(0.2, pick(1, 3, 127)),
    memoryMb: pick(50, 50, 100, 400, sometimes(0.2, 1200)),
    stallsAfter: sometimes(0.1, 60),
    stopSeconds: pick(0, 2, 30),
    launchError: sometimes(0.01, new Error('no such folder')),
  });
  const names = Array.from({ length: size }, (_, index) => `s${index}`);
  const spider = () => ({
    does: [behaviour(), behaviour(), behaviour()],
    hosts: [`h${Math.floor(random() ** 2 * 40)}`, ...pick([], [], ['cdn'])],
    claim: sometimes(0.02, pick('already-running', 'already-done')),
  });
  const meddle = () => {
    const at = Math.round(random() * 7200);
    const target = pick(undefined, pick(...names));
    const pause = (action) => [
      { at, action, spider: target },
      { at: at + pick(90, 4000), action: 'unpause', spider: target },
    ];
    const stop = [pick({ at, signal: 'SIGTERM' }, { at, action: 'cancel' })];
    return (
      sometimes(0.03, stop) ?? pick(pause('pause'), pause('drain'), [{ at, action: 'cancel', spider: pick(...names) }])
    );
  };
  const spiders = Object.fromEntries(names.map((name) => [name, spider()]));
  const earlier = (index) => names.slice(0, index).filter((name) => !spiders[name].claim);
  for (const [index, name] of seed % 2 === 0 ? names.entries() : []) {
    if (index > 5 && random() < 0.2) spiders[name].after = [...new Set([0, 1].map(() => pick(...earlier(index))))];
  }
  const hasOutage = seed % 4 === 1;
  if (hasOutage) for (const name of names) spiders[name].lastSeconds = 120;
  return {
    spiders,
    network: hasOutage ? { down: [[300, seed % 8 === 1 ? 900 : 9000]] } : undefined,
    until: seed % 3 === 0 ? pick(600, 7200) : undefined,
    slots: pick(4, 8, 20, 64),
    machine: pick({}, {}, { memoryMb: 3000 }),
    operator: Array.from({ length: pick(0, 4, 12) }, meddle).flat(),
    settings: {
      halt: pick('never', 'never', 'soon,fail=50%', 'soon,fail=10', 'now,fail=5%'),
      retries: pick(1, 2, 3),
      retryDelay: pick(0, 10, 2400),
      timeout: pick(0, 600, 8 * 3600),
      stallTimeout: pick(0, 300),
      maxMemory: pick(0, 1000),
      perHost: pick(0, 0, 1, 3),
      delay: pick(0, 0, 5),
    },
  };
}
