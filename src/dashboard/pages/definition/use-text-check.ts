import { useEffect, useState } from 'preact/hooks';
import { errorMessage } from '../../../errors/user-error.js';
import type { DefinitionText, TextCheck } from '../../../model/definition-text.js';
import { post } from '../../connection/api.js';

const PAUSE_IN_TYPING_MS = 350;
const RETRY_MS = 3000;

export interface CheckState extends TextCheck {
  /** Otherwise it is of an earlier text. */
  readonly isCurrent: boolean;
  readonly error?: string | undefined;
}

/** What the server finds wrong with the text, asked whenever typing pauses. */
export function useTextCheck(file: DefinitionText, text: string): CheckState {
  const [last, setLast] = useState<TextCheck & { text?: string; error?: string }>({ problems: [], warnings: [] });
  const isSaved = text === file.text;
  useEffect(() => {
    if (isSaved) return setLast({ problems: file.problems, warnings: file.warnings });
    let isWanted = true;
    async function ask(): Promise<void> {
      const check = await post('POST /projects/:project/spiders/:spider/definition/test', file, { text }).catch(
        (error) => ({ problems: [], warnings: [], error: errorMessage(error) }),
      );
      if (!isWanted) return;
      setLast({ ...check, text });
      if ('error' in check) timer = setTimeout(ask, RETRY_MS);
    }
    let timer = setTimeout(ask, PAUSE_IN_TYPING_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [text, isSaved, file.version]);
  return isSaved ? { ...file, isCurrent: true } : { ...last, isCurrent: last.text === text };
}
