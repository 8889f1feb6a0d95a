import { UserError } from '../../errors/user-error.js';
import { answerQuestion } from '../../machine/processes/answer-question.js';
import { openStoreToRead } from '../../store/open-store.js';
import { type ViewOrder, type ViewReply, WHOLE_CRAWL_VIEWS } from './whole-crawl-views.js';

async function replyTo({ view, workspace, query }: ViewOrder): Promise<ViewReply> {
  try {
    return { result: await WHOLE_CRAWL_VIEWS[view](workspace, openStoreToRead(workspace), query) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { error: error.message };
  }
}

answerQuestion(replyTo);
