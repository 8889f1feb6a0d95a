import type { Definition } from '../../model/definition.js';

/** Says whether a host name belongs to the crawl. */
export type Scope = (hostname: string) => boolean;

function hostnameOf(text: string): string | undefined {
  const isBareIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(text);
  const url = text.includes('://') ? text : `http://${isBareIpv6 ? `[${text}]` : text}`;
  return URL.parse(url)?.hostname.replace(/^\*?\.|\.$/g, '');
}

/** A domain covers its subdomains and any port. */
export function scopeOf({ allowed_domains, start_urls = [], settings = {}, preset }: Definition): Scope {
  // The preset takes www.news.example for the site news.example.
  const starts = preset ? start_urls.map((url) => hostnameOf(url)?.replace(/^www\.(?=.*\.)/, '') ?? url) : start_urls;
  // Of a template's host, only the part after the last variable is known.
  const templates = (settings.GENERATED_URLS ?? []).map(({ template }) =>
    template.replace(/(?<=:\/\/)[^/:]*\}[^/.:]*\./, '').replace(/:\{[^/]*/, ''),
  );
  const listings = (settings.PAGINATED_LISTINGS ?? []).map(({ url }) => url);
  const domains = new Set(
    (allowed_domains?.length ? allowed_domains : [...starts, ...templates, ...listings]).map(hostnameOf),
  );
  // www.news.example often redirects to news.example, whose other subdomains stay outside.
  const bare = new Set(allowed_domains?.length ? [] : [...domains].map((domain) => domain?.replace(/^www\./, '')));
  return (hostname) => {
    if (bare.has(hostname)) return true;
    const labels = hostname.replace(/\.$/, '').split('.');
    return labels.some((_, index) => domains.has(labels.slice(index).join('.')));
  };
}
