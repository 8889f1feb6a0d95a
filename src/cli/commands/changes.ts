import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { ChangeReader } from '../../app/delivery/open-changes.js';
import { changeJson, cursorOf } from '../../dataset/feed/read-changes.js';
import { MB } from '../../model/units.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { wholeNumber } from '../option-values.js';
import { printWarnings } from '../print/lines.js';

interface Flags {
  after?: string;
  limit?: number;
}

const PAGE = { changes: 1000, bytes: MB };

/** One change a line. With `asDocument`, the lines are wrapped as the API's reply is. */
function* text(
  reader: ChangeReader,
  { after, limit = Number.POSITIVE_INFINITY }: Flags,
  asDocument: boolean,
): Generator<string> {
  let [cursor, count] = [after?.trim() || null, 0];
  if (asDocument) yield `{"project":${JSON.stringify(reader.project)},"changes":[`;
  while (count < limit) {
    const changes = reader.next({ ...PAGE, changes: Math.min(PAGE.changes, limit - count) });
    const last = changes.at(-1);
    if (!last) break;
    const lines = changes.map(changeJson);
    yield asDocument ? `${count > 0 ? ',' : ''}\n${lines.join(',\n')}` : `${lines.join('\n')}\n`;
    [cursor, count] = [cursorOf(last), count + changes.length];
  }
  if (!asDocument) return;
  const more = reader.next({ ...PAGE, changes: 1 }).length > 0;
  yield `\n],${JSON.stringify({ cursor, more, warnings: reader.warnings }).slice(1)}\n`;
}

export function register(program: Command): void {
  subcommand(program, 'changes <project> [spider...]', 'print each new, changed and gone item, oldest first', [
    'crawlctl changes news',
    'crawlctl changes news bbc --after 2s-5f0c9a1be377 --limit 1000',
  ])
    .option('--after <cursor>', 'only what follows the change that had this cursor')
    .option('--limit <n>', 'at most this many changes', wholeNumber)
    .action((project: string, spiders: string[], flags: Flags, command: Command) =>
      inWorkspace(command, 'amend', async ({ workspace, store }) => {
        const { openChanges } = await import('../../app/delivery/open-changes.js');
        const reader = await openChanges(workspace, store, { project, spiders, after: flags.after });
        try {
          printWarnings(reader.warnings);
          await pipeline(text(reader, flags, command.optsWithGlobals().json === true), process.stdout);
        } finally {
          reader.close();
        }
      }),
    );
}
