import { read } from './reading.js';

export const PARAGRAPHS = [
  'The harbour reopened on Monday, three weeks after a storm threw two cranes across its only deep berth.',
  'Engineers worked through the nights to lift the wreckage, and divers then searched the basin for debris.',
  'The first ship to dock carried grain, which the mills upriver had been rationing since the closure began.',
  'A second berth, long promised and twice postponed, is now expected to open before the end of next year.',
];
export const TEXT = PARAGRAPHS.join('\n\n');
export const paragraphs = (texts) => texts.map((text) => `<p>${text}</p>`).join('');
export const BODY = paragraphs(PARAGRAPHS);
export const HEADLINE = '<h1>Harbour reopens</h1>';

export const article = async (markup, definition = {}) => (await read(definition, markup)).items[0];
