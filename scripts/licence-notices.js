// A bundle holds copies of libraries, whose licences ask that their notices go with every copy.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice)/i;
const README_NOTICE = /^(?:#+ )?licen[cs]e\b.*/ims;

function textsIn(folder, pattern) {
  const files = readdirSync(folder).filter((file) => pattern.test(file));
  return files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
}

/** A package without a licence file has its notice at the end of its README. */
function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = textsIn(folder, NOTICE_FILE);
  const texts = files.length > 0 ? files : README_NOTICE.exec(textsIn(folder, /^readme/i).join('\n'));
  if (!texts) throw new Error(`${name} has no licence notice, so it cannot be bundled; make it external`);
  return [`== ${name} ${version} (${license}) ==`, ...texts].join('\n\n');
}

/** The notices of every package that went into an esbuild result. */
export function licenceNotices(metafile) {
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((input) => input.replace(/^\(disabled\):/, '').match(PACKAGE_FOLDER) ?? []));
  const notices = [...folders].map(noticeOf).sort();
  return `${[`Libraries bundled in this folder: ${notices.length}`, ...notices].join('\n\n')}\n`;
}
