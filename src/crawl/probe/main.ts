import { errorMessage, UserError } from '../../errors/user-error.js';
import { answerQuestion } from '../../machine/processes/answer-question.js';
import type { PreviewOrder } from '../../model/site-preview.js';
import type { ArchiveOrder, ProbeOrder } from '../../model/url-test.js';
import { judgeUrl, testPage } from './test-page.js';

type Order = ProbeOrder | PreviewOrder | ArchiveOrder;

async function reply(order: Order, stop: AbortSignal): Promise<object> {
  if (order.task === 'preview') return (await import('./preview-site.js')).previewSite(order, stop);
  if (order.task === 'archive') return (await import('./test-archive.js')).testArchive(order, stop);
  const { archive } = order;
  if (archive) return (await import('./test-archive.js')).testArchivedPage({ ...order, archive }, stop);
  return order.task === 'judge' ? judgeUrl(order) : testPage(order, stop);
}

answerQuestion((order: Order, stop) =>
  reply(order, stop).catch((error) => {
    throw new UserError(errorMessage(error));
  }),
);
