import type { EditedSpider } from '../../app/definitions/edit-spiders.js';
import type { CommandContext } from '../command-context.js';
import { printWarnings } from './lines.js';

/** `done` and `already` word a spider that changed, and one that did not. */
export function printEdits(
  { print }: CommandContext,
  project: string,
  spiders: readonly EditedSpider[],
  { done, already }: { done: string; already: string },
): void {
  printWarnings(spiders.flatMap(({ name, warnings }) => warnings.map((warning) => `${name}: ${warning}`)));
  print({ project, spiders }, () =>
    spiders.map(({ name, file, changed }) =>
      changed ? `${done} ${name}${file ? ` in ${file}` : ''}` : `${name} ${already}`,
    ),
  );
}
