import { errorMessage, UserError } from '../../errors/user-error.js';
import { answerQuestion } from '../../machine/processes/answer-question.js';
import type { ProbeOrder } from '../../model/url-test.js';
import { judgeUrl, testPage } from './test-page.js';

answerQuestion((order: ProbeOrder, stop) =>
  (order.task === 'judge' ? judgeUrl(order) : testPage(order, stop)).catch((error) => {
    throw new UserError(errorMessage(error));
  }),
);
