const PYTHON_NAMES: ReadonlyMap<string, string> = new Map([
  ['cp874', 'windows-874'],
  ['cp932', 'shift_jis'],
  ['cp936', 'gbk'],
  ['cp949', 'euc-kr'],
  ['cp950', 'big5'],
]);

function standardName(label: string): string[] {
  try {
    return [new TextDecoder(label).encoding];
  } catch {
    return [];
  }
}

/** The standard name of a character set, from a browser's name for it or Python's, such as `latin_1`. */
export function encodingNamed(typed: string): string | null {
  const label = typed.trim().toLowerCase();
  const spellings = [PYTHON_NAMES.get(label) ?? label, label.replace(/[_ ]/g, '-'), label.replace(/[-_ ]/g, '')];
  return spellings.flatMap(standardName)[0] ?? null;
}
