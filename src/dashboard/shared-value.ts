import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that lives outside any component, and redraws those that use it. */
export class SharedValue<Value> {
  readonly #listeners = new Set<() => void>();
  #value: Value;

  constructor(initial: Value) {
    this.#value = initial;
  }

  get value(): Value {
    return this.#value;
  }

  set(value: Value): void {
    if (value === this.#value) return;
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

export function useShared<Value>(shared: SharedValue<Value>): Value {
  const [, setSeen] = useState(shared.value);
  useLayoutEffect(() => shared.subscribe(() => setSeen(shared.value)), [shared]);
  return shared.value;
}
