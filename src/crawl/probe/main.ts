import { errorMessage, UserError } from '../../errors/user-error.js';
import { answerQuestion } from '../../machine/processes/answer-question.js';
import type { PreviewOrder } from '../../model/site-preview.js';
import type { ProbeOrder } from '../../model/url-test.js';
import { judgeUrl, testPage } from './test-page.js';

async function reply(order: ProbeOrder | PreviewOrder, stop: AbortSignal): Promise<object> {
  if (order.task === 'preview') return (await import('./preview-site.js')).previewSite(order, stop);
  return order.task === 'judge' ? judgeUrl(order) : testPage(order, stop);
}

answerQuestion((order: ProbeOrder | PreviewOrder, stop) =>
  reply(order, stop).catch((error) => {
    throw new UserError(errorMessage(error));
  }),
);
