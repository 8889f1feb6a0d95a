import type { Database, Statement } from 'better-sqlite3';

export type Statements<Texts> = Record<keyof Texts, Statement>;

export function prepareAll<Texts extends Record<string, string>>(database: Database, texts: Texts): Statements<Texts> {
  const prepared = Object.entries(texts).map(([name, text]) => [name, database.prepare(text)]);
  return Object.fromEntries(prepared);
}

/** Writes in the open transaction, or opens one for someone else to commit. Returns how many rows changed. */
export function writeUncommitted(statement: Statement, ...values: unknown[]): number {
  const { database } = statement;
  if (!database.inTransaction) database.exec('BEGIN IMMEDIATE');
  return statement.run(...values).changes;
}
