import type { PageRecord } from '../../dataset/record/records.js';
import type { PageReader, Visit } from '../../extract/page-reader.js';
import type { Definition } from '../../model/definition.js';
import { visitByRules } from '../sources/owed-pages.js';

const definitionIn = (recipe: string | null | undefined): string | undefined => recipe?.split(' ')[1];

/** How to read a published page again. Null if the definition no longer wants it, or only a listing could tell. */
export function visitOfRecord(
  { url, visit, recipe }: Pick<PageRecord, 'url' | 'visit' | 'recipe'>,
  presentRecipe: string | undefined,
  definition: Definition,
  reader: PageReader,
): Visit | null {
  if (visit !== null && definitionIn(recipe) === definitionIn(presentRecipe)) return JSON.parse(visit);
  return visitByRules({ url, visit: visit ?? '{}', fields: null }, definition, reader);
}
