import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { UserError } from '../errors/user-error.js';
import { printable } from '../text/printable.js';

const ON_PATH = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome'];
const MAC_APPS = ['Chromium', 'Google Chrome'];

function usualPlaces(): string[] {
  if (process.platform !== 'darwin') return ON_PATH;
  const folders = ['/Applications', join(homedir(), 'Applications')];
  const apps = MAC_APPS.flatMap((app) => folders.map((folder) => join(folder, `${app}.app/Contents/MacOS`, app)));
  return [...ON_PATH, ...apps];
}

export function chromiumInstallCommand(): string {
  return process.platform === 'darwin' ? 'brew install --cask google-chrome' : 'sudo apt install chromium';
}

/** The browser's path, or null. A CHROMIUM_PATH setting beats the variable, and either one ends the search. */
export function findChromium(setting?: string, env: NodeJS.ProcessEnv = process.env): string | null {
  const chosen = setting || env.CHROMIUM_PATH;
  for (const candidate of chosen ? [chosen] : usualPlaces()) {
    const path = which.sync(candidate, { nothrow: true, path: env.PATH });
    if (path !== null) return path;
  }
  return null;
}

export function requireChromium(setting?: string): string {
  const path = findChromium(setting);
  if (path !== null) return path;
  const chosen = setting || process.env.CHROMIUM_PATH;
  const install = `\`${chromiumInstallCommand()}\``;
  throw new UserError(
    chosen
      ? `CHROMIUM_PATH is ${printable(chosen)}, which is not a program: correct it, or remove it and install Chromium with ${install}`
      : `This spider needs Chromium, which was not found: install it with ${install}, or set CHROMIUM_PATH`,
  );
}
