import { errorCode, errorMessage } from './user-error.js';

/** By SQLSTATE. */
export type Remedies = Readonly<Record<string, string>>;

const LOGIN_REMEDIES: Remedies = {
  '28P01': 'correct the user and password in the URL',
  '28000': 'correct the user in the URL, or let it in through pg_hba.conf',
};

export function postgresCause(error: unknown): string {
  const message = errorMessage(error).replace(/^SASL: .*password must be.*/, 'it asks for a password');
  return message || (errorCode(error) ?? '');
}

/** The cause and its remedy. `remedies` are those that depend on what the database is used for. */
export function wordPostgresFault(error: unknown, remedies: Remedies): string {
  const remedy = { ...LOGIN_REMEDIES, ...remedies }[errorCode(error) ?? ''];
  return `${postgresCause(error)}; ${remedy ?? 'check the URL, and that the server runs'}`;
}
