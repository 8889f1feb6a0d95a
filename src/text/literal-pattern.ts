/** The source of a regular expression that matches just this text, in JavaScript and in Python. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
