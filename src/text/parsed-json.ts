/** Undefined for text that is no JSON. */
export function parsedJson<Value = unknown>(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
