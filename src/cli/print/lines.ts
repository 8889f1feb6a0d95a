import { printable } from '../../text/printable.js';

export function asText(lines: readonly string[]): string {
  return lines.map((line) => `${printable(line)}\n`).join('');
}

export function asJson(document: unknown): string {
  return `${JSON.stringify(document, null, 2)}\n`;
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(asText(lines));
}

export function printJson(document: unknown): void {
  process.stdout.write(asJson(document));
}

export function printWarnings(warnings: readonly string[]): void {
  process.stderr.write(asText(warnings.map((warning) => `warning: ${warning}`)));
}
