import { SchemaVersionMismatchError, UnsupportedPostgresVersionError } from 'bullmq';
import pg from 'pg';
import { type Remedies, wordPostgresFault } from '../../errors/postgres-fault.js';
import { UserError } from '../../errors/user-error.js';

/** SQLSTATE classes: lost connection, read-only standby, rolled back, out of resources, shutting down. */
const TRANSIENT_STATES = /^(08|25006|40|53|57)/;

const REMEDIES: Remedies = {
  '3D000': "create that database, or correct the database's name in the URL",
  '42501': "make the URL's user the owner of the database",
  '53300': 'raise max_connections: each worker and each run needs four',
};

/** Whether trying again can help. BullMQ's own refusals, such as a lost lock, have a number for a code. */
export function isTransient(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return TRANSIENT_STATES.test(error.code ?? '');
  return typeof (error as { code?: unknown }).code !== 'number' && !(error instanceof TypeError);
}

export function explainFault(error: unknown, label: string): UserError {
  if (error instanceof SchemaVersionMismatchError) {
    return new UserError(`the cluster at ${label} was set up by a newer parallel-crawl; upgrade to use it`);
  }
  if (error instanceof UnsupportedPostgresVersionError) {
    return new UserError(`the PostgreSQL at ${label} is too old for a cluster; upgrade it to 13 or later`);
  }
  return new UserError(`cannot use the cluster at ${label}: ${wordPostgresFault(error, REMEDIES)}`);
}
