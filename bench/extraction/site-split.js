import { createHash } from 'node:crypto';

/** A third of the sites are held out, so that no rule is written with their pages in view. */
export function isHeldOut({ url }) {
  // Some labels give a file's name, such as "hard::example.com.story.html", in place of an address.
  const host = URL.parse(url)?.hostname || (/[\w-]+\.[a-z]+/i.exec(url)?.[0] ?? url);
  const digest = createHash('sha256')
    .update(host.replace(/^www\./, ''))
    .digest();
  return digest.readUInt32BE() % 3 === 0;
}
