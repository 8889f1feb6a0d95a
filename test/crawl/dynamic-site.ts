import { text } from 'node:stream/consumers';
import { range, site } from './sample-site.js';

export const json = (value, headers = {}) => ({
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(value),
});

const story = (name) =>
  `<title>Story ${name}</title><article><h1>Story ${name}</h1>${range(8)
    .map(
      (line) => `<p>Paragraph ${line} of story ${name} says, at some length, what happened in the town that day.</p>`,
    )
    .join('')}</article>`;

/** Its Next button asks /cards?page=N, and goes once that says there is no more. */
const LISTING = `<div id="cards"></div><button id="next">Next</button><script>
  let page = 0;
  async function show() {
    const { names, more } = await (await fetch('/cards?page=' + ++page)).json();
    cards.innerHTML = names.map((name) => '<a class="card" href="/story/' + name + '">read</a>').join('');
    next.hidden = !more;
  }
  next.onclick = show;
  show();
</script>`;

/** A blog with an API like WordPress's, a search form, comments and a listing. `answer` may override any path. */
export async function blog(answer = (_url, _form) => undefined) {
  const state = { posts: range(7).map((id) => ({ id, title: `post ${id}` })), listingPages: 3, forms: [] };
  const server = await site(0, async (path, request) => {
    const url = new URL(path, 'http://blog.test');
    const form = new URLSearchParams(request.method === 'POST' ? await text(request) : url.search);
    if (request.method === 'POST') state.forms.push(`${url.pathname} ${form}`);
    const own = await answer(url, form);
    if (own) return own;
    const page = Number(form.get('page') ?? 1);
    const [, kind, name] = url.pathname.split('/');
    if (kind === 'posts') {
      const link = page * 3 < state.posts.length ? { link: `</posts?page=${page + 1}>; rel="next"` } : {};
      return json(state.posts.slice(page * 3 - 3, page * 3), { ...link, etag: '"same"' });
    }
    if (kind === 'search') return request.method === 'POST' ? `<h1>found ${form.get('q')}</h1>` : { status: 405 };
    if (kind === 'item') return `<body class="postid-${name}"><h1>item ${name}</h1>`;
    if (kind === 'comments') {
      const all = range(4).map((at) => ({
        id: at + 1,
        parent: at % 2 ? at : 0,
        text: `<p>${form.get('post')}.${at}</p>\n`,
      }));
      return page > 2 ? { status: 400 } : json(all.slice(page * 2 - 2, page * 2));
    }
    if (kind === 'cards') return json({ names: [`${page}a`, `${page}b`], more: page < state.listingPages });
    return { listing: LISTING, story: story(name) }[kind];
  });
  return { ...server, state };
}

const heading = { title: { css: 'h1::text' } };
const defined = (keys, settings) => ({
  name: 's',
  ...keys,
  settings: { DOWNLOAD_DELAY: 0, RETRY_TIMES: 0, ...settings },
});

export const COMMENTS = {
  type: 'ajax_nested_list',
  ajax_url: '/comments',
  ajax_method: 'GET',
  ajax_data: { post: '{post_id}' },
  ajax_per_page: 2,
  post_id_css: 'body::attr(class)',
  post_id_regex: 'postid-(\\d+)',
  response_type: 'json_array',
  nest_replies: true,
  extract: { comment_id: { json_path: 'id' }, parent_id: { json_path: 'parent' }, text: { json_path: 'text' } },
};

export const spiders = {
  api: (url, settings = {}) =>
    defined(
      { start_urls: [`${url}posts`], sections: [{ json: {}, extract: { title: { json_path: 'title' } } }] },
      settings,
    ),
  form(url, settings = {}, template = `${url}search`) {
    const vars = { n: { type: 'range', from: 0, to: 5 } };
    const GENERATED_URLS = [
      { template, method: 'POST', formdata: { q: 'é {n}', key: 'secret' }, vars, callback: 'found' },
    ];
    return defined({ callbacks: { found: { extract: heading } } }, { GENERATED_URLS, ...settings });
  },
  comments: (url, settings = {}, fields = { comments: COMMENTS }) =>
    defined(
      { start_urls: range(3).map((id) => `${url}item/${id}`), sections: [{ extract: { ...heading, ...fields } }] },
      settings,
    ),
  listing(url, settings = {}, keys = {}) {
    const listing = { url: `${url}listing`, link_selector: 'a.card', next_selector: '#next', click_delay: 0, ...keys };
    return defined({}, { PAGINATED_LISTINGS: [listing], ...settings });
  },
};
