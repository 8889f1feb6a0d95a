import { answerQuestion } from '../machine/answer-question.js';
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

answerQuestion(replyTo);
