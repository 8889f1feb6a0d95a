// Which cluster a run uses, and how a workspace is known there.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type ClusterAddress, parseClusterAddress } from '../../../model/cluster.js';
import type { Workspace } from '../../../model/workspace.js';

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

function clusterDir(workspace: Workspace): string {
  return join(workspace.dataDir, '.cluster');
}

function urlFile(workspace: Workspace, publicUrl: string): string {
  return join(clusterDir(workspace), `${digest(publicUrl)}.url`);
}

/** A run's record has no password, so a resume finds it in the environment, or where `rememberAddress` put it. */
export function recallAddress(workspace: Workspace, publicUrl: string, defaultUrl: string | undefined): ClusterAddress {
  const usual = defaultUrl === undefined ? null : parseClusterAddress(defaultUrl);
  if (usual?.publicUrl === publicUrl) return usual;
  const file = urlFile(workspace, publicUrl);
  return parseClusterAddress(existsSync(file) ? readFileSync(file, 'utf8') : publicUrl);
}

export function rememberAddress(workspace: Workspace, { url, publicUrl }: ClusterAddress): void {
  mkdirSync(clusterDir(workspace), { recursive: true });
  if (url !== publicUrl) writeFileAtomic.sync(urlFile(workspace, publicUrl), url, { mode: 0o600 });
}

/** The folder's path is part of it, so that a copy of a workspace does not take over the original's jobs. */
export function workspaceIdentity(workspace: Workspace): string {
  const file = join(clusterDir(workspace), 'id');
  mkdirSync(clusterDir(workspace), { recursive: true });
  if (!existsSync(file)) writeFileAtomic.sync(file, randomUUID());
  return digest(`${readFileSync(file, 'utf8')} ${realpathSync(workspace.dataDir)}`);
}
