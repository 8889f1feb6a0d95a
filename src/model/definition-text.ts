// A definition as the text of its file, which the API lets a caller edit.
import * as z from 'zod';
import { flag, listOf, maybeText, number, text, type View } from './view-parts.js';

export type DefinitionProblem = View<typeof definitionProblem>;
const definitionProblem = z.object({
  code: z.enum(['invalid_config', 'forbidden_change', 'private_address']),
  line: number.describe('From 1, as is `column`'),
  column: number,
  path: text.describe('Such as `rules[0].allow`; empty for a fault of syntax'),
  message: text,
});

export type TextCheck = View<typeof textCheck>;
export const textCheck = z.object({
  problems: listOf(definitionProblem).describe(
    'The first 100, by line. A text that has any is neither tested nor saved',
  ),
  warnings: listOf(text),
});

export type DefinitionSource = DefinitionText['source'];
export type DefinitionText = View<typeof definitionText>;
export const definitionText = textCheck.extend({
  project: text,
  spider: text,
  source: z
    .enum(['file', 'addition', 'imported', 'removed', 'scrapy', 'scrapai', 'name'])
    .describe('Where it is defined'),
  file: maybeText.describe('Relative to the workspace'),
  text: maybeText.describe('With secrets as *** and LF for line ends; null if it cannot be edited over the API'),
  version: maybeText.describe('To send back with the text'),
  note: maybeText.describe('Where to edit it instead, or what cannot be edited'),
  hasArchive: flag,
});
