import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { AddedSpider, SitePreviewReply } from '../../../model/site-preview.js';
import { type Address, setQuery, spiderLink } from '../../address.js';
import { post, source } from '../../connection/api.js';
import { readAgain, useApi } from '../../connection/use-api.js';
import { Heading } from '../../parts/heading.js';
import { Empty, Notice } from '../../parts/notices.js';
import { SitePreview } from './site-preview.js';
import { TrialButton } from './trial-button.js';
import { useAttempt } from './use-attempt.js';

type Fields = Record<'url' | 'project' | 'name', string>;

function Added({ added }: { added: AddedSpider }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => frame.current?.querySelector('button')?.focus(), []);
  const { project, spider, file } = added;
  const actions = (
    <div ref={frame} class="row">
      <TrialButton name={added} onStarted={() => location.assign(spiderLink(added))} />
      <a href={spiderLink(added, 'definition')}>Edit its definition</a>
    </div>
  );
  return (
    <Notice tone="good" title={`Added ${spider} to ${project}`} action={actions}>
      Its file is {file}. A trial fetches a few articles, and publishes nothing.
    </Notice>
  );
}

/** A link only fills in the form, so that opening one never sends a request to a site. */
export function AddSitePage({ query }: { query: Address['query'] }): VNode {
  const projects = useApi(source('GET /projects'), 'slow').data?.projects.map(({ project }) => project);
  const [fields, setFields] = useState<Fields>({
    url: query.url ?? '',
    project: query.project ?? '',
    name: query.name ?? '',
  });
  const preview = useAttempt<Fields, SitePreviewReply>();
  const adding = useAttempt<Fields, AddedSpider>();
  const isCurrent = (of?: Fields): boolean => of?.url === fields.url && of.project === fields.project;
  const shown = isCurrent(preview.latest?.subject) ? preview.latest : undefined;
  const added = adding.latest?.subject === fields ? adding.latest : undefined;
  const project = fields.project.trim();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    // A login stays out of the browser's history.
    setQuery({ ...fields, url: fields.url.includes('@') ? null : fields.url });
    const site = { url: fields.url.trim(), name: fields.name.trim() || undefined };
    if ((event.submitter as HTMLButtonElement | null)?.value !== 'add')
      void preview.start(fields, () => post('POST /projects/:project/sites/test', { project }, site));
    else if (!added?.reply)
      void adding.start(fields, () => post('POST /projects/:project/sites', { project }, site).finally(readAgain));
  }
  const bound = (key: keyof Fields): object => ({
    value: fields[key],
    autocapitalize: 'off',
    spellcheck: false,
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
      setFields({ ...fields, [key]: currentTarget.value }),
  });

  return (
    <>
      <Heading
        title="Add a site"
        note="Its spider finds the site’s articles, with no patterns or selectors to write."
      />
      <form class="card padded site-form" onSubmit={submit}>
        <label>
          Address
          <input
            {...bound('url')}
            required
            inputMode="url"
            placeholder="news.example, a section, a feed or a sitemap"
          />
        </label>
        <label>
          <span>
            Project {project && projects && !projects.includes(project) && <span class="muted">(a new one)</span>}
          </span>
          <input
            {...bound('project')}
            required
            pattern=".*[^.\s].*"
            list="projects"
            placeholder={projects?.[0] ?? 'news'}
          />
        </label>
        <datalist id="projects">
          {projects?.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
        <label>
          <span>
            Name <span class="muted">(optional)</span>
          </span>
          <input {...bound('name')} placeholder={shown?.reply?.name ?? 'From the address'} />
        </label>
        <div class="row">
          <button type="submit" class={shown?.reply ? '' : 'primary'} aria-disabled={preview.busy}>
            Preview
          </button>
          <button
            type="submit"
            value="add"
            class={shown?.reply ? 'primary' : ''}
            aria-disabled={adding.busy || !!added?.reply}
          >
            Add
          </button>
        </div>
      </form>
      {added?.error && (
        <Notice tone="bad" title="Nothing was added">
          {added.error}
        </Notice>
      )}
      {added?.reply && <Added added={added.reply} />}
      {!added?.reply && shown?.error && (
        <Notice tone="bad" title="The preview could not be made">
          {shown.error}
        </Notice>
      )}
      {!added?.reply && shown?.reply && (
        <SitePreview preview={{ ...shown.reply, isTaken: shown.reply.isTaken && shown.subject.name === fields.name }} />
      )}
      {!added && (!shown || preview.busy) && (
        <div class="card" role="status">
          <Empty title={preview.busy ? 'Reading the site…' : 'See what a crawl would find'}>
            A preview makes at most 40 requests in at most a minute, and adds nothing.
          </Empty>
        </div>
      )}
    </>
  );
}
