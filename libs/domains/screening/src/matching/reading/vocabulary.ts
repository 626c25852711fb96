import { BUSINESS_WORDS } from './business-words.js';
import { withinOneSlip } from '../scoring/likeness.js';

const list = (text: string) => text.trim().split(/\s+/);

/** Written without their spaces and stops, so that "S.A. de C.V." and "SA de CV" are one. */
const LEGAL_FORMS = list(`
  ltd limited llc llp lp lllp plc inc incorporated corp corporation co company cia compania companhia pte pty pvt
  bhd berhad sdnbhd tbk pt kk gmbh mbh ag kg kgaa ohg ug ev se sa sas sarl sprl srl spa sl slu sau sac ltda limitada
  eirl eurl snc sca scs sadecv decv sderl derl senc bv nv vof ab oy oyj as asa aps sro doo dd ad eood ood kft zrt
  nyrt spzoo sia uab ou ooo oao zao pao ao tov jsc ojsc cjsc pjsc pjs fze fzc fzco fzllc dmcc wll sal sae saog psc
  limitedliabilitycompany limitedliabilitypartnership limitedpartnership publiclimitedcompany privatelimited
  jointstockcompany openjointstockcompany closedjointstockcompany publicjointstockcompany privatejointstockcompany
  aktiengesellschaft gesellschaftmitbeschrankterhaftung kommanditgesellschaft eingetragenerverein societaseuropaea
  societeanonyme societearesponsabilitelimitee societeparactionssimplifiee sociedadanonima sociedadeanonima
  sociedadlimitada sociedadderesponsabilidadlimitada decapitalvariable societaperazioni societaaresponsabilitalimitata
  societateacuraspunderelimitata societatecuraspunderelimitata societateapeactiuni beslotenvennootschap
  naamlozevennootschap aktiebolag aktieselskab aksjeselskap osakeyhtio spolkaakcyjna anonimsirketi limitedsirketi
  spolkazograniczonaodpowiedzialnoscia ltdsti kabushikikaisha sendirianberhad perseroanterbatas
  aktsionernoeobshchestvo otkrytoeaktsionernoeobshchestvo zakrytoeaktsionernoeobshchestvo
  publichnoeaktsionernoeobshchestvo obshchestvosogranichennoyotvetstvennostyu
  obshchestvosogranichennoiotvetstvennostyu akciovaspolecnost kabushikigaisha sociedadporaccionessimplificada proprietarylimited
  tovarystvozobmezhenoyuvidpovidalnistyu aktsionernetovarystvo youxianzerengongsi youxiangongsi gufenyouxiangongsi
  sabiedribaarierobezotuatbildibu akcijusabiedriba uzdarojiakcinebendrove akcinebendrove osauhing aktsiaselts
  spolecnostsrucenimomezenym spolocnostsrucenimobmedzenym korlatoltfelelossegutarsasag reszvenytarsasag
  drustvosogranicenomodgovornoscu sociedadanonimacerrada societeennomcollectif offenehandelsgesellschaft
  julkinenosakeyhtio anpartsselskab jusikhoesa yugengaisha godogaisha freezoneestablishment freezonecompany
  fsue fgup federalstateunitaryenterprise federalnoegosudarstvennoeunitarnoepredpriyatie
  kompaniya korporatsiya compagnie corporacion sirketi sharikat sherkat shrkh inliquidation inliquidazione enliquidation`);

const TITLES = list(`
  mr mrs ms miss mx dr prof professor sir dame lord herr frau mme mlle sr sra jr hon rev sheikh shaikh shaykh sheik
  haji hajji mullah maulavi mawlawi ayatollah col colonel gen capt president senator minister phd esq mv mt
  excellency chancellor ambassador governor imam sayyid lt brigadier admiral
  highness hrh honourable honorable reverend doctor madam madame monsieur senor senora signor
  maulana mufti ustad ustadh datuk shri smt sgt cmdr lieutenant sergeant commander`);

const PARTICLES = list(`
  the of and for in und et ve de del della di da do dos das du des la le les los las van von der den ter zu
  al el ul bin ibn bint binti ould`);

/** What a business is or does. They tell two names apart, but alone they identify nobody. */
const GENERIC = list(`${BUSINESS_WORDS}
  global general business capital partners trust import export oil gas office consulting`);

export type Role = 'name' | 'generic' | 'number' | 'initial' | 'filler';

const ROLES = new Map<string, Role>([
  ...GENERIC.map((word) => [word, 'generic'] as const),
  ...[...TITLES, ...PARTICLES].map((word) => [word, 'filler'] as const),
]);

const TENS = list('thirty forty fifty sixty seventy eighty ninety');
const NUMBERS = new Map(
  [
    'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty',
    'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth',
    '- ii iii iv - vi vii viii ix - - xii xiii xiv xv',
  ].flatMap((line) => list(line).map((word, index) => [word, String(index + 1)] as const)),
);
for (const [index, word] of TENS.entries()) NUMBERS.set(word, String(10 * (index + 3)));

export const LEGAL_FORM = new Set(LEGAL_FORMS);

/** A word this long is known through a slip. */
const LONG = 10;
const LONG_LEGAL_FORMS = LEGAL_FORMS.filter((form) => form.length >= LONG);

export const START_OF_A_LEGAL_FORM = new Set(
  LEGAL_FORMS.flatMap((form) => Array.from(form, (_, index) => form.slice(0, index + 1))),
);

/** A word that says that the next is a ship's or an aircraft's name. */
export const CRAFT = new Set(list('mv mt v t vessel ship tanker yacht aircraft'));

export function roleOf(key: string): Role {
  if (numberIn(key) !== undefined) return 'number';
  if (key.length === 1) return 'initial';
  const isLegalForm = key.length >= LONG && LONG_LEGAL_FORMS.some((form) => withinOneSlip(form, key));
  return ROLES.get(key) ?? (isLegalForm ? 'filler' : 'name');
}

/** The same for "3", "03", "3rd", "III", "three" and "third". */
export function numberIn(key: string): string | undefined {
  return NUMBERS.get(key) ?? /^0*(\d+?)(?:st|nd|rd|th)?$/.exec(key)?.[1];
}
