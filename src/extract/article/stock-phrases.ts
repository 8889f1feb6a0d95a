// The stock phrases that sites put around and among an article's paragraphs.

const anyOf = (...patterns: string[]): string => `(?:${patterns.join('|')})`;

const ELSEWHERE = anyOf(
  String.raw`read (?:more|also|next)|also read|see also|related(?: \w+)?|more on this(?: \w+)?|recommended|don.t miss`,
  'you (?:may|might) also like',
  `lesen sie (?:auch|dazu|hier|mehr)|lies auch|(?:auch|ebenfalls) (?:interessant|lesenswert)|mehr (?:zum thema|dazu)`,
  String.raw`weiterlesen|(?:ähnliche|verwandte|weitere) (?:artikel|beiträge|themen\S*)|das könnte \S+ auch \S+`,
  '(?:[àa] )?lire (?:aussi|également)|sur le même sujet|leggi anche|lees ook|les også|läs (?:också|mer)|læs også',
  'le[ae] (?:también|más|además)|(?:también )?[tl]e puede interesar|(?:leia|veja) (?:também|mais)|czytaj (?:także|też)',
  'читайте также',
);
const ADVERTISEMENT = 'advert(?:isement|ising)?|anzeige|werbung|publicidade?|publicité|pubblicità|реклама';
const CONTROLS = String.raw`loading|posted|share(?: this\b.{0,12})?|teilen|drucken|print|\d* ?(?:comments?|kommentare?)|skip to .{1,20}`;

const LABEL = new RegExp(
  String.raw`^\W*(?!see also)${anyOf(ELSEWHERE, ADVERTISEMENT, CONTROLS)}\W*$|^.{0,20}\bcontinues? (?:reading )?below\b.{0,20}$`,
  'i',
);
const CREDIT =
  /^\(?(?:©|copyright (?:©|\(c\)|\d{4})|(?:photo|image|picture|foto|bild|titelbild|beitragsbild)s?(?: credits?| source|quelle)? ?:)|\ball rights reserved\b/i;
const INVITATION = new RegExp(
  String.raw`^\W*(?:${anyOf(ELSEWHERE, 'more|watch|tags|schlagwörter')}\s*[:|]|(?:click|tap) here\b|sign up (?:here|(?:for|to) (?:our|the \S+ newsletter))\b|subscribe (?:to our|now|here)\b|follow\b.{1,60}\bon (?:twitter|facebook|instagram)\b|this entry was posted|dieser (?:beitrag|eintrag) wurde\b.{0,90}veröffentlicht)`,
  'i',
);
const PITCH =
  /newsletters?\b|\b(?:subscri(?:be|ption)s?|sign up|(?:follow|find|contact|support) (?:us|him|her|me|them)|be reached at|abonn\w+|folgen sie uns|unterstützen sie uns|whatsapp)\b/i;
const COOKIE_NOTICE =
  /\b(?:we|(?:this|our) (?:web ?)?site|wir|(?:diese|unsere) (?:web)?s[ei]+te|nous|ce site|(?:este|questo) sito?i?o?|deze (?:web)?site)(?: web)? (?:and our partners )?(?:uses?|verwende[nt]|nutz(?:en|t)|benutz(?:en|t)|utili[sz]+(?:ons|e|a)|usa|gebruikt)(?: \S+){0,2} cookies?\b/i;

/** A label, a credit, or an invitation to read or do something else. */
export const isStockLine = (text: string): boolean => LABEL.test(text) || CREDIT.test(text) || INVITATION.test(text);

export const isPitch = (text: string): boolean => PITCH.test(text);

export const isCookieNotice = (text: string): boolean => COOKIE_NOTICE.test(text);
