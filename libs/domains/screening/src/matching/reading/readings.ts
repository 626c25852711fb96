/** As in "MorozovVladimir", or the initials of "JR Hartley". */
const RUN_TOGETHER = /(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})|(?<=^\p{Lu})(?=\p{Lu} \p{Lu}\p{Ll})/gu;
/** The Arabic article as it is spoken, in "ar-Rahim", or as part of its word, in "Elmasry". */
const SPOKEN_ARTICLE = /\b[aeu](sh|th|dh|[dnrstz])[- ](?=\1)/gi;
const ATTACHED_ARTICLE = /\b[ae]l(?=[b-df-hj-km-np-tv-z][a-z]{4})/gi;
/** A word whose capital is at its end. */
const BACKWARDS = /(?<!\p{L})\p{Ll}{2,}\p{Lu}(?!\p{L})/gu;

/** A Chinese surname and given name, in syllables that Wade-Giles can have. */
const SYLLABLE = "(?:ch|hs|sh|ts|tz|[fhjklmnpstwy])?['’]?[aeiouü]{1,3}(?:ng|n|h|rh)?";
const WADE_GILES = new RegExp(`^${SYLLABLE},? ${SYLLABLE}[- ]${SYLLABLE}$`, 'i');
/** Consonants that differ only in their voice are left to the comparison of words. */
const FROM_WADE_GILES = rewriting(
  "hs:x chih:zhi ch'ih:chi shih:shi jih:ri ch'i:qi ch'ü:qu chi:ji chü:ju ch':ch ch:zh ts':c tz':c ts:z tzu:zi " +
    "k':k k:g t':t p':p j:r ung:ong ien:ian ieh:ie ueh:ue uei:ui",
);

/** Chinese as Russians write it, which these clusters give away. */
const PALLADIUS = /(?<!\p{L})(?:чж|цз|ся[он]|сю[йэ])|цз[иыюя]/iu;
const FROM_PALLADIUS = rewriting(
  'чж:zh цзи:ji цзя:jia цзю:ju цзе:jie цз:z ци:qi ця:qia цю:qu си:xi ся:xia сю:xu се:xie нь:n ань:an ' +
    'ан:ang инь:in ин:ing энь:en эн:eng ун:ong унь:un юнь:un а:a б:b в:w г:g д:d е:ie ж:r и:i й:i к:k л:l м:m ' +
    'н:n о:o п:p р:r с:s т:t у:u ф:f х:h ц:c ч:ch ш:sh ы:i э:e ю:yu я:ya',
);

const READINGS: ((name: string) => string)[] = [
  (name) => name.replace(RUN_TOGETHER, ' '),
  (name) => name.replace(SPOKEN_ARTICLE, 'al-').replace(ATTACHED_ARTICLE, '$& '),
  (name) => name.replace(BACKWARDS, (word) => Array.from(word).reverse().join('')),
  (name) => name.replaceAll('%', ' percent'),
  (name) => (WADE_GILES.test(name) ? FROM_WADE_GILES(name.replaceAll('’', "'")) : name),
  (name) => (PALLADIUS.test(name) ? FROM_PALLADIUS(name) : name),
];

/** What else a party's name may say. Each is screened as well as the name itself, so none can hide a hit. */
export function otherReadingsOf(name: string): string[] {
  return READINGS.map((read) => read(name)).filter((reading) => reading !== name);
}

/** From rules such as "hs:x", of which the longest that fits applies. */
function rewriting(rules: string): (text: string) => string {
  const table = new Map(rules.split(' ').map((rule) => rule.split(':') as [string, string]));
  const spellings = new RegExp([...table.keys()].sort((a, b) => b.length - a.length).join('|'), 'g');
  return (text) => text.toLowerCase().replace(spellings, (spelling) => table.get(spelling) ?? spelling);
}
