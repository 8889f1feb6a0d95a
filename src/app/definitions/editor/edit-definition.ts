// Reading, checking, testing and saving the text of a definition, for a caller who is not the operator.
import { secretsOf, withoutSecrets } from '../../../crawl/fetch/secret-texts.js';
import { UserError } from '../../../errors/user-error.js';
import type { Definition } from '../../../model/definition.js';
import type { DefinitionText, TextCheck } from '../../../model/definition-text.js';
import type { Workspace } from '../../../model/workspace.js';
import type { Store } from '../../../store/store.js';
import type { SpiderName } from '../../../text/names.js';
import { SHORTEST_SECRET } from '../../../text/secret-parts.js';
import { hasArchive, type TestRequest } from '../../inspect/test-url.js';
import { ConflictError, RefusedError } from '../guard/refused-error.js';
import { inTurn } from '../guard/turns.js';
import { syncFiles } from '../sync-files.js';
import { judgeText, type TextContext } from './judge-text.js';
import { type OpenDefinition, openDefinition } from './open-definition.js';
import { replaceTextFile, withPlainLineEnds } from './text-file.js';

export interface EditorContext {
  readonly workspace: Workspace;
  readonly store: Store;
  readonly allowPrivate: boolean;
}

type Editable = NonNullable<OpenDefinition['editable']>;

function secretsOfFile({ file, projectSecrets }: TextContext): string[] {
  return [...file.secrets, ...projectSecrets].filter(({ length }) => length >= SHORTEST_SECRET);
}

function checked(text: string, context: TextContext): TextCheck & Pick<ReturnType<typeof judgeText>, 'accepted'> {
  const { accepted, ...check } = judgeText(withPlainLineEnds(text), context);
  return { ...withoutSecrets(check, secretsOfFile(context)), accepted };
}

function acceptedText(text: string, { context, disk }: Editable): { text: string; definition: Definition } {
  const { accepted, problems } = checked(text, context);
  if (!accepted) throw new RefusedError(disk.label, problems);
  return accepted;
}

async function openToEdit({ workspace, store, allowPrivate }: EditorContext, name: SpiderName): Promise<Editable> {
  const { editable, note } = await openDefinition(workspace, store, name, allowPrivate);
  if (!editable) throw new ConflictError(`${name.spider} cannot be edited over the API. ${note}`);
  if (editable.projectFault !== null)
    throw new ConflictError(`the project's defaults must first be mended on the server: ${editable.projectFault}`);
  return editable;
}

export async function readDefinitionText(editor: EditorContext, name: SpiderName): Promise<DefinitionText> {
  const { workspace, store, allowPrivate } = editor;
  const { source, label, note, editable } = await openDefinition(workspace, store, name, allowPrivate);
  const head = { ...name, source, file: label, note, hasArchive: hasArchive(workspace, name) };
  if (!editable) return { ...head, text: null, version: null, problems: [], warnings: [] };
  const { context, version, projectFault } = editable;
  const { problems, warnings } = checked(context.file.shown, context);
  const fault = projectFault && `Nothing can be tested or saved until this is mended on the server: ${projectFault}`;
  return { ...head, note: fault ?? note, text: context.file.shown, version, problems, warnings };
}

export async function checkDefinitionText(editor: EditorContext, name: SpiderName, text: string): Promise<TextCheck> {
  const { problems, warnings } = checked(text, (await openToEdit(editor, name)).context);
  return { problems, warnings };
}

/** Runs a test with the text in place of the spider's file, if the text could be saved. */
export async function testDefinitionText<Result>(
  editor: EditorContext,
  name: SpiderName,
  text: string,
  test: (replacement: TestRequest['replacement']) => Promise<Result>,
): Promise<Result> {
  const editable = await openToEdit(editor, name);
  const { definition } = acceptedText(text, editable);
  const secrets = [...secretsOfFile(editable.context), ...secretsOf(definition)];
  try {
    return withoutSecrets(await test({ definition, source: editable.disk.label }), secrets);
  } catch (error) {
    if (error instanceof UserError) error.message = withoutSecrets(error.message, secrets);
    throw error;
  }
}

/** Replaces the file, unless it has changed since `version` was read. */
export function saveDefinitionText(
  editor: EditorContext,
  name: SpiderName,
  sent: { readonly text: string; readonly version: string },
): Promise<DefinitionText> {
  const { workspace, store } = editor;
  return inTurn(store, name, async () => {
    const editable = await openToEdit(editor, name);
    const { disk, version } = editable;
    const changed = new ConflictError(
      `${disk.label} has changed since you read it, so nothing was saved; read it again`,
    );
    if (sent.version !== version) throw changed;
    const { text, definition } = acceptedText(sent.text, editable);
    // `crawlctl set` writes under the same lock.
    if (!store.writeTransaction(() => replaceTextFile(disk, text))) throw changed;
    await syncFiles(workspace, store, name.project);
    return readDefinitionText(editor, { project: name.project, spider: definition.name });
  });
}
