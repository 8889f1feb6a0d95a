// How some reasons of a page begin. Publishing looks for them, so their words are part of the stored format.

export const CUT_SHORT = 'paging stopped early: ';
export const JSON_ADVICE = 'the answer is JSON';
export const REDIRECT_NOT_FOLLOWED = 'a redirect was not followed: ';
/** The site answered, and its answer is past one of our limits. */
export const PAST_A_LIMIT = /^the (?:body is larger|JSON is nested more|JSON has more) than /;
