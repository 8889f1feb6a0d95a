// How some reasons of a page begin. Publishing looks for them, so their words are part of the stored format.

export const CUT_SHORT = 'paging stopped early: ';
export const JSON_ADVICE = 'the answer is JSON';
