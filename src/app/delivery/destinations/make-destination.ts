import { UserError } from '../../../errors/user-error.js';
import { type DestinationKind, faultOfDestination, kindOfAddress } from '../../../model/delivery.js';
import { MASK, withoutPasswords } from '../../../text/printable.js';
import { variablesIn, withVariables } from '../../../text/variables.js';
import type { Destination, DestinationContext, DestinationMaker, DestinationSettings } from './destination.js';

const MAKERS: Readonly<Record<DestinationKind, () => Promise<DestinationMaker>>> = {
  postgres: async () => (await import('./postgres.js')).postgresDestination,
  s3: async () => (await import('./s3.js')).s3Destination,
  http: async () => (await import('./http.js')).httpDestination,
};

const S3_VARIABLES = ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY', 'S3_ACCESS_KEY', 'S3_SECRET_KEY'];

export async function makeDestination(written: DestinationSettings, context: DestinationContext): Promise<Destination> {
  const filled = (key: string, text: string): string => withVariables(text, process.env, `"${key}"`).trim();
  const { endpoint, secret, headers = {} } = written;
  const settings = {
    ...written,
    to: filled('to', written.to),
    endpoint: endpoint && filled('endpoint', endpoint),
    secret: secret && filled('secret', secret),
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, filled('headers', value)])),
  };
  const fault = faultOfDestination(written, settings.to);
  if (fault) throw new UserError(`"${fault.key}" ${fault.message}`);
  return (await MAKERS[kindOfAddress(settings.to) as DestinationKind]())(settings, context);
}

/**
 * A server's or a library's message may quote any part of the address. What came from a variable is masked, and so is
 * the host of such an address, which for some webhooks is the whole secret. A database's host opens nothing, and stays.
 */
export function withoutSecretsOf(written: DestinationSettings, message: string): string {
  const values = variablesIn(JSON.stringify(written)).flatMap((name) => process.env[name]?.trim() || []);
  const hosts = values.flatMap((value) => (kindOfAddress(value) !== 'postgres' && URL.parse(value)?.hostname) || []);
  const keys = S3_VARIABLES.flatMap((name) => process.env[name]?.trim() || []);
  const secrets = [...values, ...hosts, ...keys, written.secret ?? []].flat().sort((a, b) => b.length - a.length);
  const asWord = (secret: string): RegExp =>
    new RegExp(`(?<!\\w)${secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?!\\w)`, 'g');
  return withoutPasswords(secrets.reduce((text, secret) => text.replace(asWord(secret), MASK), message));
}
