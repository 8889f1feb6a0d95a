import { join } from 'node:path';

/** The path of one of our bundles. They are siblings under dist/, and this code runs from inside one. */
export function builtProgram(
  name:
    | 'crawler'
    | 'probe'
    | 'pdf'
    | 'publisher'
    | 'viewer'
    | 'deliverer'
    | 'reaper'
    | 'parallel-crawl'
    | 'library-supervisor'
    | 'queue-supervisor',
): string {
  return join(import.meta.dirname, '..', name, 'main.js');
}
