import { findNodeAtLocation, parseTree } from 'jsonc-parser/lib/esm/main.js';
import type { Notify } from '../../model/project.js';
import { projectFile, type Workspace } from '../../model/workspace.js';
import { parseJson, readJsonText } from '../../spiders/json-file.js';
import { notifySchema } from '../../spiders/schema/project.js';

/** The `notify` of a text that may be broken elsewhere. One with a syntax error inside could hold half a command. */
function writtenNotify(text: string): unknown {
  try {
    return (parseJson(text, '') as { notify?: unknown }).notify;
  } catch {
    const tree = parseTree(text);
    const node = tree && findNodeAtLocation(tree, ['notify']);
    return node && parseJson(text.slice(node.offset, node.offset + node.length), '');
  }
}

/** The valid keys of a project's `notify`, even when a fault of project.json is the thing to tell of. */
export function salvageNotify(workspace: Workspace, project: string): Notify {
  try {
    const written = writtenNotify(readJsonText(projectFile(workspace, project), ''));
    const keys = Object.entries(written ?? {}).map(([key, value]) => notifySchema.safeParse({ [key]: value }).data);
    return Object.assign({}, ...keys);
  } catch {
    return {};
  }
}
