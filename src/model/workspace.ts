import { join, resolve } from 'node:path';

/** Where a workspace keeps things. Every path is absolute. */
export interface Workspace {
  readonly home: string;
  readonly dataDir: string;
  readonly logDir: string;
}

export function workspaceAt(home: string, env: NodeJS.ProcessEnv = {}): Workspace {
  return {
    home: resolve(home),
    dataDir: resolve(home, env.DATA_DIR || 'data'),
    logDir: resolve(home, env.LOG_DIR || 'logs'),
  };
}

export function databaseFile(workspace: Workspace): string {
  return join(workspace.dataDir, 'parallel-crawl.db');
}

/** Locks and other state that only live processes need. No project name starts with a dot. */
export function runtimeDir(workspace: Workspace): string {
  return join(workspace.dataDir, '.runtime');
}

export function projectsDir(workspace: Workspace): string {
  return join(workspace.home, 'projects');
}

export function projectDir(workspace: Workspace, project: string): string {
  return join(projectsDir(workspace), project);
}

export function projectFile(workspace: Workspace, project: string): string {
  return join(projectDir(workspace, project), 'project.json');
}

export function definitionsDir(workspace: Workspace, project: string): string {
  return join(projectDir(workspace, project), 'spiders');
}

export function spiderDataDir(workspace: Workspace, project: string, spider: string): string {
  return join(workspace.dataDir, project, spider);
}

export function runLogDir(workspace: Workspace, project: string, run: string): string {
  return join(workspace.logDir, project, run);
}

/** The supervisor's own log is run.log, so a spider called `run` gets a name that no other spider can have. */
export function spiderLogFile(logDir: string, spider: string): string {
  return join(logDir, spider.toLowerCase() === 'run' ? `${spider}+spider.log` : `${spider}.log`);
}

/** In a folder of their own, so that no spider's log can have the same name. */
export function hookLogFile(logDir: string, hook: string, spider: string | null): string {
  return join(logDir, 'hooks', spider === null ? `${hook}.log` : `${hook}.${spider}.log`);
}

/** As it is shown and stored: relative where it lies inside the workspace, so that the workspace can move. */
export function workspacePath(workspace: Workspace, path: string): string {
  return path.startsWith(`${workspace.home}/`) ? path.slice(workspace.home.length + 1) : path;
}
