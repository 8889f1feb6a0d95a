import type { ServerResponse } from 'node:http';

const STYLE = `body{font:18px/1.55 Georgia,serif;max-width:42rem;margin:2rem auto;padding:0 1rem;color:#222}
header,footer,nav,.byline,th,dt{font-family:system-ui,sans-serif;color:#666}header a{font-weight:700;text-decoration:none}
a{color:#16609c}nav a{margin-right:.8rem}footer{margin-top:3rem;font-size:.8rem}th{text-align:left;padding-right:1rem}`;

/** A site's HTML by path. All of its text is the demo's own, so none needs escaping. */
export type Pages = ReadonlyMap<string, string>;

export function slug(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}

export function layout(site: string, title: string, main: string, head: string = ''): string {
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>${title} | ${site}</title>${head}<style>${STYLE}</style></head>
<body><header><a href="/">${site}</a></header>
<main>${main}</main>
<footer>A sample site, served on this machine by crawlctl demo.</footer></body></html>`;
}

export function linkList(links: readonly (readonly [path: string, text: string])[]): string {
  return `<ul>${links.map(([path, text]) => `<li><a href="${path}">${text}</a></li>`).join('\n')}</ul>`;
}

export function sendHtml(response: ServerResponse, html: string, status: number = 200): void {
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(html);
}

export function sendPage(response: ServerResponse, pages: Pages, path: string = '/'): void {
  const html = pages.get(path);
  sendHtml(response, html ?? '<h1>No such page</h1>', html === undefined ? 404 : 200);
}

/** A front page that lists the rows, and a page of facts for each. A row starts with its name. */
export function factPages(
  site: string,
  folder: string,
  labels: readonly string[],
  rows: readonly (readonly [string, ...(string | number)[]])[],
): Pages {
  const pathOf = (name: string): string => `/${folder}/${slug(name)}`;
  const details = rows.map(([name, ...values]): [string, string] => {
    const facts = labels.map((label, index) => `<dt>${label}</dt><dd class="${slug(label)}">${values[index]}</dd>`);
    return [pathOf(name), layout(site, name, `<h1>${name}</h1><dl>${facts.join('\n')}</dl>`)];
  });
  const list = linkList(rows.map(([name]) => [pathOf(name), name]));
  return new Map([['/', layout(site, 'Home', `<h1>All ${folder}</h1>${list}`)], ...details]);
}
