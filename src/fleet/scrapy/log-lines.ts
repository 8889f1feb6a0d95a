import { stripVTControlCharacters } from 'node:util';
import { parsedJson } from '../../text/parsed-json.js';

const MESSAGE_KEYS = ['message', 'msg', 'event', 'log'];
const LEVEL_KEYS = ['levelname', 'level', 'severity', 'log.level'];
const TRACEBACK_KEYS = ['exc_info', 'exc_text', 'exception', 'traceback', 'stack_trace'];

/** A log's lines without colours, and with each JSON record written out as Scrapy would have. */
export function plainLines(text: string): string[] {
  const lines = (text.includes('\u001b') ? stripVTControlCharacters(text) : text).split(/\r?\n/);
  return text.includes('{"') ? lines.flatMap((line) => (line.startsWith('{"') ? unwrapped(line) : line)) : lines;
}

function unwrapped(line: string): string[] {
  const record = parsedJson<Record<string, unknown>>(line);
  // A LOG_FORMAT that only looks like JSON leaves its messages unescaped.
  if (!record) return [line];
  const [message, level, traceback] = [MESSAGE_KEYS, LEVEL_KEYS, TRACEBACK_KEYS].map((keys) =>
    keys.map((key) => record[key]).find((value) => typeof value === 'string'),
  );
  if (message === undefined) return [];
  return `${level ? `${level.toUpperCase()}: ` : ''}${message}\n${traceback ?? ''}`.trimEnd().split('\n');
}
