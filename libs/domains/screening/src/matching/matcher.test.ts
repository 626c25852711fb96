import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { indexEntries } from '../lists/lists-in-force.js';

const NOTHING = {
  kind: '',
  weakAliases: [],
  birthDates: [],
  addresses: [],
  identifiers: [],
  nationalities: [],
  remarks: '',
};
const entry = (name, { aliases = [], ...details } = {}) => ({
  id: name,
  name,
  aliases,
  programmes: ['DEMO'],
  details: { ...NOTHING, ...details },
});
const listing = (...entries) => indexEntries([{ source: 'demo', entries }]);

const FIRM = 'Example Embargoed Trading Ltd';
const PERSON = 'MOROZOV, Vladimir Sergeyevich';
const matcher = await listing(
  entry(FIRM, {
    kind: 'organisation',
    aliases: ['EET Größe'],
    identifiers: [
      { type: 'SWIFT/BIC', value: 'EXEMDEFF' },
      { type: 'LEI', value: '5299000EXAMPLE000042' },
    ],
  }),
  entry(PERSON, {
    kind: 'person',
    weakAliases: ['The Accountant'],
    birthDates: ['1961/1963-06'],
    addresses: ['14 Harbour Street, Exampleton'],
    identifiers: [
      { type: 'Passport', value: '71 2345678' },
      { type: 'Tax number', value: '4711' },
    ],
  }),
  entry('Mohammed Abdulrahman al-Khatib', { kind: 'person' }),
  entry('Nuruddin Qasimi', { kind: 'person' }),
  entry('Wang Xiaoming', { kind: 'person' }),
  entry('Park Min-su', { kind: 'person' }),
  entry('William Hartley', { kind: 'person' }),
  entry('Nordische Motoren Werke AG', { kind: 'organisation' }),
  entry('First Northwind Manufacturing Corporation', { kind: 'organisation' }),
  entry('Severstroi OOO', { kind: 'organisation' }),
  entry('CECOMEX, S.A.', { kind: 'organisation' }),
  entry('AURELIA', { kind: 'vessel' }),
);
const find = (text, more = {}) => matcher.find([{ field: 'creditorName', text, ...more }]);
const idsOf = (matches) => matches.map(({ entryId }) => entryId);

describe('a name', () => {
  test.each([
    ['case and punctuation', '  example   embargoed-trading, l.t.d. ', FIRM],
    ['accents', 'Exämple Émbargoed Trading Ltd', FIRM],
    ['invisible characters', 'Exam\u200bple Embar\u00adgoed Trading Ltd', FIRM],
    ['wide letters', 'Ｅｘａｍｐｌｅ Embargoed Trading Ltd', FIRM],
    ['Cyrillic lookalikes', 'Ехаmрlе Еmbаrgоеd Trading', FIRM],
    ['an alias', 'eet grosse', FIRM],
    ['another legal form', 'Example Embargoed Trading Gesellschaft mit beschränkter Haftung', FIRM],
    ['another ending', 'Example Embargoed Traders', FIRM],
    ['missing spaces', 'ExampleEmbargoed Trading Ltd', FIRM],
    ['a second party', 'Harmless Supplies c/o Example Embargoed', FIRM],
    ['word order and a missing patronymic', 'Vladimir Morozov', PERSON],
    ['initials', 'V. S. Morozov', PERSON],
    ['initials that look like a legal form', 'Morozov V.S.', PERSON],
    ['a title', 'Dr. Vladimir Morozov', PERSON],
    ['a slip in each word', 'Valdimir Sergeyevich Mrozov', PERSON],
    ['another romanisation', 'Wladimir Sergejewitsch Morosow', PERSON],
    ['digits and signs for letters', 'Vl@dimir M0r0z0v', PERSON],
    ['Cyrillic', 'Владимир Сергеевич Морозов', PERSON],
    ['Arabic', 'محمد عبد الرحمن الخطيب', 'Mohammed Abdulrahman al-Khatib'],
    ['an article that is not spoken', 'Nur al-Din Qasimi', 'Nuruddin Qasimi'],
    ['Chinese', '王小明', 'Wang Xiaoming'],
    ['Korean', '박민수', 'Park Min-su'],
    ['a nickname', 'Bill Hartley', 'William Hartley'],
    ['an acronym', 'NMW AG', 'Nordische Motoren Werke AG'],
    ['figures and contractions', '1st Northwind Mfg. Corp.', 'First Northwind Manufacturing Corporation'],
    ['a legal form in Russian', 'Общество с ограниченной ответственностью «Северстрой»', 'Severstroi OOO'],
    ["a ship's prefix", 'M/V Aurelia', 'AURELIA'],
  ])('is found through %s: %s', (_how, text, id) => {
    expect(idsOf(find(text))).toEqual([id]);
  });

  test.each([
    ['a relative', 'Boris Sergeyevich Morozov'],
    ['another initial', 'B. Morozov'],
    ['another patronymic', 'Vladimir Petrovich Morozov'],
    ['a surname alone', 'Morozov'],
    ['what a firm does', 'Harmless Trading Ltd'],
    ['a legal form taken for initials', 'Andrea Cecomez'],
    ['a person called like a ship', 'Aurelia Lindqvist'],
    ['a weak alias', 'The Accountant'],
    ['no word', '...'],
  ])('is not found in %s: %s', (_what, text) => {
    expect(find(text)).toEqual([]);
  });

  test.each([
    ['Wade-Giles', 'Chang Hsiao-chün', 'Zhang Xiaojun'],
    ['Chinese in Cyrillic', 'Чжан Сяоцзюнь', 'Zhang Xiaojun'],
    ['a Korean syllable in another system', 'Kang Jae-jun', 'Kang Chae-chun'],
    ['Greek pairs of letters', 'Μπάμπης Ντούρος', 'Bampis Douros'],
    ['an English W in Cyrillic', 'Уильям Уитфорд', 'William Whitford'],
    ['an Egyptian G', 'جمال الجندي', 'Gamal El Gendy'],
    ['an unwritten vowel before an H', 'فاطمة الزهراني', 'Fatima Al Zahrani'],
    ['one other consonant in Arabic', 'كريم منصور بلقاسم تردي', 'Karim Mansour Belkasem Tarzi'],
    ['an article as it is spoken', 'Abd ar-Rahim as-Sabbagh', 'Abdul Rahim al-Sabbagh'],
    ['an attached article', 'Ahmed Alzubaidi', 'Ahmad Zubaydi'],
    ['missing forefathers', 'Saeed bin Tarrif', "Sa'id bin Hamad bin Rashid bin Tarif"],
    ['a slip and a missing patronymic', 'Genadi Orlof', 'Gennady Petrovich Orlov'],
    ['a pet name', 'Jenny Hartwell', 'Jennifer Hartwell'],
    ['a Spanish nickname', 'Nacho Belmonte', 'Ignacio Belmonte'],
    ['swapped letters in short words', 'Jhon Smiht', 'John Smith'],
    ['jumbled letters', 'Kantsontin Belmonte', 'Konstantin Belmonte'],
    ['words written backwards', 'oicangI etnomleB', 'Ignacio Belmonte'],
    ['a number in two words', 'Zembla Unit Thirty-Seven', 'Zembla Unit 37'],
    ['a sign for a word', 'Zembla 5% Club', 'Zembla Five Percent Club'],
    ['abbreviations', 'Northwind Intl Tech Svcs', 'Northwind International Technology Services'],
    ['a business in another language', 'Banque Nationale de Zembla', 'National Bank of Zembla'],
    ['a state legal form', 'FSUE Zembla', 'Federal State Unitary Enterprise Zembla'],
  ])('is found by itself through %s: %s', async (_how, text, name) => {
    const own = await listing(entry(name));
    expect(idsOf(own.find([{ field: 'name', text }]))).toEqual([name]);
  });

  test('is found whatever its order, and with any one letter wrong', async () => {
    const words = fc.array(fc.stringMatching(/^[a-z]{2,10}$/), { minLength: 2, maxLength: 5 });
    const property = fc.asyncProperty(
      words,
      fc.nat(),
      fc.stringMatching(/^[a-z]$/),
      async (name, n, letter) => {
        const text = name.join(' ');
        const own = await listing(entry(text));
        const letters = [...text.matchAll(/\w/g)];
        const { index } = letters[n % letters.length];
        for (const written of [
          name.toReversed().join(' '),
          text.slice(0, index) + letter + text.slice(index + 1),
        ])
          expect(idsOf(own.find([{ field: 'name', text: written }]))).toEqual([text]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('in any characters gives scores between the threshold and 1', () => {
    const noisy = fc.array(
      fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom(FIRM, 'ال', 'S.A.', '7', 'constructor')),
    );
    const property = fc.property(noisy, fc.boolean(), (parts, freeText) =>
      find(parts.join(' '), { freeText }).every(({ score }) => score >= 0.8 && score <= 1),
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('free text', () => {
  test.each([
    ['Invoice 7 for Example Embargoed Trading, March', [FIRM]],
    [`${'rent and sundries '.repeat(60)}for Vladimir Morozov ${'and more '.repeat(40)}`, [PERSON]],
    ['Freight on vessel Aurelia', ['AURELIA']],
    ['Birthday present for Aurelia', []],
    ['Vladimir will bring the keys that were left at the house of old Mr Morozov', []],
  ])('text %# has the names that it should', (text, ids) => {
    expect(idsOf(find(text, { freeText: true }))).toEqual(ids);
  });
});

describe('a match', () => {
  test('says which alias and words matched, how, and on which list', () => {
    expect(find('Grösse EEt')).toMatchObject([
      {
        source: 'demo',
        listVersion: 1,
        entryName: FIRM,
        matchedName: 'EET Größe',
        score: 1,
        programmes: ['DEMO'],
      },
    ]);
    expect(find('Morozof Vladimir S.')[0].words).toEqual([
      { screened: 'Morozof', listed: 'MOROZOV', how: 'spelling' },
      { screened: 'Vladimir', listed: 'Vladimir', how: 'same' },
      { screened: 'S', listed: 'Sergeyevich', how: 'initial' },
    ]);
  });

  test('is confirmed by a weak alias and by details, which leave its score alone', () => {
    const party = {
      birthDate: '1963-06-30',
      address: 'Harbour Street 14, EXAMPLETON',
      identifiers: ['47-11'],
    };
    const [match] = matcher.find([
      { field: 'creditorName', text: 'Vladimir Morozov', party },
      { field: 'remittance', text: 'Fee of the accountant', freeText: true },
    ]);
    expect(match.evidence.map(({ kind, agrees, listed }) => [kind, agrees, listed])).toEqual([
      ['weak-alias', true, 'The Accountant'],
      ['birth-date', true, '1961/1963-06'],
      ['identifier', true, 'Tax number 4711'],
      ['address', true, '14 Harbour Street, Exampleton'],
    ]);
    expect(match.score).toBe(find('Vladimir Morozov')[0].score);
  });

  test('stands though the birth date differs', () => {
    const party = { birthDate: '1963-07-01', identifiers: [] };
    expect(find('Vladimir Morozov', { party })).toMatchObject([
      { evidence: [{ kind: 'birth-date', agrees: false }] },
    ]);
  });

  test.each([
    ['712345678', [PERSON]],
    ['EXEMDEFF500', [FIRM]],
    ['4711', []],
  ])('needs no name if the identifier %s is long and listed', (identifier, ids) => {
    expect(idsOf(find('Somebody Else', { party: { identifiers: [identifier] } }))).toEqual(ids);
  });

  test.each([
    ['Harmless Bank; EXEMDEFFXXX', [FIRM]],
    ['For 5299000example000042, thanks', [FIRM]],
    ['Invoice 712345678', []],
  ])('is raised by a listed BIC or LEI in free text, but not by a plain number: %s', (text, ids) => {
    expect(idsOf(find(text, { freeText: true }))).toEqual(ids);
  });

  test.each([
    ['c/o Example Embargoed Trading, 3 Mill Lane, Bern', [FIRM]],
    ['3 Mill Lane, Attn: Vladimir Morozov', [PERSON]],
    ['3 Vladimir Morozov Street, Bern', []],
  ])('is raised by a party that an address is in care of, but not by its street: %s', (address, ids) => {
    expect(idsOf(find('Somebody Else', { party: { address, identifiers: [] } }))).toEqual(ids);
  });
});
