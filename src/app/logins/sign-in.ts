import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import { launchSandboxed } from '../../crawl/fetch/browser/launch-chromium.js';
import { UserError } from '../../errors/user-error.js';
import { requireChromium } from '../../machine/chromium.js';
import type { Login } from '../../model/login.js';

const LOOK_EVERY_MS = 250;

export interface SignIn {
  readonly url: string | undefined;
  /** Aborted when the operator says that they have signed in. */
  readonly done: AbortSignal;
  say(line: string): void;
}

async function openBrowser(say: SignIn['say']): Promise<Browser> {
  const executablePath = requireChromium();
  try {
    return await launchSandboxed({ executablePath, headless: false }, say);
  } catch {
    throw new UserError(
      `Chromium (${executablePath}) could not open a window. Without a display, sign in on another machine, and bring its file here with crawlctl session import`,
    );
  }
}

/** Opens a browser with a new profile, and gives what it holds once the operator is done or has closed it. */
export async function signInByHand({ url, done, say }: SignIn): Promise<Login> {
  const browser = await openBrowser(say);
  try {
    const context = await browser.newContext({ viewport: null });
    const page = await context.newPage();
    if (url)
      await page.goto(url, { waitUntil: 'commit' }).catch(() => say(`${url} did not load; try it in the window.`));
    say('Sign in in the browser window. Then close it, or press Enter here.');
    // A browser that is quit can no longer be asked, so its cookies are noted all along.
    let cookies: Login['cookies'] = [];
    while (!done.aborted && browser.isConnected() && context.pages().length > 0) {
      cookies = await context.cookies().catch(() => cookies);
      await sleep(LOOK_EVERY_MS);
    }
    return await context.storageState().catch(() => ({ cookies, origins: [] }));
  } finally {
    await browser.close();
  }
}
