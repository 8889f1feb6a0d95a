/** A copy of the text. V8 keeps a whole page alive for as long as any slice of it. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
