import type { VNode } from 'preact';
import type { DefinitionProblem } from '../../../model/definition-text.js';
import { counted } from '../../../text/wording.js';
import type { CheckState } from './use-text-check.js';

function summaryOf({ problems, error, isCurrent }: CheckState): string {
  if (error) return `The text could not be checked. ${error}`;
  if (problems.length > 0) return counted(problems.length, 'error');
  return isCurrent ? 'No errors' : 'Checking…';
}

export function ProblemList({
  check,
  onChoose,
}: {
  check: CheckState;
  onChoose(problem: DefinitionProblem): void;
}): VNode {
  const { problems, warnings, error, isCurrent } = check;
  const tone = error || problems.length > 0 ? 'bad' : isCurrent ? 'good' : 'plain';
  return (
    <section class="problems" aria-label="Errors" aria-busy={!isCurrent}>
      <strong class="toned" data-tone={tone} role="status">
        {summaryOf(check)}
      </strong>
      <ul>
        {problems.map((problem, index) => (
          <li key={index}>
            <button type="button" onClick={() => onChoose(problem)}>
              <span class="toned" data-tone="bad">
                Line {problem.line}
              </span>{' '}
              {problem.path && <code>{problem.path}: </code>}
              {problem.message}
            </button>
          </li>
        ))}
      </ul>
      {warnings.map((line) => (
        <p key={line} class="toned breakable" data-tone="warn">
          {line}
        </p>
      ))}
    </section>
  );
}
