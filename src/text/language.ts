/** `de` for `de-AT`, `DE_at` and `deu`. Null for what is no language code, or names no language. */
export function primaryLanguage(tag: string): string | null {
  const code = /^[a-z]{2,3}(?![a-z])/i.exec(tag.trim())?.[0].toLowerCase();
  return code === undefined || ['und', 'mul', 'zxx'].includes(code) ? null : new Intl.Locale(code).language;
}
