import { isValidName } from '../text/names.js';
import { stemOf } from './definition-folder.js';

export interface NameClaim {
  readonly file: string;
  /** Null when the file is too broken to say. */
  readonly name: string | null;
  /** The name that it had at the last sync. */
  readonly formerName: string | undefined;
}

export interface AssignedName {
  readonly name: string;
  /** The file that has the name which this one claimed. */
  readonly lostTo?: string;
}

/** A copied file must not take a spider from its original: the file named after it wins, then the one that had it. */
function strength({ file, name, formerName }: NameClaim): number {
  return (stemOf(file) === name ? 2 : 0) + (formerName === name ? 1 : 0);
}

function asName(text: string): string {
  return isValidName(text) ? text : text.replace(/[^\w.-]+|^[.-]|^$/g, '_').slice(0, 100);
}

/**
 * A name for every file, so that one which is broken or claims another's name can still be reported as a spider.
 * Such a file never takes one of the `reserved` names.
 */
export function assignNames(claims: readonly NameClaim[], reserved: ReadonlySet<string>): Map<string, AssignedName> {
  const owners = new Map<string, string>();
  const assigned = new Map<string, AssignedName>();
  for (const { file, name } of claims.toSorted((one, other) => strength(other) - strength(one))) {
    if (name === null || owners.has(name)) continue;
    owners.set(name, file);
    assigned.set(file, { name });
  }
  const isTaken = (name: string): boolean => owners.has(name) || reserved.has(name);
  for (const { file, name: claimed, formerName } of claims.filter((claim) => !assigned.has(claim.file))) {
    let name = [formerName, asName(stemOf(file))].find((option) => option && !isTaken(option)) ?? asName(file);
    for (let copy = 2; isTaken(name); copy++) name = `${asName(file)}_${copy}`;
    assigned.set(file, { name, lostTo: claimed === null ? undefined : owners.get(claimed) });
    owners.set(name, file);
  }
  return assigned;
}
