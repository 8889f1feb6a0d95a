export function isBlank(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return typeof value === 'object' && Object.values(value ?? {}).every(isBlank);
}
