import { UserError } from '../errors/user-error.js';

const REFERENCE = /\$\{([A-Za-z_]\w*)\}/g;

/** The name of each `${NAME}` in a text. */
export function variablesIn(text: string): string[] {
  return [...text.matchAll(REFERENCE)].map(([, name = '']) => name);
}

/** Replaces each `${NAME}` in the setting called `label`. The result may be a secret: never store or show it. */
export function withVariables(text: string, env: Readonly<Record<string, string | undefined>>, label: string): string {
  return text.replace(REFERENCE, (_, name: string) => {
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (value !== undefined) return value;
    throw new UserError(`${label} needs the variable ${name}, which is not set; put it in .env or the environment`);
  });
}

/** Whether a job's detail is the error of `withVariables`. */
export function lacksVariable(detail: string | null | undefined): boolean {
  return / needs the variable \w+, which is not set;/.test(detail ?? '');
}
