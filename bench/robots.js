// Scores the crawler's robots.txt rules: node bench/robots.js CASES.json
// The file lists { topic, robots, agent, url, allowed }, as drawn from Google's robotstxt-spec-test (Apache-2.0).
import { readFileSync } from 'node:fs';
import { importSource } from './crawler/import-source.js';

const [path] = process.argv.slice(2);
if (!path) {
  console.error('usage: node bench/robots.js CASES.json');
  process.exit(2);
}

const { parseRobots } = await importSource('src/crawl/politeness/robots-rules.ts');
const cases = JSON.parse(readFileSync(path, 'utf8'));
const wrong = cases.filter(({ robots, agent, url, allowed }) => {
  return parseRobots(Buffer.from(robots), agent).allows(url) !== allowed;
});

for (const { topic, agent, url, allowed } of wrong) {
  console.log(`${topic}: ${agent} should be ${allowed ? 'allowed' : 'refused'} ${url}`);
}
console.log(`${cases.length - wrong.length} of ${cases.length} cases hold`);
process.exitCode = wrong.length === 0 ? 0 : 1;
