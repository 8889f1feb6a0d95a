const NAMES = ['kettle', 'toaster', 'lamp', 'teapot', 'chair', 'mirror', 'carpet', 'ladder', 'pillow', 'basket'];

const feedOf = (maker: string) =>
  NAMES.map((name, id) => `${JSON.stringify({ url: `http://shop.example/${id}`, title: `${maker} ${name}` })}\n`).join(
    '',
  );

export const CLEAN_FEED = feedOf('Café');
/** A first crawl of it is published with a warning. After a clean crawl, it is held. */
export const GARBLED_FEED = feedOf('CafÃ©');

/** A spider that delivers the file `NAME.feed`. */
export const FEEDS = { command: 'cp {}.feed {output}' };
