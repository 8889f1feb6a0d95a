// Long reads and the destinations' libraries stay out of the supervisor and the server.
import type { FeedScope } from '../../dataset/feed/backlog.js';
import { openFeed } from '../../dataset/feed/feed-file.js';
import { updateFeed } from '../../dataset/feed/update-feed.js';
import { answerQuestion } from '../../machine/processes/answer-question.js';
import { keepHeapLevel } from '../../machine/small-heap.js';
import { type DeliveryOrder, sendOwed } from './send-owed.js';

export type DelivererQuestion = { readonly deliver: DeliveryOrder } | { readonly update: FeedScope };

keepHeapLevel();
answerQuestion<DelivererQuestion>(async (question, stop) => {
  // Every step can be repeated, so there is nothing to finish.
  stop.addEventListener('abort', () => process.exit(1));
  if ('deliver' in question) return sendOwed(question.deliver);
  const feed = openFeed(question.update.workspace, question.update.project);
  return updateFeed(feed, question.update).finally(() => feed.close());
});
