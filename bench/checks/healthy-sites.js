// Sites that stay sound while ordinary life goes on. Each gives a function from a night's number to that night's crawl.
import { chance } from './chance.js';

const dayOf = (night) => new Date(Date.UTC(2026, 0, 5 + night)).toISOString().slice(0, 10);

/** Takes out the pages that fail tonight, and counts what a crawler would. */
function crawlOf(random, records, { failureRate, deadLinks, listings, known = 0 }) {
  const rate = Math.min(0.06, random.around(failureRate, 0.7));
  const items = records.filter(() => !random.happens(rate));
  const missing = deadLinks + random.poisson(0.2);
  return { items, failed: records.length - items.length, missing, listings, known };
}

/** Products come, go and sell out; prices move; there are sales, a new field and a new theme. */
export function shop(random, size) {
  const rates = {
    rating: random.between(0.1, 0.95),
    description: random.between(0.85, 1),
    price: random.pick([1, 1, 0.98, 0.93]),
    soldOut: random.between(0, 0.4),
  };
  const [brands, pricePoints] = [random.pick([1, 4, 30, 300]), random.happens(0.3)];
  const priceAs = random.pick([(price) => price, (price) => `£${price.toFixed(2)}`, (price) => `${price} EUR`]);
  const [churn, growth] = [random.between(0, 0.03), random.between(-0.004, 0.02)];
  const [saleFrom, newFieldFrom, themeFrom] = [0, 0, 0].map(() => random.between(3, 45));
  const site = { failureRate: random.pick([0, 0, 0.002, 0.015]), deadLinks: random.poisson(size * 0.01) };
  let made = 0;
  const product = () => ({
    url: `https://shop.example/item/${made++}`,
    name: `${random.words(random.between(2, 6))}${random.happens(0.4) ? ` ${random.skewed(900)} ml` : ''}`,
    sku: `K-${made}`,
    cost: pricePoints ? [9.99, 14.99, 19.99, 29.99, 49.99][random.skewed(5)] : random.around(30, 1),
    hasPrice: random.happens(rates.price),
    brand: `Brand ${'abcdefghij'.repeat(30).slice(random.skewed(brands)).slice(0, 6)}`,
    rating: random.happens(rates.rating) ? Math.round(random.between(6, 10)) / 2 : null,
    description: random.happens(rates.description) ? random.words(random.around(25, 0.8)) : null,
    tags: Array.from({ length: random.poisson(1.5) }, () => random.words(1)),
    soldOut: random.happens(rates.soldOut),
  });
  let products = Array.from({ length: size }, product);
  return (night) => {
    const added = random.poisson(products.length * Math.max(0, churn + growth) * (random.happens(0.03) ? 8 : 1));
    const kept = products.filter((_, index) => index < 3 || !random.happens(churn));
    products = [...kept, ...Array.from({ length: added }, product)].slice(0, 50_000);
    const isSale = night >= saleFrom && night < saleFrom + 4;
    for (const one of products) {
      if (!pricePoints && random.happens(0.1)) one.cost = random.around(one.cost, 0.1);
      if (random.happens(0.1)) one.soldOut = random.happens(rates.soldOut);
    }
    const records = products.map(({ cost, hasPrice, soldOut, description, ...rest }, index) => ({
      ...rest,
      price: hasPrice ? priceAs(Math.round(cost * (isSale ? 70 : 100)) / 100) : null,
      old_price: index % 20 < (isSale ? 14 : 1) ? priceAs(Math.round(cost)) : null,
      availability: soldOut ? 'Out of stock' : random.happens(0.1) ? `Only ${1 + random.skewed(5)} left` : 'In stock',
      description: description && night >= themeFrom ? `About this item: ${description}` : description,
      currency: 'EUR',
      price_date: dayOf(night),
      ...(night >= newFieldFrom && { colour: random.pick(['red', 'green', null]) }),
    }));
    return crawlOf(random, records, { ...site, listings: Math.ceil(products.length / 24) });
  };
}

function storiesOf(random) {
  const [authors, signed, briefs] = [
    random.pick([1, 3, 12, 80]),
    random.pick([1, 1, 0.9, 0.6]),
    random.between(0, 0.25),
  ];
  let made = 0;
  return (night) => ({
    url: `https://news.example/story/${made++}`,
    title: `${random.words(random.between(4, 12))}${random.happens(0.2) ? ' in 2026' : ''}`,
    content: random.words(random.happens(briefs) ? random.around(20, 0.4) : random.around(150, 0.6)),
    author: random.happens(signed)
      ? `Writer ${'bcdfghklmn'.repeat(9).slice(random.skewed(authors)).slice(0, 5)}`
      : null,
    published_date: dayOf(night),
    section: ['News', 'Sport', 'Culture', 'Money'][random.skewed(4)],
    image: random.happens(0.8) ? `https://news.example/image/${made}.jpg` : null,
    comments: random.poisson(random.around(3, 1)),
  });
}

/** An incremental spider on anything from a weekly blog to a wire service, with quiet weekends and busy days. */
export function news(random, size) {
  const story = storiesOf(random);
  const [perDay, weekend] = [Math.min(2000, Math.max(0.15, size / 25)), random.pick([0, 0.3, 1])];
  const site = { failureRate: random.pick([0, 0, 0.002, 0.015]), deadLinks: random.poisson(1.5), listings: 5 };
  let known = 0;
  return (night) => {
    const mean = random.around(perDay, 0.25) * (night % 7 >= 5 ? weekend : 1) * (random.happens(0.05) ? 4 : 1);
    const count = night === 0 ? size : random.poisson(mean);
    const records = Array.from({ length: count }, (_, index) =>
      story(night === 0 ? -Math.floor(index / perDay) : night),
    );
    const crawl = crawlOf(random, records, { ...site, known });
    known += crawl.items.length;
    return { ...crawl, incremental: true };
  };
}

/** A front page or a board of offers, read whole each night, whose items are mostly others than yesterday's. */
export function board(random, size) {
  const story = storiesOf(random);
  const [spread, weekend] = [random.pick([0, 0.01, 0.03]), random.pick([1, 1, 0.95])];
  const site = { failureRate: random.pick([0, 0.002]), deadLinks: 0, listings: 1 };
  return (night) => {
    const count = Math.max(3, Math.round(random.around(size, spread) * (night % 7 >= 5 ? weekend : 1)));
    const records = Array.from({ length: Math.min(count, 50_000) }, () => story(night));
    return crawlOf(random, records, site);
  };
}

export function healthySite(seed, largest) {
  const random = chance(seed);
  const kind = [shop, news, shop, news, board][seed % 5];
  const size = seed < 5 ? largest : seed < 10 ? 3 : Math.round(random.size(3, kind === board ? largest / 50 : largest));
  return {
    name: `${kind.name} ${seed} of ${size} items`,
    crawlOn: kind(random, kind === board ? Math.min(size, 5000) : size),
  };
}
