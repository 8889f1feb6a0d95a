export const DESTINATION_FORMATS = ['jsonl', 'parquet'] as const;

/** An entry of `deliver`. `to`, `endpoint`, `secret` and the headers' values may hold `${NAME}`. */
export interface DestinationConfig {
  name: string;
  to: string;
  table?: string;
  format?: (typeof DESTINATION_FORMATS)[number];
  endpoint?: string;
  secret?: string;
  headers?: Record<string, string>;
  batchSize?: number;
}

export type DestinationKind = 'postgres' | 's3' | 'http';

/** For each kind: how its address starts, what messages call it, and the keys that only it takes. */
export const DESTINATION_KINDS: Readonly<
  Record<DestinationKind, { scheme: RegExp; label: string; keys: readonly (keyof DestinationConfig)[] }>
> = {
  postgres: { scheme: /^postgres(?:ql)?(?:\+\w+)?:\/\//i, label: 'PostgreSQL', keys: ['table'] },
  s3: { scheme: /^s3:\/\/[^/]/i, label: 'S3', keys: ['format', 'endpoint'] },
  http: { scheme: /^https?:\/\//i, label: 'HTTP', keys: ['secret', 'headers', 'batchSize'] },
};

export function kindOfAddress(address: string): DestinationKind | undefined {
  return (Object.keys(DESTINATION_KINDS) as DestinationKind[]).find((kind) =>
    DESTINATION_KINDS[kind].scheme.test(address),
  );
}

/** The first key that is for another kind than the address, or the address itself. The message leaves the address out. */
export function faultOfDestination(
  config: DestinationConfig,
  address: string,
): { key: string; message: string } | null {
  const own = kindOfAddress(address);
  if (!own) return { key: 'to', message: 'is no destination; start it with postgresql://, s3://BUCKET or https://' };
  for (const [kind, { label, keys }] of Object.entries(DESTINATION_KINDS)) {
    const key = kind === own ? undefined : keys.find((one) => config[one] !== undefined);
    if (key) return { key, message: `is only for ${label}, and this is ${DESTINATION_KINDS[own].label}; remove it` };
  }
  return null;
}

/** What one try did for one spider at one destination. */
export interface DeliveryResult {
  readonly destination: string;
  readonly spider: string;
  /** Rows, objects or changes. */
  readonly sent: number;
  readonly unit: 'row' | 'object' | 'change';
  /** Why something is still owed. */
  readonly fault: string | null;
}

export const CHANGE_OPS = ['new', 'changed', 'gone'] as const;
export type ChangeOp = (typeof CHANGE_OPS)[number];

export interface Change {
  readonly cursor: string;
  readonly op: ChangeOp;
  readonly spider: string;
  readonly id: string;
  readonly url: string | null;
  readonly at: string;
  readonly item: Readonly<Record<string, unknown>> | null;
}

export interface ChangesQuery {
  /** Names, with commas between them. */
  readonly spider?: string | undefined;
  readonly after?: string | undefined;
  readonly limit?: number | undefined;
}

export interface ChangesPage {
  readonly project: string;
  readonly changes: readonly Change[];
  /** Where to go on from: the last change's, or the one that was given. */
  readonly cursor: string | null;
  readonly more: boolean;
  readonly warnings: readonly string[];
}
