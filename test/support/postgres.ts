import { hasPostgres } from './postgres-server.js';
import { testWith } from './programs.js';

export { freePort, startPostgres } from './postgres-server.js';

export const testWithPostgres = testWith('PostgreSQL', hasPostgres);
