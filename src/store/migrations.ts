import type { ColumnDefinitionBuilder, Compilable, CreateTableBuilder, Kysely, SchemaModule } from 'kysely';
import type { Tables } from './tables.js';

type Migration = (schema: SchemaModule, query: Kysely<Tables>) => Compilable[];

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const runReference = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('runs.id').onDelete('cascade');

function withAttemptColumns(table: CreateTableBuilder<string, never>): CreateTableBuilder<string, string> {
  return table
    .addColumn('run', 'text', runReference)
    .addColumn('spider', 'text', required)
    .addColumn('outcome', 'text')
    .addColumn('reason', 'text')
    .addColumn('detail', 'text')
    .addColumn('exitCode', 'integer')
    .addColumn('signal', 'text')
    .addColumn('startedAt', 'integer')
    .addColumn('seconds', 'real')
    .addColumn('pages', 'integer')
    .addColumn('items', 'integer')
    .addColumn('peakMemoryMb', 'integer');
}

const createTables: Migration = (schema) => [
  schema
    .createTable('spiders')
    .addColumn('project', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('file', 'text')
    .addColumn('fileStamp', 'text')
    .addColumn('definition', 'text')
    .addColumn('summary', 'text', required)
    .addColumn('createdAt', 'integer', required)
    .addColumn('updatedAt', 'integer', required)
    .addPrimaryKeyConstraint('spidersKey', ['project', 'name']),
  schema
    .createTable('runs')
    .addColumn('id', 'text', (column) => column.notNull().primaryKey())
    .addColumn('project', 'text', required)
    .addColumn('selection', 'text')
    .addColumn('options', 'text', required)
    .addColumn('trial', 'integer', required)
    .addColumn('status', 'text', required)
    .addColumn('supervisor', 'text', required)
    .addColumn('pid', 'integer', required)
    .addColumn('slots', 'integer', required)
    .addColumn('paused', 'integer', required)
    .addColumn('startedAt', 'integer', required)
    .addColumn('seenAt', 'integer', required)
    .addColumn('endedAt', 'integer')
    .addColumn('exitStatus', 'integer')
    .addColumn('tally', 'text')
    .addColumn('unfinished', 'integer', required),
  schema.createIndex('runsByProject').on('runs').columns(['project', 'startedAt']),
  schema.createIndex('runsByStatus').on('runs').column('status'),
  withAttemptColumns(schema.createTable('jobs'))
    .addColumn('project', 'text', required)
    .addColumn('seq', 'integer', required)
    .addColumn('state', 'text', required)
    .addColumn('attempts', 'integer', (column) => column.notNull().defaultTo(0))
    .addColumn('memoryMb', 'integer')
    .addColumn('output', 'text')
    .addColumn('log', 'text')
    .addPrimaryKeyConstraint('jobsKey', ['run', 'spider']),
  schema.createIndex('jobsBySpider').on('jobs').columns(['project', 'spider', 'run']),
  withAttemptColumns(schema.createTable('attempts')),
  schema.createIndex('attemptsByJob').on('attempts').columns(['run', 'spider']),
  schema
    .createTable('pulses')
    .addColumn('run', 'text', (column) => runReference(column).primaryKey())
    .addColumn('etaSeconds', 'real')
    .addColumn('speeds', 'text', required),
  schema
    .createTable('memorySamples')
    .addColumn('run', 'text', runReference)
    .addColumn('takenAt', 'integer', required)
    .addColumn('usedMb', 'integer', required)
    .addColumn('budgetMb', 'integer', required)
    .addColumn('jobs', 'integer', required),
  schema.createIndex('memorySamplesByRun').on('memorySamples').columns(['run', 'takenAt']),
  schema
    .createTable('claims')
    .addColumn('project', 'text', required)
    .addColumn('spider', 'text', required)
    .addColumn('run', 'text', required)
    .addColumn('supervisor', 'text', required)
    .addColumn('holdsSlot', 'integer', required)
    .addPrimaryKeyConstraint('claimsKey', ['project', 'spider']),
  schema
    .createTable('standings')
    .addColumn('project', 'text', required)
    .addColumn('spider', 'text', required)
    .addColumn('recent', 'text', required)
    .addColumn('lastEndedAt', 'integer')
    .addColumn('lastOkAt', 'integer')
    .addColumn('lastSeconds', 'real')
    .addColumn('peakMemoryMb', 'integer')
    .addColumn('failuresInRow', 'integer', required)
    .addColumn('brokenSince', 'integer')
    .addColumn('detail', 'text')
    .addColumn('leftByRun', 'text')
    .addPrimaryKeyConstraint('standingsKey', ['project', 'spider']),
  schema
    .createTable('steering')
    .addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement())
    .addColumn('run', 'text', runReference)
    .addColumn('request', 'text', required),
  schema
    .createTable('tasks')
    .addColumn('id', 'text', (column) => column.notNull().primaryKey())
    .addColumn('project', 'text', required)
    .addColumn('spider', 'text', required)
    .addColumn('kind', 'text', required)
    .addColumn('run', 'text')
    .addColumn('urls', 'text')
    .addColumn('createdAt', 'integer', required),
  schema.createIndex('tasksBySpider').on('tasks').columns(['project', 'spider', 'run']),
  schema
    .createTable('marks')
    .addColumn('project', 'text', required)
    .addColumn('spider', 'text', required)
    .addColumn('paused', 'integer', (column) => column.notNull().defaultTo(0))
    .addColumn('dismissedHold', 'text')
    .addPrimaryKeyConstraint('marksKey', ['project', 'spider']),
];

const emptyList = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().defaultTo('[]');

const toVersion2: Migration = (schema, query) => [
  schema.alterTable('jobs').addColumn('warnings', 'text', emptyList),
  schema.alterTable('jobs').addColumn('judgedBy', 'text'),
  schema.alterTable('jobs').addColumn('stats', 'text'),
  schema.alterTable('jobs').addColumn('pausedAt', 'integer'),
  schema.alterTable('runs').addColumn('degraded', 'integer', (column) => column.notNull().defaultTo(0)),
  schema.alterTable('runs').addColumn('outage', 'text'),
  schema.alterTable('standings').addColumn('warnings', 'text', emptyList),
  schema.alterTable('standings').addColumn('degradedSince', 'integer'),
  schema.alterTable('standings').addColumn('timesLeftOut', 'integer', (column) => column.notNull().defaultTo(0)),
  schema.alterTable('standings').addColumn('leftDetail', 'text'),
  schema.alterTable('marks').addColumn('pausedAt', 'integer'),
  schema
    .createTable('starts')
    .addColumn('id', 'integer', (column) => column.primaryKey())
    .addColumn('run', 'text', (column) => runReference(column).unique())
    .addColumn('request', 'text', required)
    .addColumn('askedAt', 'integer', required)
    .addColumn('ownCrawl', 'integer', required)
    .addColumn('local', 'integer', required)
    .addColumn('until', 'integer')
    .addColumn('after', 'text')
    .addColumn('takenBy', 'text'),
  schema.alterTable('runs').addColumn('hooksSpiders', 'integer', (column) => column.notNull().defaultTo(0)),
  schema
    .createTable('hooks')
    .addColumn('id', 'text', (column) => column.notNull().primaryKey())
    .addColumn('run', 'text', required)
    .addColumn('project', 'text', required)
    .addColumn('hook', 'text', required)
    .addColumn('spider', 'text')
    .addColumn('facts', 'text', required)
    .addColumn('state', 'text', required)
    .addColumn('supervisor', 'text', required)
    .addColumn('startedBy', 'text')
    .addColumn('queuedAt', 'integer', required)
    .addColumn('startedAt', 'integer')
    .addColumn('seconds', 'real')
    .addColumn('exitCode', 'integer')
    .addColumn('detail', 'text'),
  schema.createIndex('hooksByRun').on('hooks').column('run'),
  schema.createIndex('hooksByState').on('hooks').columns(['project', 'state', 'spider']),
  schema.alterTable('marks').addColumn('mutedAt', 'integer'),
  schema.alterTable('marks').addColumn('mutedUntil', 'integer'),
  schema.alterTable('marks').addColumn('muteNote', 'text'),
  schema
    .createTable('listings')
    .addColumn('project', 'text', (column) => column.notNull().primaryKey())
    .addColumn('names', 'text', required)
    .addColumn('listedAt', 'integer', required)
    .addColumn('fault', 'text'),
  // A pause is as old as the task that asked for it, unless that has been pruned.
  query
    .updateTable('marks')
    .where('paused', '=', 1)
    .set((eb) => ({
      pausedAt: eb
        .selectFrom('tasks')
        .select((tasks) => tasks.fn.max('createdAt').as('latest'))
        .whereRef('tasks.project', '=', 'marks.project')
        .whereRef('tasks.spider', '=', 'marks.spider')
        .where('kind', '=', 'pause'),
    })),
];

const toVersion3: Migration = (schema) => [
  schema.alterTable('runs').addColumn('until', 'integer'),
  schema.alterTable('runs').addColumn('idle', 'text', emptyList),
  schema.alterTable('runs').addColumn('outages', 'text', emptyList),
  schema.alterTable('jobs').addColumn('after', 'text'),
  schema.alterTable('jobs').addColumn('logFrom', 'integer'),
  schema.alterTable('attempts').addColumn('logFrom', 'integer'),
  schema.alterTable('attempts').addColumn('logTo', 'integer'),
  schema.alterTable('pulses').addColumn('wontFit', 'text', emptyList),
];

/** Entry N takes a database from version N to N + 1. A released entry never changes. */
export const MIGRATIONS: readonly Migration[] = [createTables, toVersion2, toVersion3];
