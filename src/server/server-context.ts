import type { Workspace } from '../model/workspace.js';
import type { Store } from '../store/store.js';

export interface ServerContext {
  readonly workspace: Workspace;
  readonly store: Store;
  /** URLs that arrive over the API may reach loopback and private addresses. */
  readonly allowPrivate: boolean;
}
