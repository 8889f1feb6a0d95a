import { useEffect, useRef } from 'preact/hooks';
import { readAgain } from '../../connection/use-api.js';

/** For a moment after a change, the server may still give the answer that its viewers shared before. */
const SHARED_FOR_MS = 2000;

/** Reads every view again when their subject changes. Drawing them anew would lose the reader's focus and place. */
export function useReread(subject: string): void {
  const seen = useRef(subject);
  useEffect(() => {
    if (seen.current === subject) return;
    seen.current = subject;
    readAgain();
    const timer = setTimeout(readAgain, SHARED_FOR_MS);
    return () => clearTimeout(timer);
  }, [subject]);
}
