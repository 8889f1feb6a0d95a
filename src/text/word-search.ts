/** Whether the texts hold every typed word, in any order and letter case. */
export function matcher(typed: string): (...texts: (string | number | null)[]) => boolean {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => {
    const whole = words.length > 0 ? texts.join(' ').toLowerCase() : '';
    return words.every((word) => whole.includes(word));
  };
}
