import { parentPort, workerData } from 'node:worker_threads';
import { pdfText } from '../../extract/pdf/pdf-text.js';

parentPort?.postMessage(await pdfText(workerData));
