// What the words around a date say that it is the date of.

export type DateKind = 'publication' | 'change' | 'other' | 'unknown';

const before = (words: string, reach: number): RegExp => new RegExp(`(?:${words})\\D{0,${reach}}$`, 'i');

const PUBLICATION = before(
  [
    String.raw`publi|posted|written|created|^released|^release date|filed|issued|added|\bdate\b`,
    'veröffentl|erschienen|erstellt|geschrieben|verfasst|gepostet|eingestellt|mitteilung|meldung|artikel vom|datum',
    'fecha|posté|mis en ligne|postado|pubblicat|gepubliceerd|geplaatst|opublikowan|dodano|опубл|yayın',
    '发布|發布|发表|公開|投稿|配信|입력|등록',
  ].join('|'),
  28,
);
const CHANGE = before(
  [
    'updat|modifi|revis|edited|changed|reviewed',
    String.raw`aktualis|\bakt\.|geändert|änderung|bearbeitet|zuletzt|\bstand\b`,
    'mise? à jour|actualiza|atualiza|aggiorna|bijgewerkt|uppdater|op+dater|aktualiz|обновл|güncel|更新|수정',
  ].join('|'),
  22,
);
const OTHER = before(
  String.raw`\b(?:until|till|since|joined|born|deadline|expires|retrieved|accessed|bis|seit|termin|beginn|anmeldeschluss|abgerufen|registriert|jusqu.au|hasta)\b|引用`,
  8,
);
/** German and Dutch put the verb last. */
const PUBLICATION_AFTER = /^.{0,40} (?:veröffentlicht|geschrieben|erstellt|gepubliceerd)\b/;
const OWN_PAGE =
  /\b(?:this|diese[rs]?|cette|esta|questa|deze) (?:page|post|article|seite|beitrag|artikel|p[aá]gina)\b/i;

export function kindOfDate(textBefore: string, textAfter: string): DateKind {
  const label = textBefore.slice(-60);
  if (CHANGE.test(label)) return 'change';
  if (OTHER.test(label)) return 'other';
  return PUBLICATION.test(label) || PUBLICATION_AFTER.test(textAfter) ? 'publication' : 'unknown';
}

/** As in "This page was last edited on", which is about the page even in a footer that the whole site shares. */
export const speaksOfOwnPage = (text: string): boolean => OWN_PAGE.test(text);
