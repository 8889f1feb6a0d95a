import { errorMessage } from '../../errors/user-error.js';
import { answerQuestion } from '../../machine/processes/answer-question.js';
import type { ProbeOrder, ProbeReply } from '../../model/url-test.js';
import { judgeUrl, testPage } from './test-page.js';

async function replyTo(order: ProbeOrder, stop: AbortSignal): Promise<ProbeReply> {
  try {
    return { result: await (order.task === 'judge' ? judgeUrl(order) : testPage(order, stop)) };
  } catch (error) {
    return { error: errorMessage(error) };
  }
}

answerQuestion(replyTo);
