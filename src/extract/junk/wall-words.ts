// What walls and error pages say, in the commonest languages. One in another language is known by repetition alone.

const anyOf = (...lines: string[]): string => `(?:${lines.join('|')})`;

/** Under a product's name this is no error, so it counts only as the headline. */
const SOLD_OUT = '(?:product|item) (?:is )?(?:not available|unavailable)';
const NOT_FOUND = anyOf(
  `(?:(?:the|this|that) )?(?:requested )?(?!${SOLD_OUT})(?:page|article|story|product|item|post|content|file|url)(?: you (?:requested|are looking for|were looking for|re looking for))? (?:(?:was |is )?not found|(?:could not|couldn t|cannot|can t) be found|(?:does not|doesn t) exist|no longer exists|(?:is )?(?:no longer available|not available|unavailable))`,
  'not found|nothing found|no such page|we (?:could not|couldn t|cannot|can t) find (?:that|this|the) page',
  '(?:die )?(?:seite|artikel) (?:wurde |konnte )?(?:leider )?nicht gefunden(?: werden)?|page (?:introuvable|non trouvée)|cette page n existe pas',
  'página no encontrada|página não encontrada|pagina non trovata|pagina niet gevonden|nie znaleziono strony|strona nie (?:istnieje|została znaleziona)',
  'sidan (?:hittades inte|kunde inte hittas)|siden (?:blev ikke fundet|ble ikke funnet)|sivua ei löy(?:dy|tynyt)|stránka nenalezena|sayfa bulunamadı',
  'страница не найдена|сторінку не знайдено|halaman tidak ditemukan|ページが見つかりません(?:でした)?|页面(?:不存在|未找到)|找不到(?:页面|網頁)|페이지를 찾을 수 없습니다|الصفحة غير موجودة',
);
const REFUSED = anyOf(
  'access (?:to this page (?:has been|is) )?(?:denied|blocked|restricted|forbidden)|(?:your )?request (?:was |has been )?(?:blocked|rejected|denied)|you have been blocked',
  'too many requests|rate limit(?:ed| exceeded| reached)|you are being rate limited|pardon (?:our|the) interruption',
  'are you a (?:robot|human|bot)|(?:please )?(?:verify|confirm|prove|verifying) (?:that )?you (?:are|re) (?:a )?(?:human|not a (?:robot|bot))|(?:human|bot) verification|robot check|checking your browser',
  'zugriff verweigert|zu viele anfragen|accès refusé|trop de requêtes|acceso denegado|acesso negado|accesso negato|toegang geweigerd|odmowa dostępu|доступ (?:запрещ[её]н|ограничен)|アクセスが拒否されました|访问被拒绝|拒绝访问',
);
const CLOSED = anyOf(
  '(?:(?:this |the |our )?(?:web)?site (?:is )?|we (?:are|re) )?(?:currently |temporarily )?(?:down for|under|undergoing) (?:scheduled )?maintenance|maintenance mode|we ll be (?:right back|back soon|back shortly)',
  'service (?:temporarily )?unavailable|internal server error|bad gateway|gateway time ?out|error establishing a database connection|(?:this )?account (?:has been )?suspended',
  'wartungsmodus|site en maintenance|sitio en mantenimiento|site em manutenção|sito in manutenzione|メンテナンス中',
);
const PARKED = anyOf(
  '(?:this|the) domain(?: name)? (?:(?:is|may be) for sale|is parked|has expired)|buy this domain|domain (?:for sale|parked|expired)',
  'diese domain (?:steht zum verkauf|kaufen)|ce domaine est à vendre|este dominio está (?:en|a la) venta|домен продается',
);
const GATED = anyOf(
  '(?:please )?(?:subscribe|register|(?:log|sign) ?in|accept (?:all |our )?cookies) to (?:continue(?: reading)?|keep reading|(?:read|view) (?:this|the full) (?:article|story|page))',
  '(?:login|subscription|consent|cookies|javascript) (?:is |are )?required|(?:please )?enable (?:javascript|js|cookies)(?: and cookies)? to continue',
  'this (?:article|story|content) is (?:only )?(?:for|available to|reserved for) (?:subscribers|members)(?: only)?',
);
const CONSENT = anyOf(
  'before you continue(?: to .{1,30})?|we (?:value|respect|care about) your privacy|your privacy choices|cookie consent|(?:we|this (?:web)?site) uses? cookies',
  'bevor sie fortfahren|wir (?:verwenden|nutzen) cookies|avant de continuer|nous utilisons des cookies|antes de continuar|(?:utilizamos|usamos) cookies|prima di continuare',
);
/** As a headline these say enough, but in a text they are ordinary words. */
const BARE =
  '(?:http )?(?:error |fehler |erreur )?(?:40[134]|410|429|50[023])(?: error| forbidden)?|security check|captcha';
/** These say nothing alone, and only make a repeated text likelier to be a wall. */
const HINTS = anyOf(
  'cookies? (?:policy|settings|and similar)|(?:accept|reject) all|your consent|captcha|unusual traffic|try again (?:in|later)|retry (?:in|after)',
  '(?:log|sign) ?in to|subscribers? only|already a subscriber|einwilligung|consentement|consentimiento|réservé aux abonnés',
);

/** Each phrase above must have one of these. Most pages have none, and are spared the patterns that are slow to compile. */
const STEMS = new RegExp(
  anyOf(
    'found|exist|available|find th|such page|gefunden|trouv|encontrad|trovata|gevonden|znalezion|istnieje|hitta|fun[dn]et|löy|nalezena|bulunamad|ditemukan',
    'denied|blocked|restricted|forbidden|reject|requ|limit|pardon|bot\\b|human|browser|zugriff|anfragen|refus|acc?ess?o|toegang|odmowa',
    'ma(?:in|n|nu)ten|be back|right back|error|gateway|suspended|wartung|for sale|doma?in|subscri|register|(?:log|sign).?in|cookie|javascript',
    'consent|continu|privacy|fortfahren|security|captcha|accept|traffic|try again|retry|einwill|abonn|members|fehler|erreur|http [45]|^\\W*[45]\\d\\d',
    'найд|доступ|домен|ошибка|見つ|拒|メンテ|不存在|找|찾을|موجود',
  ),
  'i',
);

const APOLOGY = '(?:(?:oops|whoops|sorry|we re sorry|error|fehler|erreur|ошибка|[45]\\d\\d) ){0,3}';
const whole = (words: string): RegExp => new RegExp(`^${APOLOGY}(?:${words})(?: (?:error )?[45]\\d\\d)?$`);
const ERROR_HEADLINE = whole(
  anyOf(NOT_FOUND, REFUSED, CLOSED, PARKED, BARE, '.{1,60} (?:com|net|org|info|io) (?:is|may be) for sale'),
);
const WALL_HEADLINE = whole(anyOf(GATED, CONSENT));
const NOTICE = new RegExp(
  `^${APOLOGY}${anyOf(NOT_FOUND, REFUSED, CLOSED, PARKED, GATED)}(?: please .*| try again.*)?$`,
);
const ANY_WORDS = new RegExp(anyOf(NOT_FOUND, REFUSED, CLOSED, PARKED, GATED, CONSENT, HINTS));
const WALL_ADDRESS =
  /^https?:\/\/(?:(?:consent|login|signin|captcha)\.|[^?]*\/(?:(?:cookie-?|privacy-?)?(?:consent|wall|gate)|log-?in|sign[-_]?in|paywall|subscribe|captcha|blocked|access-denied|maintenance|not-?found)(?:\.\w+)?\/?(?:\?|$))/i;

/** Lower case, with one space for all that is no letter or digit. */
export function plainWords(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

const saying =
  (pattern: RegExp) =>
  (text: string): boolean =>
    STEMS.test(text) && pattern.test(plainWords(text));

type TextTest = (text: string) => boolean;
export const isErrorHeadline: TextTest = saying(ERROR_HEADLINE);
export const isWallHeadline: TextTest = saying(WALL_HEADLINE);
export const isSoldOut: TextTest = saying(whole(`(?:(?:the|this) )?${SOLD_OUT}`));
/** A whole sentence that turns the reader away. */
export const isNotice: TextTest = saying(NOTICE);
export const hasWallWords: TextTest = saying(ANY_WORDS);

/** The word is the same in most languages. */
export const mentionsCookies: TextTest = (text) =>
  /cookie|eväste|çerez|süti|slapuk|piškot|kolačić|куки|クッキー|쿠키/i.test(text);

export const isWallAddress = (url: string): boolean => WALL_ADDRESS.test(url);
