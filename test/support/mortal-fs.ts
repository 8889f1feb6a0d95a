/** `stepsLeft` counts down to a death. */
export const crash = { stepsLeft: Number.POSITIVE_INFINITY, beforeStep(_name) {} };

/** For `vi.mock('node:fs/promises')`: the real file system, but the process "dies" before a chosen call of one of these. */
export function mortalFs(real, names: string[]) {
  const mortal =
    (name) =>
    async (...args) => {
      if (crash.stepsLeft-- === 0) throw new Error('killed');
      await crash.beforeStep(name);
      return real[name](...args);
    };
  return { ...real, ...Object.fromEntries(names.map((name) => [name, mortal(name)])) };
}
