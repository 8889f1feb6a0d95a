export const story = (title: string, content: string) => ({
  url: `https://paper.example/${encodeURIComponent(title)}`,
  title,
  content,
});

export const published = (day: string, items: object[], spider = 'news/paper') => ({
  [`data/${spider}/${day}/crawl_010101.jsonl`]: items
    .map((item) => JSON.stringify({ scraped_at: `${day}T01:00:00Z`, ...item }))
    .join('\n'),
});

export const STORIES = [
  story('Pets', 'The puppy is asleep, and so is the hound.'),
  story('Motors', 'An automobile costs more now.'),
  story('Parts', 'The order is for XK4471, whatever the weather.'),
];

export const notes = (count: number) => Array.from({ length: count }, (_, at) => story(`Note ${at}`, 'Nothing much.'));
