// Makes one view of a large crawl for the server. A ViewOrder comes as one line on standard input, and a ViewReply goes
// to standard output.
import { createInterface } from 'node:readline';
import { UserError } from '../model/user-error.js';
import { openStoreIfPresent } from '../store/open-store.js';
import { type ViewOrder, type ViewReply, WHOLE_CRAWL_VIEWS } from './inspect/whole-crawl-views.js';

async function replyTo({ view, workspace, query }: ViewOrder): Promise<ViewReply> {
  try {
    return { result: await WHOLE_CRAWL_VIEWS[view](workspace, openStoreIfPresent(workspace), query) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { error: error.message };
  }
}

createInterface({ input: process.stdin }).once('line', async (line) => {
  process.stdout.write(JSON.stringify(await replyTo(JSON.parse(line))), () => process.exit());
});
