import type Database from 'better-sqlite3';
import { type Compilable, Kysely, SqliteDialect } from 'kysely';
import { explainStorageFault } from '../errors/storage-fault.js';
import type { Tables } from './tables.js';

/**
 * The workspace database. Queries are built with `query` and run at once by the methods here, so that nothing
 * else in the process can slip between a transaction's read and its write.
 */
export class Store {
  readonly query: Kysely<Tables>;
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();
  readonly #transaction: Database.Transaction<(work: () => unknown) => unknown>;

  constructor(database: Database.Database) {
    this.#database = database;
    this.#transaction = database.transaction((work: () => unknown) => work());
    this.query = new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });
  }

  all<Row>(query: Compilable<Row>): Row[] {
    return this.#execute(query, (statement, values) => statement.all(values) as Row[]);
  }

  get<Row>(query: Compilable<Row>): Row | undefined {
    return this.#execute(query, (statement, values) => statement.get(values) as Row | undefined);
  }

  /** Returns how many rows changed. */
  run(query: Compilable): number {
    return this.#execute(query, (statement, values) => statement.run(values).changes);
  }

  /** Takes the write lock first: a deferred transaction that reads and then writes fails when runs overlap. */
  writeTransaction<Result>(work: () => Result): Result {
    return this.#explained(() => this.#transaction.immediate(work) as Result);
  }

  pragma(source: string): unknown {
    return this.#explained(() => this.#database.pragma(source, { simple: true }));
  }

  close(): void {
    this.#database.close();
  }

  #execute<Result>(
    query: Compilable,
    use: (statement: Database.Statement, values: readonly unknown[]) => Result,
  ): Result {
    const { sql, parameters } = query.compile();
    return this.#explained(() => {
      const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
      this.#statements.set(sql, statement);
      return use(statement, parameters);
    });
  }

  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explainStorageFault(error, this.#database.name);
    }
  }
}
