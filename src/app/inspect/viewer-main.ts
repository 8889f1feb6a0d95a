import { answerQuestion } from '../../machine/processes/answer-question.js';
import { openStoreToRead } from '../../store/open-store.js';
import { type ViewOrder, WHOLE_CRAWL_VIEWS } from './whole-crawl-views.js';

answerQuestion(async ({ view, workspace, query }: ViewOrder) =>
  WHOLE_CRAWL_VIEWS[view](workspace, openStoreToRead(workspace), query),
);
