import { answerThread } from '../machine/processes/ask-thread.js';
import { publishInPlace } from './publish.js';
import type { PublishRequest } from './request.js';

await answerThread((request: PublishRequest) => publishInPlace(request));
