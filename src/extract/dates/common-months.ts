/**
 * The languages that are tried for every page, in order, since many pages declare none or their template's. The names
 * are those of the Unicode CLDR, in lower case and without accents. A slash parts the forms of one month.
 * Asking Node for them would take a tenth of a second and 10 MB in each crawler.
 */
export const COMMON_MONTHS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    en: 'january february march april may june july august september october november december',
    de: 'januar februar marz april mai juni juli august september oktober november dezember',
    'de-AT': 'janner februar marz april mai juni juli august september oktober november dezember',
    fr: 'janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre',
    es: 'enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre',
    pt: 'janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro',
    it: 'gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre',
    nl: 'januari februari maart/mrt april mei juni juli augustus september oktober november december',
    pl: 'styczen/stycznia luty/lutego marzec/marca kwiecien/kwietnia maja czerwiec/czerwca lipiec/lipca sierpien/sierpnia wrzesien/wrzesnia pazdziernika listopada grudzien/grudnia',
    ru: 'январь/января февраль/февраля марта апрель/апреля маи/мая июнь/июня июль/июля августа сентябрь/сентября октябрь/октября ноябрь/ноября декабрь/декабря',
    uk: 'січень/січня лютии/лютого березень/березня квітень/квітня травень/травня червень/червня липень/липня серпень/серпня вересень/вересня жовтень/жовтня листопада грудень/грудня',
    tr: 'ocak subat mart nisan mayıs haziran temmuz agustos eylul ekim kasım aralık',
    sv: 'januari februari mars april maj juni juli augusti september oktober november december',
    da: 'januar februar marts april maj juni juli august september oktober november december',
    cs: 'leden/ledna unora brezen/brezna duben/dubna kveten/kvetna cerven/cervna/cvn cervenec/cervence/cvc srpen/srpna zari rijen/rijna listopadu prosinec/prosince',
    ro: 'ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie/nov decembrie',
    hu: 'januar februar marcius aprilis majus junius julius augusztus szeptember oktober november december',
    fi: 'tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesakuuta heinakuuta elokuuta syyskuuta lokakuuta marraskuuta joulukuuta',
    el: 'ιανουαριου φεβρουαριου μαρτιου απριλιου μαιου ιουνιου ιουλιου αυγουστου σεπτεμβριου οκτωβριου νοεμβριου δεκεμβριου',
    id: 'januari februari maret april mei juni juli agustus september oktober november desember',
    ar: 'يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر',
    'ar-SY': 'الثاني شباط آذار نيسان أيار حزيران تموز آب أيلول الأول الثاني الأول',
  }),
);
