// Both work on bytes, one to a character, because a URL's escapes need not be UTF-8.

export function percentDecoded(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (code) => String.fromCharCode(Number.parseInt(code.slice(1), 16)));
}

/** `unsafe` is a global pattern for one character. */
export function percentEncoded(bytes: string, unsafe: RegExp): string {
  return bytes.replace(unsafe, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}
