// For each field: `judge` gives a page's result, or undefined if it has no such label; `total` joins the results.
import { f1, mean, sharedShare, WORDS_OR_CHARACTERS } from './shingles.js';

const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
const collapsed = (text) => text.replace(/\s+/g, ' ').trim();
const names = (text) => [...new Set(text.split(/[,;&]|\s(?:and|und)\s/).map(letters))].filter(Boolean).sort().join();
const shareRight = (results) => mean(results.map(({ right }) => Number(right)));

function judgeDate({ date, instant }, { published_date: given }) {
  if (!date) return undefined;
  const isSameMoment = /[-+]\d\d:\d\d$/.test(given) && Date.parse(given) === Date.parse(instant);
  return { right: given?.slice(0, 10) === date || isSameMoment, wanted: date, given };
}

function judgeTitle({ title }, { title: given }) {
  return title ? { right: letters(given ?? '') === letters(title), wanted: title, given } : undefined;
}

function judgeAuthor({ authors }, { author: given }) {
  const wanted = authors?.join('; ');
  return wanted ? { right: names(given ?? '') === names(wanted), wanted, given } : undefined;
}

function judgeSnippets(label, { content }) {
  if (!label.with) return undefined;
  const text = collapsed(content ?? '');
  const missing = label.with.filter((snippet) => !text.includes(collapsed(snippet)));
  const unwanted = label.without.filter((snippet) => text.includes(collapsed(snippet)));
  return {
    right: missing.length + unwanted.length === 0,
    found: label.with.length - missing.length,
    missing,
    unwanted,
  };
}

function totalSnippets(results) {
  const found = mean(results.map(({ found }) => found));
  const [missing, unwanted] = ['missing', 'unwanted'].map((key) => mean(results.map((one) => one[key].length)));
  return f1(found / (found + unwanted), found / (found + missing));
}

function judgeBody({ body, summary = [] }, { content }) {
  if (!body) return undefined;
  const precision = sharedShare(content ?? '', [...summary, ...body].join('\n'), WORDS_OR_CHARACTERS);
  const recall = sharedShare(body.join('\n'), content ?? '', WORDS_OR_CHARACTERS);
  return { right: f1(precision, recall) > 0.97, precision, recall };
}

const totalBodies = (results) =>
  f1(mean(results.map(({ precision }) => precision)), mean(results.map(({ recall }) => recall)));

export const FIELDS = {
  date: { judge: judgeDate, total: shareRight },
  title: { judge: judgeTitle, total: shareRight },
  author: { judge: judgeAuthor, total: shareRight },
  snippets: { judge: judgeSnippets, total: totalSnippets },
  bodies: { judge: judgeBody, total: totalBodies },
};
