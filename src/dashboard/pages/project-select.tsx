import type { VNode } from 'preact';
import type { ProjectOverview } from '../../model/fleet-views.js';
import { setQuery } from '../address.js';
import { Select } from '../parts/filters.js';

export function ProjectSelect({
  projects,
  chosen = '',
}: {
  projects: readonly ProjectOverview[];
  chosen: string | undefined;
}): VNode | null {
  if (projects.length < 2 && !chosen) return null;
  const choices = [
    { value: '', label: 'All projects' },
    ...projects.map(({ project }) => ({ value: project, label: project })),
  ];
  return (
    <Select
      label="Project"
      choices={choices}
      value={chosen}
      onChange={(project) => setQuery({ project, page: null, like: null })}
    />
  );
}
