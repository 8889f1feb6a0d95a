import type { RequestListener } from 'node:http';
import { layout, linkList, sendPage, slug } from './layout.js';

const SITE = 'Leaf and Kettle';
const PER_PAGE = 10;
const TEAS = [
  { tea: 'Assam', origin: 'India', per100g: 5.2, notes: ['malt', 'toffee'] },
  { tea: 'Darjeeling First Flush', origin: 'India', per100g: 13.6, notes: ['muscat', 'spring flowers'] },
  { tea: 'Uva Highland', origin: 'Sri Lanka', per100g: 6.4, notes: ['wintergreen', 'citrus'] },
  { tea: 'Sencha', origin: 'Japan', per100g: 9.8, notes: ['cut grass', 'sea air'] },
  { tea: 'Hojicha', origin: 'Japan', per100g: 7.6, notes: ['toast', 'hazelnut'] },
  { tea: 'Dragon Well', origin: 'China', per100g: 14.4, notes: ['chestnut', 'sweet pea'] },
  { tea: 'Lapsang Souchong', origin: 'China', per100g: 7.2, notes: ['pine smoke', 'dried fruit'] },
  { tea: 'Silver Needle', origin: 'China', per100g: 21, notes: ['melon', 'hay'] },
  { tea: 'Dong Ding Oolong', origin: 'Taiwan', per100g: 16.8, notes: ['orchid', 'butter', 'caramel'] },
  { tea: 'Rooibos', origin: 'South Africa', per100g: 4.4, notes: ['honey', 'vanilla'] },
];
const PRODUCTS = TEAS.flatMap(({ tea, per100g, ...facts }) =>
  [50, 100, 250].map((grams) => ({ ...facts, name: `${tea}, ${grams} g`, price: (per100g * grams) / 100 + 0.5 })),
);

function productPage({ name, price, origin, notes }: (typeof PRODUCTS)[number], isInStock: boolean): string {
  const main = `<h1>${name}</h1>
<p class="price" data-in-stock="${isInStock}">€${price.toFixed(2)}${isInStock ? '' : ' (sold out)'}</p>
<table><tr><th>Origin</th><td>${origin}</td></tr><tr><th>Packed</th><td>Loose, in a tin</td></tr></table>
<h2>Tasting notes</h2><ul class="notes">${notes.map((note) => `<li>${note}</li>`).join('')}</ul>`;
  return layout(SITE, name, main);
}

/** A catalogue over several pages, whose products have fields for CSS and XPath. Its redesign renames one class. */
export function shopSite(isRedesigned: () => boolean): RequestListener {
  const pages = new Map(
    PRODUCTS.map((product, index) => [`/tea/${slug(product.name)}`, productPage(product, index % 7 !== 5)]),
  );
  for (let page = 1; (page - 1) * PER_PAGE < PRODUCTS.length; page++) {
    const shown = PRODUCTS.slice((page - 1) * PER_PAGE, page * PER_PAGE);
    const links = linkList(shown.map(({ name }) => [`/tea/${slug(name)}`, name]));
    const next = page * PER_PAGE < PRODUCTS.length ? `<a rel="next" href="/?page=${page + 1}">Next page</a>` : '';
    const main = `<h1>Loose teas, page ${page}</h1>${links}<nav class="pages">${next}</nav>`;
    pages.set(page === 1 ? '/' : `/?page=${page}`, layout(SITE, 'Loose teas', main));
  }
  const redesigned = new Map([...pages].map(([path, html]) => [path, html.replace('class="price"', 'class="cost"')]));
  return ({ url }, response) => sendPage(response, isRedesigned() ? redesigned : pages, url);
}
