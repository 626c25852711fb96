import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { readWatchlists } from './read-watchlists.js';

const read = (files, source) =>
  readWatchlists(
    Object.entries(files).map(([name, text]) => ({ name, content: Buffer.from(text) })),
    source,
  );
const ofac = (...rows) => `${rows.map((row) => `${row}\r\n`).join('')}\x1a`;

const REMARKS =
  "DOB 02 May 1971; alt. DOB 1967 to 1969; POB Exampleton; nationality Examplia; Gender Male; Passport A1234567 (Examplia); a.k.a. 'THE BAKER'.";
const OFAC = {
  'sdn.csv': ofac(
    `11,"EXAMPLE, Ivo","individual","SDGT] [CYBER2",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,"${REMARKS}"`,
    '12,"EXAMPLE FREIGHT, S.A.",-0- ,"CUBA",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ',
  ),
  'alt.csv': ofac('11,1,"aka","EXEMPEL, Iwo",-0- '),
  'add.csv': ofac('11,1,"14 Harbour Street","Exampleton","Examplia",-0- ', '12,2,-0- ,-0- ,-0- ,-0- '),
};
const IVO = {
  id: '11',
  name: 'EXAMPLE, Ivo',
  aliases: ['EXEMPEL, Iwo'],
  programmes: ['SDGT', 'CYBER2'],
  details: {
    kind: 'person',
    weakAliases: ['THE BAKER'],
    birthDates: ['1971-05-02', '1967/1969'],
    addresses: ['14 Harbour Street, Exampleton, Examplia'],
    identifiers: [{ type: 'Passport', value: 'A1234567' }],
    nationalities: ['Examplia'],
  },
};

const sdnXml = (count) => `<?xml version="1.0" standalone="yes"?>
<sdnList xmlns="http://tempuri.org/sdnList.xsd">
<publshInformation><Publish_Date>02/27/2026</Publish_Date><Record_Count>${count}</Record_Count></publshInformation>
<sdnEntry><uid>11</uid><firstName>Ivo</firstName><lastName>EXAMPLE</lastName><sdnType>Individual</sdnType>
<programList><program>SDGT</program><program>CYBER2</program></programList>
<idList><id><idType>Passport</idType><idNumber>A1234567</idNumber></id><id><idType>Gender</idType><idNumber>Male</idNumber></id></idList>
<akaList><aka><category>strong</category><lastName>EXEMPEL</lastName><firstName>Iwo</firstName></aka>
<aka><category>weak</category><lastName>THE BAKER</lastName></aka></akaList>
<addressList><address><address1>14 Harbour Street</address1><city>Exampleton</city><country>Examplia</country></address></addressList>
<nationalityList><nationality><country>Examplia</country></nationality></nationalityList>
<dateOfBirthList><dateOfBirthItem><dateOfBirth>02 May 1971</dateOfBirth></dateOfBirthItem>
<dateOfBirthItem><dateOfBirth>1967 to 1969</dateOfBirth></dateOfBirthItem></dateOfBirthList>
</sdnEntry></sdnList>`;

const UN = `<?xml version="1.0" encoding="UTF-8"?>
<CONSOLIDATED_LIST dateGenerated="2026-02-27T00:00:01Z"><INDIVIDUALS><INDIVIDUAL>
<DATAID>1</DATAID><FIRST_NAME>IVO</FIRST_NAME><SECOND_NAME> EXAMPLE</SECOND_NAME><UN_LIST_TYPE>Examplia</UN_LIST_TYPE>
<REFERENCE_NUMBER>EXi.001</REFERENCE_NUMBER><NAME_ORIGINAL_SCRIPT>Иво Экз\uFFFDампл</NAME_ORIGINAL_SCRIPT>
<INDIVIDUAL_ALIAS><QUALITY>Good</QUALITY><ALIAS_NAME>Iwo Exempel (as in his passport); Yves Exemple</ALIAS_NAME></INDIVIDUAL_ALIAS>
<INDIVIDUAL_ALIAS><QUALITY>Low</QUALITY><ALIAS_NAME>The Baker</ALIAS_NAME></INDIVIDUAL_ALIAS>
<INDIVIDUAL_DATE_OF_BIRTH><FROM_YEAR>1967</FROM_YEAR><TO_YEAR>1969</TO_YEAR></INDIVIDUAL_DATE_OF_BIRTH>
</INDIVIDUAL></INDIVIDUALS><ENTITIES><ENTITY><FIRST_NAME>EXAMPLE &amp; SONS</FIRST_NAME><REFERENCE_NUMBER>EXe.001</REFERENCE_NUMBER>
<ENTITY_ALIAS><QUALITY/><ALIAS_NAME/></ENTITY_ALIAS></ENTITY></ENTITIES></CONSOLIDATED_LIST>`;

describe('published lists', () => {
  test("OFAC's CSV files make one list, in any order and under any names", async () => {
    const [list, other] = await read({ a: OFAC['add.csv'], b: OFAC['sdn.csv'], c: OFAC['alt.csv'] });
    expect([list, other]).toMatchObject([
      {
        source: 'ofac-sdn',
        warnings: [],
        entries: [IVO, { name: 'EXAMPLE FREIGHT, S.A.', details: { kind: 'organisation', addresses: [] } }],
      },
      undefined,
    ]);
  });

  test('remarks go on in SDN_COMMENTS.CSV, even in the middle of an alias', async () => {
    const start = "; a.k.a. 'THE BA".padStart(1_000, 'x');
    const [{ entries, warnings }] = await read({
      'sdn.csv': ofac(`11,"EXAMPLE",-0- ,"SDGT",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,"${start}"`),
      'sdn_comments.csv': '"11","KER\'."\r\n',
    });
    expect([entries[0].details.weakAliases, warnings]).toEqual([
      ['THE BAKER'],
      [expect.stringContaining('ALT.CSV')],
    ]);
  });

  test('SDN.XML gives the same entry', async () => {
    expect(await read({ 'SDN.XML': sdnXml(1) })).toMatchObject([
      { source: 'ofac-sdn', publishedOn: '2026-02-27', entries: [IVO] },
    ]);
  });

  test("OFAC's other lists do not replace the SDN, and the UN's is known whatever its name", async () => {
    const lists = await read({ 'cons_prim.csv': OFAC['sdn.csv'], 'consolidated.xml': UN });
    expect(lists.map(({ source }) => source)).toEqual(['ofac-consolidated', 'un']);
  });

  test("the UN's list has aliases in several to an element, and of low quality", async () => {
    const [{ entries, publishedOn }] = await read({ 'consolidated.xml': UN });
    expect(publishedOn).toBe('2026-02-27');
    expect(entries).toMatchObject([
      {
        id: 'EXi.001',
        name: 'IVO EXAMPLE',
        aliases: ['Иво Экзампл', 'Iwo Exempel', 'Yves Exemple'],
        details: { kind: 'person', weakAliases: ['The Baker'], birthDates: ['1967/1969'] },
      },
      { id: 'EXe.001', name: 'EXAMPLE & SONS', aliases: [] },
    ]);
  });

  test.each([
    ['sdn.csv', OFAC],
    ['alt.csv', OFAC],
    ['sdn.xml', { 'sdn.xml': sdnXml(1) }],
    ['un.xml', { 'un.xml': UN }],
    ['own.json', { 'own.json': '[{"id": 1, "name": "Example"}]' }],
  ])('%s is refused wherever it is cut off', async (name, files) => {
    const whole = Buffer.from(files[name]);
    for (let length = 0; length < whole.length; length++)
      await expect(read({ ...files, [name]: whole.subarray(0, length) })).rejects.toMatchObject({
        kind: 'invalid',
      });
  });

  test.each([
    [{}, /name at least one file/],
    [{ 'sdn.csv': '\r\n\x1a' }, /sdn.csv: is empty/],
    [{ 'alt.csv': OFAC['alt.csv'] }, /together with SDN.CSV/],
    [{ ...OFAC, 'alt.csv': ofac('13,1,"aka","OTHER",-0- ') }, /alt.csv: speaks of the entry 13/],
    [{ 'sdn.xml': sdnXml(2) }, /says that it has 2 entries, but has 1/],
    [{ 'un.xml': '<CONSOLIDATED_LIST><INDIVIDUALS/></CONSOLIDATED_LIST>' }, /has no entries/],
    [{ 'sdn.xml': '<html>Try again later</html>' }, /root <html>/],
  ])('faulty files %# are refused with their cause', async (files, message) => {
    await expect(read(files)).rejects.toThrow(message);
  });
});

describe("a bank's own list", () => {
  const CLEAN =
    'id,name,aliases,birthDate\n7,"Example, Ivo",Iwo Exempel|Yves Exemple,1971-05-02\n8,Größe GmbH,,\n';

  test('is named after its file, unless a source is given', async () => {
    expect(await read({ 'Our List.csv': CLEAN })).toMatchObject([
      {
        source: 'our-list',
        entries: [
          {
            id: '7',
            name: 'Example, Ivo',
            aliases: ['Iwo Exempel', 'Yves Exemple'],
            details: { birthDates: ['1971-05-02'] },
          },
          { id: '8', name: 'Größe GmbH' },
        ],
      },
    ]);
    expect((await read({ 'Our List.csv': CLEAN }, 'fraud'))[0].source).toBe('fraud');
  });

  test.each([
    ['a byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['a title and blank rows', `Barred parties, March\n\n${CLEAN},,,\n\n`],
    [
      'semicolons and other headings',
      'ID;Full name;AKA;Date of birth\n7;Example, Ivo;"Iwo Exempel; Yves Exemple";1971-05-02\n8; Größe GmbH ;;',
    ],
  ])('is the same with %s', async (_how, text) => {
    expect(await read({ 'own.csv': text })).toEqual(await read({ 'own.csv': CLEAN }));
  });

  test.each([
    ['name,dob\nIvo Example,02/05/1971', /line 2: write the birth date "02\/05\/1971"/],
    ['id,name\n7,Example, Ivo', /line 2 has more columns/],
    ['id,name,aliases\n7,Ivo Example,\n8,Gr', /line 3 has 2 of the header's 3 columns/],
    ['id,name\n7,', /line 2 has no name/],
    ['id,party\nx,Ivo Example', /needs a header with the column "name"/],
    ['id,name\n', /has no entries/],
    [Buffer.from(CLEAN, 'latin1'), /save it as UTF-8/],
  ])('%j is refused', async (text, message) => {
    await expect(read({ 'own.csv': text })).rejects.toThrow(message);
  });

  test('keeps any name that is properly quoted', async () => {
    const name = fc.stringMatching(/^[A-Z][a-z ,;|"'&-]{0,20}[a-z]x$/).filter((text) => !text.includes('  '));
    const property = fc.asyncProperty(
      fc.array(name, { minLength: 1 }),
      fc.constantFrom(',', ';', '\t'),
      async (names, between) => {
        const rows = names.map((text, id) => `${id}${between}"${text.replaceAll('"', '""')}"`);
        const [{ entries }] = await read({ 'own.csv': [`id${between}name`, ...rows].join('\n') });
        expect(entries.map((entry) => entry.name)).toEqual(names);
      },
    );
    await fc.assert(property, { seed: 1 });
  });
});
