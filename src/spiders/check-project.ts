import { UserError } from '../errors/user-error.js';
import type { ProjectConfig } from '../model/project.js';
import { unknownFromWarnings } from './computed-values.js';
import { crossCheck } from './cross-checks.js';
import { wordProblems } from './problem.js';
import { parseWith } from './schema/issues.js';
import { projectSchema } from './schema/project.js';
import { unknownSettingWarnings } from './unknown-settings.js';
import { unsupportedFeatures } from './unsupported.js';

export interface CheckedProject {
  readonly config: ProjectConfig;
  readonly warnings: readonly string[];
  /** Those of them about settings that our crawler does not know. */
  readonly ofSettings?: readonly string[];
}

/** Validates a project.json. It concerns every spider, so a fault is thrown. */
export function checkProject(input: unknown, source: string): CheckedProject {
  const parsed = parseWith(projectSchema, input);
  if (parsed.problems) throw new UserError(wordProblems(source, parsed.problems));
  const { $schema: _editorHint, description: _note, ...config } = parsed.value;
  const misplaced = ['GENERATED_URLS', 'PAGINATED_LISTINGS'].find((name) => config.settings?.[name]);
  const problems = misplaced
    ? [{ path: ['settings', misplaced], message: "belongs to one spider; move it to that spider's settings" }]
    : [...crossCheck(config), ...unsupportedFeatures(config)];
  if (problems.length > 0) throw new UserError(wordProblems(source, problems));
  const located = (warnings: string[]): string[] => warnings.map((warning) => `${source}: ${warning}`);
  const ofSettings = located(unknownSettingWarnings(config.settings));
  return {
    config,
    warnings: [...ofSettings, ...located(unknownFromWarnings(config))],
    ...(ofSettings.length > 0 && { ofSettings }),
  };
}
