import which from 'which';

/** Prints one figure. A missed target makes the process exit 1. */
export function row(name, value, unit, { atLeast, atMost } = {}) {
  const target = atLeast ?? atMost;
  const holds = atLeast ? value >= atLeast : value <= atMost;
  if (target !== undefined && !holds) process.exitCode = 1;
  const verdict =
    target === undefined ? '' : `${atLeast ? '>=' : '<='} ${target}`.padEnd(9) + (holds ? 'ok' : 'MISSED');
  console.log(
    `${name.padEnd(56)}${value.toFixed(value < 20 ? 2 : 0).padStart(8)} ${unit.padEnd(4)}${verdict}`.trimEnd(),
  );
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Runs the sections named on the command line, or all. One whose `needs` are all missing from PATH is left out. */
export async function runSections(sections) {
  const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections);
  if (process.platform !== 'linux' || !wanted.every((name) => Object.hasOwn(sections, name))) {
    console.error(`usage, on Linux: node ${process.argv[1]} [${Object.keys(sections).join('|')}]...`);
    process.exit(2);
  }
  for (const name of wanted) {
    const { run, needs } = sections[name];
    if (!needs || needs.some((program) => which.sync(program, { nothrow: true }))) await run();
    else console.log(`${name}: left out, because ${needs[0]} is not on PATH`);
  }
}
