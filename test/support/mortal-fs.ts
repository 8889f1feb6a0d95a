/** `stepsLeft` counts down to a death, and `steps` names those that were taken. */
export const crash = { stepsLeft: Number.POSITIVE_INFINITY, steps: [] };

/** For `vi.mock('node:fs')`: the real file system, but the process "dies" before a chosen call of one of these. */
export function mortalFs(real, names: string[]) {
  const mortal =
    (name) =>
    (...args) => {
      if (crash.stepsLeft-- === 0) throw new Error('killed');
      crash.steps.push(name);
      return real[name](...args);
    };
  return { ...real, ...Object.fromEntries(names.map((name) => [name, mortal(name)])) };
}
