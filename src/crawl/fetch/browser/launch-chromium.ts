import type { Browser, LaunchOptions } from 'playwright-core';
import { errorMessage, UserError } from '../../../errors/user-error.js';
import { printable } from '../../../text/printable.js';

// This list replaces Playwright's own, so it repeats the entries of that one which matter to a crawl.
const UNWANTED_FEATURES = [
  // Requests that no page asked for.
  'AimEnabled',
  'AutofillServerCommunication',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PreconnectToSearch',
  'Prerender2',
  'Translate',
  // Processes that show no page.
  'LensOverlay',
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxPopup',
  // Behaviour that Playwright does not expect.
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'PaintHolding',
];

const FLAGS = [
  `--disable-features=${UNWANTED_FEATURES.join(',')}`,
  '--disable-gpu',
  '--disable-software-rasterizer',
  '--in-process-gpu',
  '--js-flags=--optimize-for-size --max-old-space-size=512',
  // Nothing may get round the guard's proxy, by UDP or by a look-up of Chromium's own.
  '--disable-quic',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

// Pages get a proxy that works. Update and account checks, which no flag stops, get this one, which cannot.
const DEAD_END = 'http://nowhere.invalid';
const LAUNCH_TIMEOUT_MS = 90_000;

// Chromium puts a socket 45 characters below TMPDIR, and a socket's path holds about 100.
const LONGEST_TMPDIR = 55;

/** Keeps what Chromium writes beside its profile in the same folder, so that it all goes together. */
function environmentIn(folder: string): NodeJS.ProcessEnv {
  return {
    HOME: folder,
    ...process.env,
    XDG_CONFIG_HOME: folder,
    ...(folder.length <= LONGEST_TMPDIR && { TMPDIR: folder }),
  };
}

/** Playwright takes no path for a throwaway profile, but makes it in TMPDIR. */
async function withTempFolder<T>(folder: string, action: () => Promise<T>): Promise<T> {
  const usual = process.env.TMPDIR;
  process.env.TMPDIR = folder;
  try {
    return await action();
  } finally {
    if (usual === undefined) delete process.env.TMPDIR;
    else process.env.TMPDIR = usual;
  }
}

export async function launchSandboxed(options: LaunchOptions, log: (line: string) => void): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  if (process.getuid?.() === 0) return chromium.launch(options);
  try {
    return await chromium.launch({ ...options, chromiumSandbox: true });
  } catch {
    const browser = await chromium.launch(options);
    log('Chromium cannot use its sandbox on this machine, so it runs without');
    return browser;
  }
}

export async function launchChromium(path: string, folder: string, log: (line: string) => void): Promise<Browser> {
  const options: LaunchOptions = {
    executablePath: path,
    args: FLAGS,
    proxy: { server: DEAD_END },
    ignoreDefaultArgs: ['--disable-popup-blocking'],
    env: environmentIn(folder),
    timeout: LAUNCH_TIMEOUT_MS,
    // The engine saves its work on a signal, and only then closes the browser.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  try {
    return await withTempFolder(folder, () => launchSandboxed(options, log));
  } catch (error) {
    const lines = errorMessage(error);
    const cause = printable([...lines.matchAll(/\[err\] (.+)/g)].at(-1)?.[1] ?? lines.split('\n', 1)[0] ?? '');
    throw new UserError(`Chromium (${path}) did not start: ${cause}. Repair it, or set CHROMIUM_PATH to another`);
  }
}
