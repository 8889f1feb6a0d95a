import type { Compilable, CompiledQuery, Kysely } from 'kysely';
import type { Store } from './store.js';
import type { Tables } from './tables.js';

const SLOT = '\0';

/**
 * For queries that run for every job, where building one costs more than running it. `build` is called once for each
 * set of keys, with a stand-in for each value, so it must pass the values on and never look at them.
 */
export function reusableQuery<Values extends object, Row>(
  build: (query: Kysely<Tables>, values: Values) => Compilable<Row>,
): (store: Store, values: Values) => Compilable<Row> {
  const byKeys = new Map<string, CompiledQuery<Row>>();
  return (store, values) => {
    const keys = Object.keys(values);
    const standIns = (): Values => Object.fromEntries(keys.map((key) => [key, SLOT + key])) as Values;
    const compiled = byKeys.get(keys.join()) ?? build(store.query, standIns()).compile();
    byKeys.set(keys.join(), compiled);
    const parameters = compiled.parameters.map((parameter) =>
      typeof parameter === 'string' && parameter.startsWith(SLOT)
        ? values[parameter.slice(1) as keyof Values]
        : parameter,
    );
    return { compile: () => ({ ...compiled, parameters }) };
  };
}
